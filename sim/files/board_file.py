"""Board files: CSV or .xlsx, as spreadsheets save them."""

import csv
import functools
import io
import math
import os
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from sim.board import Board, District
from sim.errors import InputError
from sim.text import decode, fold, guard_cell, read_bytes, tidy, unguard_cell

COLUMNS = ("district", "neighbours", "party", "opinion", "x", "y")
DEFAULT_BOARD_FILE = Path(__file__).parent.with_name("default_board.csv")
_REQUIRED = COLUMNS[:4]
_SPELLINGS = {
    "neighbors": "neighbours",
    "quartier": "district",
    "voisins": "neighbours",
    "parti": "party",
}
_TOTALS = ("total", "totals", "grand total", "sum", "totaux", "somme")
_MINUS_SIGNS = dict.fromkeys(map(ord, "\u2212\u2010\u2011\u2012\u2013\u2014\uff0d"), "-")
_MAX_UNPACKED_BYTES = 20_000_000
_MAX_SHEET_ROWS, _MAX_SHEET_COLUMNS = 5000, 100

Rows = list[list[str]]


def load_board(path: str | os.PathLike[str]) -> Board:
    """Read a board from a CSV or .xlsx file."""
    path = Path(path)
    data = read_bytes(path)
    readings = _sheets(data, path) if data.startswith(b"PK\x03\x04") else _csv_readings(data, path)
    closest: list[str] = []
    for rows in readings:
        for i, row in enumerate(rows):
            header = [_SPELLINGS.get(fold(cell), fold(cell)) for cell in row]
            found = [name for name in _REQUIRED if name in header]
            if len(found) == len(_REQUIRED):
                return Board(_districts(rows, i, header, path), path.absolute())
            closest = max(closest, found, key=len)
    missing = ", ".join(name for name in _REQUIRED if name not in closest)
    raise InputError(
        f"{path}: no header row with the columns {', '.join(_REQUIRED)} (missing: {missing}). "
        "`caid rules --write-board FILE` writes a board to start from."
    )


@functools.cache
def default_board() -> Board:
    return load_board(DEFAULT_BOARD_FILE)


def board_csv(board: Board) -> str:
    """The board as CSV text that `load_board` reads back."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(COLUMNS)
    for d in board.districts:
        names = (d.name, "|".join(d.neighbours), d.party or "")
        place = ("" if value is None else repr(value).removesuffix(".0") for value in (d.x, d.y))
        writer.writerow([*map(guard_cell, names), d.opinion if d.party else "", *place])
    return out.getvalue()


def save_board(board: Board, path: str | os.PathLike[str]) -> None:
    """Write a board as CSV. A file with other contents is never overwritten."""
    path = Path(path)
    if path.suffix.lower() == ".xlsx":
        raise InputError(f"{path}: boards are written as CSV. Name the file .csv.")
    text = board_csv(board)
    # Excel reads accents as UTF-8 only after a BOM.
    data = text.encode("ascii" if text.isascii() else "utf-8-sig")
    if path.exists() and read_bytes(path) != data:
        raise InputError(f"{path}: already exists. Choose another name, or delete it first.")
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror}).") from None


def _csv_readings(data: bytes, path: Path) -> Iterator[Rows]:
    """The file under each separator in turn: the right one is the one that shows a header."""
    text = decode(data, path)
    for separator in ",;\t":
        try:
            yield list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{path}: not valid CSV ({error}).") from None


def _sheets(data: bytes, path: Path) -> list[Rows]:
    import openpyxl  # slow to import, and seldom needed

    try:
        unpacked = sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > _MAX_UNPACKED_BYTES:
            raise ValueError("it unpacks to more than the limit of 20 MB")
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [
                [
                    ["" if cell is None else str(cell) for cell in row]
                    for row in sheet.iter_rows(1, _MAX_SHEET_ROWS, 1, _MAX_SHEET_COLUMNS, True)
                ]
                for sheet in book.worksheets
            ]
    except Exception as error:  # a damaged workbook fails in many ways
        raise InputError(f"{path}: not a readable .xlsx file ({error}). Save it as CSV.") from None


def _districts(rows: Rows, header_at: int, header: list[str], path: Path) -> Iterator[District]:
    for name in COLUMNS:
        if header.count(name) > 1:
            raise InputError(f"{path}, row {header_at + 1}: two {name!r} columns. Remove one.")
    for number, row in enumerate(rows[header_at + 1 :], header_at + 2):
        cells = {name: tidy(c) for name, c in zip(header, row, strict=False) if name in COLUMNS}
        if not any(cells.values()) or row == rows[header_at]:
            continue
        try:
            if any(map(tidy, row[len(header) :])):
                raise InputError("more cells than the header. Quote cells that hold a separator.")
            if len(row) <= max(header.index("district"), header.index("neighbours")):
                raise InputError(f"{row[0]!r} has too few cells for a district. Is it a note?")
            yield _district(cells, number)
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None


def _district(cells: dict[str, str], row: int) -> District:
    name, neighbours, party = (unguard_cell(cells.get(key, "")) for key in COLUMNS[:3])
    if fold(name).rstrip(" :") in _TOTALS and not (neighbours or party):
        raise InputError(f"{name!r} looks like a sum. Delete the row, or give it a neighbour.")
    opinion, x, y = (_number(key, cells.get(key, "")) for key in COLUMNS[3:])
    if party and opinion is None:
        raise InputError("a party without an opinion. Give both or neither.")
    if opinion and not opinion.is_integer():
        raise InputError(f"opinion must be a whole number from -9 to 9, not {cells['opinion']!r}.")
    near = tuple(filter(None, map(tidy, neighbours.split("|"))))
    return District(name, near, party or None, int(opinion or 0), x, y, row)


def _number(column: str, cell: str) -> float | None:
    if not cell:
        return None
    plain = cell.translate(_MINUS_SIGNS).lstrip("'").replace(",", ".")
    plain = re.sub(r"^([+-]) ", r"\1", plain)
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", plain) and math.isfinite(
        float(plain)
    ):
        return float(plain)
    raise InputError(f"{column} must be a number, not {cell!r}.")
