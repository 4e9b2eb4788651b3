"""A board's header row, and what each of its columns holds."""

import functools
import itertools
import re
from dataclasses import dataclass

from sim.files.sheet import Row, Sheet
from sim.files.table_file import LONGEST_HEADING, TableKind
from sim.names import bare_words

REQUIRED = ("district", "neighbours", "party", "opinion")
_USUAL = {name: name for name in (*REQUIRED, "x", "y", "points")} | {
    "quartier": "district",
    "parti": "party",
}
_OTHER = {
    "districts": "district",
    "quartiers": "district",
    "parties": "party",
    "partis": "party",
    "opinions": "opinion",
    "point": "points",
    "pts": "points",
}
# "Voisins", "neighbour 2", "2e voisin", "neighbours.1", "Voisin n° 3", "Voisins (suite)"
_NEIGHBOURS = re.compile(
    r"(other |more |autres? |\d+ ?(st|nd|rd|th|e|er|eme) )?(neighbou?r|voisine?)s?"
    r"(\W*(no?\W*)?\d+| [a-z]|\W+(suite|bis|cont|continued))?\W*"
)
_PACKED = re.compile(r"(?=.*opinion)(?=.*part)(?=.*(voisin|neighbo))", re.IGNORECASE | re.DOTALL)
_MOST_NEIGHBOUR_COLUMNS = 64


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    row: int
    columns: dict[str, int]  # of all but the neighbours
    neighbours: list[int]
    spill: list[int]  # unheaded columns that follow those, and may hold more neighbours

    @property
    def headed(self) -> list[int]:
        return sorted([*self.columns.values(), *self.neighbours])


def missing(row: Row) -> list[str]:
    """The required columns that this row does not name."""
    named = {_meaning(text)[0] for text in row.values() if len(text) <= LONGEST_HEADING}
    return [name for name in REQUIRED if name not in named]


BOARD = TableKind(
    "board",
    "play",
    REQUIRED,
    missing,
    _PACKED,
    "`caid rules --write-board FILE` writes a board to start from.",
)


def read_header(sheet: Sheet, number: int) -> Header:
    found: dict[tuple[str | None, bool], list[int]] = {}
    for column, text in sorted(sheet.rows[number].items()):
        if len(text) <= LONGEST_HEADING:
            found.setdefault(_meaning(text), []).append(column)
    # Beside "party", a column headed "parties" or "party (old)" is something else.
    places = {
        name: found.get((name, True)) or found[name, False] for name, _ in found if name is not None
    }
    neighbours = places.pop("neighbours")
    if len(neighbours) > _MOST_NEIGHBOUR_COLUMNS:
        raise sheet.error(number, None, f"over {_MOST_NEIGHBOUR_COLUMNS} columns of neighbours.")
    for name, columns in places.items():
        if len(columns) > 1:
            raise sheet.error(number, columns[1], f"two {name!r} columns. Remove one.")
    columns_of = {name: columns[0] for name, columns in places.items()}
    return Header(sheet, number, columns_of, neighbours, _spill(sheet, number, neighbours))


def _spill(sheet: Sheet, number: int, neighbours: list[int]) -> list[int]:
    headed = {column for column, text in sheet.rows[number].items() if not text.isdigit()}
    used = {column for n, row in sheet.rows.items() if n > number for column in row}
    last, spill = max(headed), []
    for first in neighbours:
        for column in itertools.count(first + 1):
            # Past the last heading, an empty column parts the table from what lies beside it.
            if column in headed or (column > last and column not in used):
                break
            spill.append(column)
    return [column for column in spill if column in used][:_MOST_NEIGHBOUR_COLUMNS]


@functools.lru_cache(maxsize=1024)
def _meaning(heading: str) -> tuple[str | None, bool]:
    """The column that a heading names, and whether it does so beyond doubt."""
    words = bare_words(heading)
    if words in _USUAL:
        return _USUAL[words], True
    if _NEIGHBOURS.fullmatch(words):
        return "neighbours", True
    words = re.split(r"[(\[]", words)[0].strip(" :*")
    if _NEIGHBOURS.fullmatch(words):
        return "neighbours", False
    return _USUAL.get(words) or _OTHER.get(words), False
