"""An .xlsx workbook as sheets of text, with a note of every cell that cannot be trusted."""

import datetime
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from sim.errors import InputError, shown
from sim.files.sheet import ERROR_CELL, Place, Sheet
from sim.files.workbook_limits import Budget
from sim.language import lazily, say

_RETYPE = lazily("Format the cell as Text and type it again.")
_NO_VALUE = lazily(
    "holds a formula with no stored value. Type the value, or save it from a spreadsheet."
)
# The format allows true and false for 1 and 0, but openpyxl fails on them.
_SPELT_OUT = re.compile(rb'(t="b"[^<>]{0,99}>\s*(?:<f[^<]*(?:</f>)?\s*)?<v>)(true|false)')
_DIGITS = {b"true": b"1", b"false": b"0"}
_ESCAPED = re.compile("_x00([01][0-9A-F]|5F)_")  # a control character, or the _ of such a code


def read_workbook(data: bytes, path: Path) -> list[Sheet]:
    """The sheets, starting with the one that was open when the file was saved."""
    try:
        book = _Workbook(data, path)
        pages = sorted(book.values.worksheets, key=lambda page: page is not book.in_view)
        return [book.sheet(page) for page in pages]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails in many ways
        cause = error.__cause__ or error
        raise InputError(
            "{path}: not a readable .xlsx file ({cause!s:.100}). Save it again as .xlsx or CSV.",
            path=path,
            cause=cause,
        ) from None


class _Workbook:
    def __init__(self, data: bytes, path: Path) -> None:
        self.path, self.budget = path, Budget(path)
        parts, packed = self.budget.unpack(data), io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, _SPELT_OUT.sub(lambda at: at[1] + _DIGITS[at[2]], part))
        # openpyxl warns of what it would lose in saving, and gives a formula or its value.
        with warnings.catch_warnings(action="ignore"):
            self.values = self.formulas = openpyxl.load_workbook(packed, keep_links=False)
            if any(re.search(rb"<(\w+:)?f[ >/]", part) for part in parts.values()):
                self.values = openpyxl.load_workbook(packed, keep_links=False, data_only=True)
        self.in_view = self.values.active
        # Programs that cannot calculate store 0 for every formula, and ask Excel to do it.
        asks = re.search(rb'fullCalcOnLoad="(1|true)"', parts.get("xl/workbook.xml", b""))
        self.stand_ins = (None, 0) if asks else (None,)

    def sheet(self, page: Any) -> Sheet:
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
        columns = page.column_dimensions.values()
        sheet.hidden_columns = [range(each.min, each.max + 1) for each in columns if each.hidden]
        for merged in page.merged_cells.ranges:
            self._fill_merged(sheet, merged)
        return sheet

    def _read_cell(self, sheet: Sheet, place: Place, cell: Any) -> None:
        value, kind = cell.value, cell.data_type
        text = "" if value is None else _ESCAPED.sub(lambda code: unescape(code[0]), str(value))
        if place in sheet.formulas and kind == "n" and value in self.stand_ins:
            text, sheet.faults[place] = sheet.formulas[place], _NO_VALUE
        elif kind == "e":
            sheet.faults[place] = say(ERROR_CELL, error=text[:20])
        elif kind == "d":
            sheet.faults[place] = say(
                "the spreadsheet made a date or a time of it. {retype}", retype=_RETYPE
            )
            if isinstance(value, datetime.timedelta):
                minutes, seconds = divmod(round(value.total_seconds()), 60)
                sheet.with_unit[place] = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
            elif isinstance(value, datetime.time):
                sheet.with_unit[place] = text.removeprefix("0")
        elif kind == "n" and (unit := _unit(cell.number_format)) is None:
            form = shown(cell.number_format, 30)
            sheet.faults[place] = say(
                "its format {form} disguises the {text} in it. {retype}",
                form=form,
                text=text,
                retype=_RETYPE,
            )
            sheet.disguised.add(place)
        elif kind == "n" and unit:
            sheet.with_unit[place] = f"{text} {unit}"
        if cell.font.strike:
            sheet.struck.add(place)
        self._put(sheet, place, text.replace("\r\n", "\n").replace("\r", "\n"))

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
            for notes in (sheet.faults, sheet.with_unit):
                if first in notes:
                    notes[row, column] = notes[first]


def _unit(number_format: str) -> str | None:
    """The word shown beside a number, or None if its digits are scaled or split, as in 0"h"00."""
    # Colours, padding and exponents change nothing that matters.
    form = re.sub(r"(?i)general|E[+-]0+|\[[^\]]*\]|[_*].", "", number_format[:255])
    if re.search(r"%|[0#],++(?![0#])|[0#][^;]*[a-zA-Z:'][^;]*[0#]", form):
        return None
    return "".join(filter(str.isalpha, form.split(";")[0]))  # the rest is for negative numbers
