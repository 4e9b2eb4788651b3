"""Finding a table's header row in a CSV file or a workbook, as spreadsheets save them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sim.errors import InputError, shown
from sim.files.csv_reader import SEPARATORS, csv_readings, split_column
from sim.files.sheet import Place, Row, Sheet, remark
from sim.language import say
from sim.text import read_bytes, tidy

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_PACKED = re.compile("opinion|vignette", re.IGNORECASE)  # a quick test: every header has one
LONGEST_HEADING, _LONGEST_LINE = 60, 1000


@dataclass(frozen=True)
class TableKind:
    name: str  # as in "the only board"
    required: tuple[str, ...]
    meaning: Callable[[str], str | None]  # the column that a heading names
    hint: str  # what to do when there is no header

    def missing(self, row: Row) -> list[str]:
        """The required columns that this row does not name."""
        named = {self.meaning(text) for text in row.values() if len(text) <= LONGEST_HEADING}
        return [name for name in self.required if name not in named]


class Table:
    """The rows under a header, whose cells are found by what their column means."""

    def __init__(self, sheet: Sheet, header: int) -> None:
        self.sheet, self.header, self.headings = sheet, header, sheet.rows[header]
        self.below = [row for row in sheet.rows if row > header]
        self.columns: dict[str, int] = {}

    def place(self, row: int, name: str) -> Place:
        return row, self.columns.get(name, 0)

    def text(self, row: int, name: str) -> str:
        return tidy(self.sheet.rows[row].get(self.columns.get(name, 0), ""))

    def error(self, row: int, name: str, problem: str) -> InputError:
        return self.sheet.error(*self.place(row, name), problem)

    def around(self, read: Mapping[int, Sequence[int]]) -> Iterator[str]:
        """Remarks on what lies above the table or beside it, given the columns read in each row."""
        rows, quote = self.sheet.rows, self.sheet.quote
        above = [quote(n, min(row)) for n, row in rows.items() if n < self.header]
        unread = [(n, column) for n in read for column in rows[n] if column not in read[n]]
        beside = [quote(n, column) for n, column in unread if column not in self.headings]
        yield from remark(say("left out, above the header"), above)
        yield from remark(say("left out, under no heading"), beside)


def find_table(path: Path, kind: TableKind) -> tuple[Sheet, int, list[str]]:
    """The sheet, its header's row, and remarks on any other sheets."""
    data = read_bytes(path)
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            "{path}: an .xls file, or one with a password. Save it as .xlsx or CSV.", path=path
        )
    find = _find_in_workbook if data.startswith(_ZIP) else _find_in_csv
    sheet, row, remarks = find(data, path, kind)
    if sheet.damage:
        raise InputError(sheet.damage)
    return sheet, row, remarks


def _header_row(sheet: Sheet, kind: TableKind) -> int | None:
    """The first row that names the required columns."""
    for number, row in sheet.rows.items():
        if len(row) >= len(kind.required) and not kind.missing(row):
            return number
    return None


def _packed_header(sheet: Sheet, kind: TableKind) -> tuple[Sheet, int] | None:
    """If a whole header sits in one cell: the sheet that its column makes, and that row."""
    for number, row in sheet.rows.items():
        for column, text in row.items():
            if len(text) > _LONGEST_LINE or not _PACKED.search(text):
                continue
            for separator in SEPARATORS:
                if not kind.missing(dict(enumerate(text.replace('"', "").split(separator)))):
                    split = split_column(sheet, column, separator)
                    return None if kind.missing(split.rows.get(number, {})) else (split, number)
    return None


def _find_in_csv(data: bytes, path: Path, kind: TableKind) -> tuple[Sheet, int, list[str]]:
    tried = []
    for sheet in csv_readings(data, path):
        if (row := _header_row(sheet, kind)) is not None:
            return sheet, row, []
        tried.append(sheet)
    for sheet in tried:
        if found := _packed_header(sheet, kind):
            return *found, []
    raise _no_header(path, tried, kind)


def _find_in_workbook(data: bytes, path: Path, kind: TableKind) -> tuple[Sheet, int, list[str]]:
    from sim.files.workbook_reader import read_workbook  # slow to import, and seldom needed

    sheets = sorted(read_workbook(data, path), key=lambda sheet: sheet.hidden)
    for sheet in sheets:
        row = _header_row(sheet, kind)
        if found := (sheet, row) if row is not None else _packed_header(sheet, kind):
            if sheet.hidden:
                raise InputError(
                    "{title}: the only {name} is on a hidden sheet. Unhide it.",
                    title=sheet.title,
                    name=kind.name,
                )
            others = [each for each in sheets if each.rows and each is not sheet]
            names = [shown(each.name) + say(" (hidden)") * each.hidden for each in others]
            what = say(
                "{path}: read the sheet {name}, and left out", path=path, name=shown(sheet.name)
            )
            advice = say("To read another, save the workbook with that sheet in view.")
            return *found, remark(what, names, advice)
    raise _no_header(path, sheets, kind)


def _no_header(path: Path, sheets: list[Sheet], kind: TableKind) -> InputError:
    lacking, where = list(kind.required), str(path)
    for sheet in sheets:
        if sheet.damage:
            return InputError(sheet.damage)
        for number, row in sheet.rows.items():
            if len(kind.missing(row)) < len(lacking):
                lacking, where = kind.missing(row), sheet.where(number)
    return InputError(
        "{where}: no header row with the columns {required} (missing: {lacking}). {hint}",
        where=where,
        required=", ".join(kind.required),
        lacking=", ".join(lacking),
        hint=kind.hint,
    )
