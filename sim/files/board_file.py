"""Board files: CSV or .xlsx, as spreadsheets save them."""

import csv
import functools
import io
import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

from sim.board import Board, District
from sim.errors import InputError, InputWarning
from sim.files.board_header import BOARD, REQUIRED
from sim.files.board_rows import reads_as_a_note
from sim.files.board_table import BoardTable
from sim.files.paths import user_path, write_new
from sim.files.table_file import find_table
from sim.text import guard_cell

DEFAULT_BOARD_FILE = Path(__file__).parent.with_name("default_board.csv")


def load_board(path: str | os.PathLike[str]) -> Board:
    """Return the `Board` in a CSV or .xlsx file at `path`.

    Anything that is left out is named in an `InputWarning`.

    Example:
        board = load_board("docs/examples/ring.csv")
    """
    path = user_path(path)
    sheet, row, remarks = find_table(path, BOARD)
    table = BoardTable(sheet, row)
    districts = table.districts()
    # Before the last checks, since a row that was left out may be why they fail.
    for remark in (*remarks, *(f"{sheet.title}: {each}" for each in table.remarks())):
        warnings.warn(remark, InputWarning, stacklevel=2)
    return Board(districts, path.absolute())


@functools.cache
def default_board() -> Board:
    return load_board(DEFAULT_BOARD_FILE)


def save_board(board: Board, path: str | os.PathLike[str]) -> None:
    """Write a `board` to `path` as CSV, or as a workbook if the name ends in .xlsx.

    A file with other contents is never overwritten.

    Example:
        save_board(Rules().board, "my_board.xlsx")
    """
    path = user_path(path)
    write_new({path: board_bytes(board, path)})


def board_bytes(board: Board, path: Path) -> bytes:
    """The contents of a board file of that name."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsm", ".ods", ".numbers"):
        raise InputError(
            "{path}: boards are not written as {suffix}. Name it .xlsx or .csv.",
            path=path,
            suffix=suffix,
        )
    if suffix == ".xlsx":
        from sim.files.workbook_writer import workbook_bytes

        # Text is safe in a workbook. Only a name that looks guarded needs one more `'` to lose.
        rows = _rows(board, lambda text: guard_cell(text) if text.startswith("'") else text)
        return workbook_bytes({"board": rows})
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    for row in _rows(board, guard_cell):
        writer.writerow(repr(v).removesuffix(".0") if isinstance(v, float) else v for v in row)
    # Excel reads accents as UTF-8, and saves new ones so, only after a BOM.
    return out.getvalue().encode("utf-8-sig")


def _rows(board: Board, guard: Callable[[str], str]) -> Iterator[list[str | float | None]]:
    scored = any(district.points != 1 for district in board.districts)
    yield [*REQUIRED, "x", "y", *["points"] * scored]
    for d in board.districts:
        names = (d.name, "|".join(d.neighbours), d.party or "")
        yield [*map(guard, names), _opinion(d), d.x, d.y, *[d.points] * scored]


def _opinion(district: District) -> int | None:
    passes_for_a_note = not district.neighbours and reads_as_a_note(district.name)
    return district.opinion if district.party or passes_for_a_note else None
