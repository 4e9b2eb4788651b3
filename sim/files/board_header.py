"""A board's header row, and what each of its columns holds."""

import functools
import itertools
import re

from sim.files.sheet import Sheet
from sim.files.table_file import LONGEST_HEADING, Table, TableKind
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


class Layout(Table):
    """Neighbours may take several columns, so they are kept apart from `columns`."""

    def __init__(self, sheet: Sheet, header: int) -> None:
        super().__init__(sheet, header)
        found: dict[tuple[str | None, bool], list[int]] = {}
        for column, text in sorted(self.headings.items()):
            if len(text) <= LONGEST_HEADING:
                found.setdefault(_meaning(text), []).append(column)
        # Beside "party", a column headed "parties" or "party (old)" is something else.
        places = {name: found.get((name, True)) or found[name, False] for name, _ in found if name}
        self.neighbours = places.pop("neighbours")
        if len(self.neighbours) > _MOST_NEIGHBOUR_COLUMNS:
            problem = say(
                "over {most_neighbour_columns} columns of neighbours.",
                most_neighbour_columns=_MOST_NEIGHBOUR_COLUMNS,
            )
            raise sheet.error(header, None, problem)
        for name, columns in places.items():
            if len(columns) > 1:
                problem = say("two {name!r} columns. Remove one.", name=name)
                raise sheet.error(header, columns[1], problem)
            self.columns[name] = columns[0]
        self.headed = sorted([*self.columns.values(), *self.neighbours])
        self.spill = self._spill()

    def _spill(self) -> list[int]:
        """The unheaded columns that follow those of neighbours, and may hold more of them."""
        headed = {column for column, text in self.headings.items() if not text.isdigit()}
        used = {column for row in self.below for column in self.sheet.rows[row]}
        last, spill = max(headed), []
        for first in self.neighbours:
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
