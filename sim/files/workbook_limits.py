"""Refusing a workbook that would take openpyxl too long or too much memory."""

import contextlib
import io
import zipfile
from collections import Counter
from pathlib import Path
from xml.parsers import expat

from openpyxl.utils.cell import range_boundaries

from sim.errors import InputError
from sim.files.sheet import MAX_CELLS
from sim.language import say
from sim.messages import later

_LIMITS = {
    later("bytes once unpacked"): 20_000_000,
    later("XML tags"): 450_000,
    later("cells"): MAX_CELLS,
    later("merged or linked cells"): 50_000,
    later("merged ranges"): 3000,
    later("styles"): 10_000,
    later("characters"): 2_000_000,
    later("sheets"): 1000,
}
_COUNTED_AS = {"sheet": "sheets", "mergeCell": "merged ranges", "xf": "styles", "dxf": "styles"}
_RANGES = ("mergeCell", "hyperlink", "comment")  # openpyxl makes every cell that these cover
_LINKS = (":id", "Target")
_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384


class Budget:
    """How much of each limit one workbook has used."""

    def __init__(self, path: Path) -> None:
        self.path, self.spent = path, Counter[str]()
        self.links: set[str | None] = set()

    def spend(self, amount: int, what: str) -> None:
        self.spent[what] += amount
        if self.spent[what] > _LIMITS[what]:
            raise InputError(
                "{path}: over the limit of {limits:,} {what}. Copy the table to a new workbook,"
                " or save it as CSV.",
                path=self.path,
                limits=_LIMITS[what],
                what=say(what),
            )

    def unpack(self, data: bytes) -> dict[str, bytes]:
        """The workbook's parts by name, once they are known to be within the limits."""
        parts = {}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError(say("it is not compressed as workbooks are"))
                self.spend(entry.file_size, "bytes once unpacked")
                with archive.open(entry) as file:
                    parts[entry.filename] = file.read(entry.file_size)
        for part in parts.values():
            parser = expat.ParserCreate()
            parser.StartElementHandler = self._count
            parser.EntityDeclHandler = _refuse_entities
            # Pictures are no XML, and openpyxl names the fault in a part that should be.
            with contextlib.suppress(expat.ExpatError):
                parser.Parse(part, True)
        return parts

    def _count(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        self.spend(1, "XML tags")
        if tag in _COUNTED_AS:
            self.spend(1, _COUNTED_AS[tag])
        if tag in _RANGES and "ref" in attributes:
            left, top, right, bottom = range_boundaries(attributes["ref"])
            width = abs(right - left) + 1 if left else _LAST_COLUMN
            height = abs(bottom - top) + 1 if top else _LAST_ROW
            self.spend(width * height, "merged or linked cells")
        # A part that served as many sheets would be counted once, and read many times.
        if tag == "sheet" or attributes.get("Type", "").endswith("/worksheet"):
            link = next((attributes[key] for key in attributes if key.endswith(_LINKS)), None)
            if link in self.links:
                raise ValueError(say("two sheets share their cells"))
            self.links.add(link)


def _refuse_entities(*declaration: object) -> None:
    raise ValueError(say("it declares XML entities"))  # which could expand to any size
