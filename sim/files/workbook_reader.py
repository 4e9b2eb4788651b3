"""An .xlsx workbook as sheets, in bounded time and memory.

openpyxl's streaming mode shows neither merged nor hidden cells, nor whether a formula has a value,
and its full mode makes an object for every cell of a merged range. So the XML is read here.
"""

import bisect
import io
import posixpath
import re
import zipfile
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from sim.errors import InputError
from sim.files.csv_reader import ERROR_CELL
from sim.files.sheet import DATE_CELL, MAX_CELLS, Sheet

_LIMITS = {
    "bytes once unpacked": 20_000_000,
    "XML tags and attributes": 900_000,
    "cells": MAX_CELLS,
    "characters": 2_000_000,
    "sheets": 1000,
}
_NO_VALUE = (
    "holds a formula with no stored value. Type the value, or recalculate the file in a "
    "spreadsheet and save it."
)
_UNDER_MERGE = "a merged cell hides another value here. Unmerge it, and keep the right one."


def read_workbook(data: bytes, path: Path) -> list[Sheet]:
    """The sheets, starting with the one that was open when the file was saved."""
    try:
        return _Workbook(data, path).sheets()
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        raise InputError(
            f"{path}: not a readable .xlsx file ({error!s:.100}). Save it again as .xlsx or CSV."
        ) from None


class _Workbook:
    def __init__(self, data: bytes, path: Path) -> None:
        self.path, self.left = path, dict(_LIMITS)
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.parts = {name.lower(): name for name in self.archive.namelist()}
        main = [part for kind, part in self.links("").values() if kind == "officeDocument"]
        if not main:
            raise ValueError("it holds no Excel workbook")
        self.book, self.targets = self.xml(main[0]), self.links(main[0])
        self.strings: list[str] = []
        self.date_styles: set[int] = set()
        for kind, part in self.targets.values():
            if kind == "sharedStrings":
                self.strings = [_text(item) for item in self.xml(part).findall("si")]
            elif kind == "styles":
                self.date_styles = _date_styles(self.xml(part))
        # Programs that cannot calculate store 0 for every formula, and ask Excel to do it.
        self.uncalculated = any(_on(c, "fullCalcOnLoad") for c in self.book.findall("calcPr"))

    def spend(self, amount: int, what: str) -> None:
        self.left[what] -= amount
        if self.left[what] < 0:
            raise InputError(
                f"{self.path}: over the limit of {_LIMITS[what]:,} {what}. "
                "Copy the table to a new workbook, or save it as CSV."
            )

    def xml(self, part: str) -> Element:
        """A part of the archive, with no namespace prefixes on its tags."""
        entry = self.archive.getinfo(self.parts.get(part.lower(), part))
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is not compressed as workbooks are")
        self.spend(entry.file_size, "bytes once unpacked")
        with self.archive.open(entry) as file:
            data = file.read(entry.file_size)
        self.spend(2 * data.count(b"<") - 2 * data.count(b"</"), "XML tags and attributes")
        self.spend(data.count(b"="), "XML tags and attributes")
        builder, parser = TreeBuilder(), expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = lambda tag, given: builder.start(tag.split(":")[-1], given)
        parser.EndElementHandler = builder.end
        parser.CharacterDataHandler = builder.data
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.Parse(data, True)
        return builder.close()

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that this one refers to, by its id."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/"),
            )
            for link in (self.xml(listing) if listing.lower() in self.parts else ())
        }

    def sheets(self) -> list[Sheet]:
        entries = self.book.findall("sheets/sheet")
        self.spend(len(entries), "sheets")
        view = self.book.find("bookViews/workbookView")
        active = 0 if view is None else int(view.get("activeTab", 0))
        sheets = []
        for _, entry in sorted(enumerate(entries), key=lambda pair: pair[0] != active):
            link = {key.split(":")[-1]: value for key, value in entry.items()}["id"]
            kind, part = self.targets[link]
            if kind == "worksheet":
                hidden = entry.get("state", "visible") != "visible"
                sheets.append(Sheet(self.path, entry.get("name", ""), hidden=hidden))
                self.read_sheet(sheets[-1], part)
        return sheets

    def read_sheet(self, sheet: Sheet, part: str) -> None:
        root, number = self.xml(part), 0
        for row in root.findall("sheetData/row"):
            number, column = int(float(row.get("r", number + 1))), 0
            if _on(row, "hidden"):
                sheet.hidden_rows.add(number)
            for cell in row:
                column = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else column + 1
                if len(cell):
                    self.read_cell(sheet, number, column, cell)
        sheet.rows = {n: dict(sorted(row.items())) for n, row in sorted(sheet.rows.items())}
        for columns in root.findall("cols/col"):
            if _on(columns, "hidden"):
                first, last = int(columns.attrib["min"]), int(columns.attrib["max"])
                sheet.hidden_columns.append(range(first, last + 1))
        numbers = list(sheet.rows)
        for merged in root.findall("mergeCells/mergeCell"):
            self.fill_merged(sheet, numbers, merged.attrib["ref"])
        for kind, linked in self.links(part).values():
            if kind == "comments":
                comments = self.xml(linked).findall("commentList/comment")
                sheet.comments += [coordinate_to_tuple(c.attrib["ref"]) for c in comments]

    def read_cell(self, sheet: Sheet, row: int, column: int, cell: Element) -> None:
        text, fault = self.value(cell)
        self.spend(1, "cells")
        self.spend(len(text), "characters")
        sheet.put(row, column, text)
        if fault:
            sheet.faults[row, column] = fault

    def value(self, cell: Element) -> tuple[str, str | None]:
        """A cell's text, and why it cannot be trusted."""
        kind, stored, formula = cell.get("t", "n"), cell.findtext("v"), cell.findtext("f")
        if (inline := cell.find("is")) is not None:
            return _text(inline), None
        if formula is not None:
            blank = not stored and (stored is None or kind != "str")
            if blank or (stored == "0" and kind == "n" and self.uncalculated):
                return f"={formula}", _NO_VALUE
        if not stored:
            return "", None
        if kind == "s":
            return self.strings[int(stored)], None
        if kind == "e":
            return stored, ERROR_CELL.format(stored[:20])
        if kind == "b":
            return str(stored == "1"), None
        if kind == "d" or (kind == "n" and int(cell.get("s") or 0) in self.date_styles):
            return stored, DATE_CELL
        if kind == "n" and not stored.lstrip("-").isdigit():
            return str(float(stored)), None
        return _unescape(stored), None

    def fill_merged(self, sheet: Sheet, numbers: list[int], reference: str) -> None:
        """A merged cell counts in each row that it spans, but only in its first column."""
        self.spend(1, "cells")
        column, top, last, bottom = range_boundaries(reference)
        if not (text := sheet.rows.get(top, {}).get(column)):
            return
        sheet.merged_across[top, column] = range(column, last + 1)
        for row in numbers[bisect.bisect(numbers, top) : bisect.bisect(numbers, bottom)]:
            self.spend(1, "cells")
            self.spend(len(text), "characters")
            if sheet.rows[row].setdefault(column, text) != text:
                sheet.faults[row, column] = _UNDER_MERGE
            elif (top, column) in sheet.faults:
                sheet.faults[row, column] = sheet.faults[top, column]
            sheet.merged_from[row, column] = top


def _refuse_doctype(*_: object) -> None:
    raise ValueError("it declares XML entities")  # which could expand to any size


def _on(element: Element, flag: str) -> bool:
    return element.get(flag) in ("1", "true")


def _text(item: Element) -> str:
    """A string, which is in several runs if its font changes."""
    runs = [item, *item.findall("r")]
    return _unescape("".join(run.findtext("t") or "" for run in runs))


def _unescape(text: str) -> str:
    text = re.sub("_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _date_styles(styles: Element) -> set[int]:
    formats = BUILTIN_FORMATS | {
        int(each.attrib["numFmtId"]): each.get("formatCode", "")[:255]
        for each in styles.findall("numFmts/numFmt")
    }
    dates = {number for number, code in formats.items() if is_date_format(code)}
    used = styles.findall("cellXfs/xf")
    return {i for i, style in enumerate(used) if int(style.get("numFmtId", 0)) in dates}
