"""A sheet of cells, from a CSV file or a workbook, and the naming of places in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sim.errors import InputError, shown
from sim.language import say
from sim.messages import later
from sim.text import tidy

Row = dict[int, str]  # the cells that hold something, by column
Place = tuple[int, int]  # a row and a column, both from 1

MAX_CELLS = 100_000  # that hold something, in a whole file
ERROR_CELL = later("holds the spreadsheet error {error}. Mend its formula, or type the value.")
_LISTED = 5


@dataclass
class Sheet:
    """Only cells that hold something are kept, so a sheet's declared size costs nothing."""

    path: Path
    name: str | None = None  # None in a CSV file
    rows: dict[int, Row] = field(default_factory=dict)
    faults: dict[Place, str] = field(default_factory=dict)  # why a cell's text cannot be trusted
    separator: str | None = None  # of CSV lines
    widths: dict[int, int] = field(default_factory=dict)  # of CSV lines, empty cells included
    packed_in: int | None = None  # the column that held whole rows, before they were split
    damage: str | None = None  # why rows are missing
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    merged_from: dict[Place, int] = field(default_factory=dict)  # the row that a cell repeats
    merged_across: dict[Place, range] = field(default_factory=dict)  # the columns it covers
    comments: list[Place] = field(default_factory=list)
    formulas: dict[Place, str] = field(default_factory=dict)
    struck: set[Place] = field(default_factory=set)  # struck through
    disguised: set[Place] = field(default_factory=set)  # faults that are only a number's format
    with_unit: dict[Place, str] = field(default_factory=dict)  # as formatted: "1.5 h", "1:02:00"

    def put(self, row: int, column: int, text: str) -> None:
        if text.strip() and (text.isascii() or tidy(text)):
            self.rows.setdefault(row, {})[column] = text.strip()

    @property
    def title(self) -> str:
        if self.name is None:
            return str(self.path)
        return say("{path}, sheet {name}", path=self.path, name=shown(self.name))

    def cell(self, row: int, column: int) -> str:
        """A cell's name in a spreadsheet, as in "B3"."""
        return f"{column_letters(self.packed_in or column)}{row}"

    def where(self, row: int, column: int | None = None) -> str:
        if not column:
            return say("{title}, row {row}", title=self.title, row=row)
        cell = self.cell(row, column)
        return say("{title}, cell {cell} in row {row}", title=self.title, cell=cell, row=row)

    def error(self, row: int, column: int | None, problem: str) -> InputError:
        return InputError(f"{self.where(row, column)}: {problem}")

    def quote(self, row: int, column: int) -> str:
        """A cell with its text."""
        text = shown(self.rows[row][column], 50)
        return say("{cell} in row {row} ({rows})", cell=self.cell(row, column), row=row, rows=text)


def column_letters(column: int) -> str:
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def remark(what: str, places: Sequence[str], advice: str = "") -> list[str]:
    """One remark on all these places, or none if there are none."""
    return [f"{what}: {some(places)}. {advice}".strip()] if places else []


def some(items: Sequence[str]) -> str:
    """A list that is short enough for one line."""
    more = say(" and {count:,} more", count=len(items) - _LISTED) if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
