"""Plain rows as an .xlsx workbook, which opens alike in every language of Excel."""

import datetime
import functools
import io
import math
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from sim.files.sheet import column_letters
from sim.values import plain_value

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NO_ROWS = re.compile(rb"<sheetData ?/>|<sheetData></sheetData>")
_PLAIN = (str, float, int)
_WIDEST, _LONGEST = 60, 32_767  # letters that a column shows, and that a cell can hold


def workbook_bytes(sheets: Mapping[str, Iterable[Sequence[Any]]]) -> bytes:
    """A sheet for each name, whose first row is its header. The same rows give the same bytes.

    Text stays text, and is never taken for a formula, a number or a date. None and NaN are blank.
    """
    book, parts = Workbook(write_only=True), {}
    for number, (name, given) in enumerate(sheets.items(), 1):
        sheet, rows = book.create_sheet(name), list(given)
        sheet.freeze_panes = "A2"
        for column, values in enumerate(zip(*rows[:100], strict=False), 1):
            widest = max(len(str(value)) for value in values)
            sheet.column_dimensions[column_letters(column)].width = min(widest + 2, _WIDEST)
        text = WriteOnlyCell(sheet)
        text.number_format = "@"  # so that it stays text when it is edited
        parts[f"xl/worksheets/sheet{number}.xml"] = _rows_xml(rows, text.style_id)
    book.properties.created = book.properties.modified = datetime.datetime(2000, 1, 1)
    empty = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(empty, "w")).save()  # book.save would stamp the time
    return _filled(empty, parts)


def _rows_xml(rows: Sequence[Sequence[Any]], text_style: int) -> bytes:
    """openpyxl writes all but these, which would take it longer than a study takes to analyse."""
    letters = [column_letters(i + 1) for i in range(max(map(len, rows), default=0))]
    lines = []
    for number, row in enumerate(rows, 1):
        cells = (
            f'<c r="{letter}{number}"{cell}</c>'
            for letter, value in zip(letters, row, strict=False)
            if (cell := _cell(value if type(value) in _PLAIN else plain_value(value), text_style))
        )
        lines.append(f'<row r="{number}">{"".join(cells)}</row>')
    return f"<sheetData>{''.join(lines)}</sheetData>".encode()


def _cell(value: Any, text_style: int) -> str:
    """A cell's attributes and contents; nothing for a blank."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v>'
    if isinstance(value, int | float) and math.isfinite(value):
        return f"><v>{value:.16g}</v>"
    return _text_cell(str(value), text_style)


@functools.lru_cache(maxsize=1024)
def _text_cell(text: str, style: int) -> str:
    if not text:
        return f' s="{style}">'
    text = escape(_UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_LONGEST]))
    return f' s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'


def _filled(empty: io.BytesIO, parts: Mapping[str, bytes]) -> bytes:
    """The workbook with each sheet's rows in their place, and no dates on its parts."""
    out = io.BytesIO()
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(out, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name in parts:
                before, after = _NO_ROWS.split(data)
                data = before + parts[name] + after
            target.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return out.getvalue()
