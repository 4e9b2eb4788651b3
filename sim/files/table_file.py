"""Finding a table's header row in a CSV file or a workbook, as spreadsheets save them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sim.errors import InputError, shown
from sim.files.csv_reader import SEPARATORS, csv_readings, split_column
from sim.files.sheet import Row, Sheet, some
from sim.text import read_bytes

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LONGEST_HEADING, _LONGEST_LINE = 60, 1000


@dataclass(frozen=True)
class TableKind:
    name: str  # as in "the only board"
    verb: str  # as in "To play another"
    required: tuple[str, ...]
    missing: Callable[[Row], list[str]]  # the required columns that a row does not name
    packed: re.Pattern[str]  # a quick test of whether one cell may hold the whole header
    hint: str  # what to do when there is no header


def find_table(path: Path, kind: TableKind) -> tuple[Sheet, int, list[str]]:
    """The sheet, its header's row, and remarks on any other sheets."""
    data = read_bytes(path)
    if data.startswith(_OLD_OFFICE):
        raise InputError(f"{path}: an .xls file, or one with a password. Save it as .xlsx or CSV.")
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
            if len(text) > _LONGEST_LINE or not kind.packed.match(text):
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
                    f"{sheet.title}: the only {kind.name} is on a hidden sheet. Unhide it."
                )
            return *found, list(_other_sheets(sheet, sheets, kind))
    raise _no_header(path, sheets, kind)


def _other_sheets(chosen: Sheet, sheets: list[Sheet], kind: TableKind) -> Iterator[str]:
    others = [sheet for sheet in sheets if sheet.rows and sheet is not chosen]
    if names := [shown(sheet.name) + " (hidden)" * sheet.hidden for sheet in others]:
        yield (
            f"{chosen.path}: read the sheet {shown(chosen.name)}, and left out {some(names)}. "
            f"To {kind.verb} another, save the workbook with that sheet in view."
        )


def _no_header(path: Path, sheets: list[Sheet], kind: TableKind) -> InputError:
    lacking, where = list(kind.required), str(path)
    for sheet in sheets:
        if sheet.damage:
            return InputError(sheet.damage)
        for number, row in sheet.rows.items():
            if len(kind.missing(row)) < len(lacking):
                lacking, where = kind.missing(row), sheet.where(number)
    return InputError(
        f"{where}: no header row with the columns {', '.join(kind.required)} "
        f"(missing: {', '.join(lacking)}). {kind.hint}"
    )
