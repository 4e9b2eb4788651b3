"""A board's header row, and what each of its columns holds."""

import functools
import itertools
import re
from dataclasses import dataclass

from sim.files.sheet import Sheet
from sim.files.table_file import LONGEST_HEADING, TableKind
from sim.language import lazily, say
from sim.names import bare_words

REQUIRED = ("district", "neighbours", "party", "opinion")
_USUAL = {name: name for name in (*REQUIRED, "x", "y", "points")}
_USUAL |= {"quartier": "district", "parti": "party"}
_OTHER = {"parties": "party", "point": "points", "pts": "points"}
# "Voisins", "neighbour 2", "2e voisin", "neighbours.1", "Voisin n° 3", "Voisins (suite)"
_NEIGHBOURS = re.compile(
    r"(other |more |autres? |\d+ ?(st|nd|rd|th|e|er|eme) )?(neighbou?r|voisine?)s?"
    r"(\W*(no?\W*)?\d+| [a-z]|\W+(suite|bis|cont|continued))?\W*"
)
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
        raise sheet.error(
            number,
            None,
            say(
                "over {most_neighbour_columns} columns of neighbours.",
                most_neighbour_columns=_MOST_NEIGHBOUR_COLUMNS,
            ),
        )
    for name, columns in places.items():
        if len(columns) > 1:
            raise sheet.error(
                number, columns[1], say("two {name!r} columns. Remove one.", name=name)
            )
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
    return _USUAL.get(words) or _USUAL.get(words.removesuffix("s")) or _OTHER.get(words), False


BOARD = TableKind(
    lazily("board"),
    REQUIRED,
    lambda heading: _meaning(heading)[0],
    lazily("`caid rules --write-board FILE` writes a board to start from."),
)
