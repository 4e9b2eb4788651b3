"""Plain rows as an .xlsx workbook, which opens alike in every language of Excel."""

import datetime
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

from sim.values import plain_value

_WIDEST = 60  # letters that a column shows


def workbook_bytes(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """A sheet for each name, whose first row is its header. The same rows give the same bytes.

    Text stays text, and is never taken for a formula, a link or a number. None and NaN are blank.
    """
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})  # or else it is now
        as_text = book.add_format({"num_format": "@"})  # so that it stays text when it is edited
        for name, given in sheets.items():
            sheet, rows = book.add_worksheet(name), list(given)
            sheet.freeze_panes(1, 0)
            for column, values in enumerate(zip(*rows[:100], strict=False)):
                widest = max(len(str(value)) for value in values)
                sheet.set_column(column, column, min(widest + 2, _WIDEST))
            for row, cells in enumerate(rows):
                for column, value in enumerate(cells):
                    _write(sheet, row, column, value, as_text)
    return out.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any, as_text: Any) -> None:
    if type(value) not in (str, float, int):
        value = plain_value(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, int | float) and math.isfinite(value):
        sheet.write_number(row, column, value)
    elif value == "":
        sheet.write_blank(row, column, None, as_text)
    else:
        sheet.write_string(row, column, str(value), as_text)
