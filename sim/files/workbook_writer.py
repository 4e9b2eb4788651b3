"""Plain rows as an .xlsx workbook, which opens alike in every language of Excel."""

import datetime
import io
import math
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from sim.files.sheet import column_letters
from sim.values import plain_value

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST = 60


def workbook_bytes(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """A sheet for each name, whose first row is its header. The same rows give the same bytes.

    Text stays text, and is never taken for a formula, a number or a date. None and NaN are blank.
    """
    book = Workbook(write_only=True)
    for name, given in sheets.items():
        sheet, rows = book.create_sheet(name), list(given)
        sheet.freeze_panes = "A2"
        for column, values in enumerate(zip(*rows[:100], strict=False), 1):
            widest = max(len(str(value)) for value in values)
            sheet.column_dimensions[column_letters(column)].width = min(widest + 2, _WIDEST)
        for row in rows:
            sheet.append([_cell(sheet, plain_value(value)) for value in row])
    book.properties.created = book.properties.modified = datetime.datetime(2000, 1, 1)
    dated = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(dated, "w")).save()  # book.save would stamp the time
    return _undated(dated)


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, float) and math.isnan(value):
        return None
    if value is None or (isinstance(value, int | float) and math.isfinite(value)):
        return value
    cell = WriteOnlyCell(sheet)
    cell.number_format = "@"  # so that it stays text when it is edited
    if text := _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)):
        cell.value, cell.data_type = text, "s"
    return cell


def _undated(data: io.BytesIO) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(data) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return out.getvalue()
