"""An .xlsx workbook as sheets of text, with a note of every cell that cannot be trusted."""

import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from sim.errors import InputError, shown
from sim.files import number_formats
from sim.files.sheet import ERROR_CELL, Place, Sheet
from sim.files.workbook_limits import Budget

_DATE = "the spreadsheet made a date or a time of it. Format the cell as Text and type it again."
_DISGUISED = (
    "its format {} shows something other than the {} that it holds. "
    "Format the cell as Text and type it again."
)
_NO_VALUE = (
    "holds a formula with no stored value. Type the value, or recalculate the file in a "
    "spreadsheet and save it."
)
_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
# openpyxl reports this flag as set in a workbook that lacks it.
_UNCALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
# The format allows true and false for 1 and 0, but openpyxl fails on them.
_SPELT_OUT = re.compile(rb'(t="b"[^<>]{0,99}>\s*(?:<f[^<]*(?:</f>)?\s*)?<v>)(true|false)')
_ESCAPED = re.compile("_x00([01][0-9A-F]|5F)_")  # a control character, or the _ of such a code


def read_workbook(data: bytes, path: Path) -> list[Sheet]:
    """The sheets, starting with the one that was open when the file was saved."""
    try:
        return _Workbook(data, path).sheets()
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        cause = error.__cause__ or error
        raise InputError(
            f"{path}: not a readable .xlsx file ({cause!s:.100}). Save it again as .xlsx or CSV."
        ) from None


def _as_digit(found: re.Match[bytes]) -> bytes:
    return found[1] + (b"1" if found[2] == b"true" else b"0")


def _load(parts: dict[str, bytes], data_only: bool) -> Any:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, _SPELT_OUT.sub(_as_digit, part))
    # openpyxl warns of what it would lose in saving, and we never save.
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(packed, data_only=data_only, keep_links=False)


class _Workbook:
    def __init__(self, data: bytes, path: Path) -> None:
        self.path, self.budget = path, Budget(path)
        parts = self.budget.unpack(data)
        # openpyxl gives either a formula or its value, so it takes two loads to have both.
        self.values = self.formulas = _load(parts, data_only=True)
        if any(map(_FORMULA.search, parts.values())):
            self.formulas = _load(parts, data_only=False)
        # Programs that cannot calculate store 0 for every formula, and ask Excel to do it.
        self.uncalculated = any(map(_UNCALCULATED.search, parts.values()))

    def sheets(self) -> list[Sheet]:
        in_view = self.values.active
        pages = sorted(self.values.worksheets, key=lambda page: page is not in_view)
        return [self._sheet(page) for page in pages]

    def _sheet(self, page: Any) -> Sheet:
        sheet = Sheet(self.path, page.title, hidden=page.sheet_state != "visible")
        # The public iterators would make every empty cell up to the furthest one.
        for place, cell in self.formulas[page.title]._cells.items():
            if cell.data_type == "f":
                sheet.formulas[place] = getattr(cell.value, "text", None) or str(cell.value)
        for place, cell in sorted(page._cells.items()):
            if cell.comment:
                sheet.comments.append(place)
            if cell.value is not None or place in sheet.formulas:
                self._read_cell(sheet, place, cell)
        sheet.hidden_rows = {number for number, row in page.row_dimensions.items() if row.hidden}
        for columns in page.column_dimensions.values():
            if columns.hidden:
                sheet.hidden_columns.append(range(columns.min, columns.max + 1))
        for merged in page.merged_cells.ranges:
            self._fill_merged(sheet, merged)
        return sheet

    def _read_cell(self, sheet: Sheet, place: Place, cell: Any) -> None:
        value = cell.value
        text = "" if value is None else _ESCAPED.sub(lambda code: unescape(code[0]), str(value))
        if place in sheet.formulas and self._lacks_value(cell):
            text, sheet.faults[place] = sheet.formulas[place], _NO_VALUE
        elif cell.data_type == "e":
            sheet.faults[place] = ERROR_CELL.format(text[:20])
        elif cell.data_type == "d":
            sheet.faults[place] = _DATE
            if clock := number_formats.clock(value, cell.number_format):
                sheet.with_unit[place] = clock
        elif cell.data_type == "n":
            unit = number_formats.unit(cell.number_format)
            if unit is None:
                sheet.faults[place] = _DISGUISED.format(shown(cell.number_format, 30), text)
                sheet.disguised.add(place)
            elif unit:
                sheet.with_unit[place] = f"{text} {unit}"
        if cell.font.strike:
            sheet.struck.add(place)
        self._put(sheet, place, text.replace("\r\n", "\n").replace("\r", "\n"))

    def _lacks_value(self, cell: Any) -> bool:
        """A formula whose value is an empty text has another type."""
        return cell.data_type == "n" and (
            cell.value is None or (cell.value == 0 and self.uncalculated)
        )

    def _put(self, sheet: Sheet, place: Place, text: str) -> None:
        self.budget.spend(1, "cells")
        self.budget.spend(len(text), "characters")
        sheet.put(*place, text)

    def _fill_merged(self, sheet: Sheet, merged: Any) -> None:
        """A merged cell counts in each row that it spans, but only in its first column."""
        top, column = first = merged.min_row, merged.min_col
        if not (text := sheet.rows.get(top, {}).get(column)):
            return
        sheet.merged_across[first] = range(column, merged.max_col + 1)
        for row in filter(sheet.rows.__contains__, range(top + 1, merged.max_row + 1)):
            self._put(sheet, (row, column), text)
            sheet.merged_from[row, column] = top
            if first in sheet.faults:
                sheet.faults[row, column] = sheet.faults[first]
