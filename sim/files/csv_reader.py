"""CSV text as sheets: a whole file, or the lines that Excel left in one column."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sim.errors import InputError
from sim.files.sheet import ERROR_CELL, MAX_CELLS, Sheet
from sim.language import say
from sim.text import decode

SEPARATORS = ",;\t"
_ERROR = re.compile(r"#[A-Z/0]{3,12} ?[!?]|#N/A|#{4,}|Err ?:\d{3}")
_END = "\x00"  # no text holds it


def csv_readings(data: bytes, path: Path) -> Iterator[Sheet]:
    """The file under each separator in turn: the right one is the one that shows a header."""
    text = re.sub(r"\Asep=.(?=\n)", "", decode(data, path))  # that line is meant for Excel
    for separator in SEPARATORS:
        if separator in text:
            yield _reading(text, separator, path)


def _reading(text: str, separator: str, path: Path) -> Sheet:
    sheet = Sheet(path, separator=separator)
    lines = list(_split(io.StringIO(f"{text}\n{_END}"), separator, path))
    number, last = lines.pop()
    if last != [_END]:
        last[-1] = last[-1].removesuffix(_END).strip()
        lines.append((number, last))
        if "\n" in last[-1]:
            sheet.damage = say(
                '{where}: a quote (") is never closed. Remove it.', where=sheet.where(number)
            )
    _fill(sheet, lines)
    return sheet


def split_column(sheet: Sheet, column: int, separator: str) -> Sheet:
    """The sheet that one column's lines make. Excel leaves them so when it expects `;`."""
    split = replace(sheet, rows={}, faults={}, widths={}, merged_from={}, packed_in=column)
    split.separator, lines = separator, []
    for number, row in sheet.rows.items():
        if fault := sheet.faults.get((number, column)):
            raise sheet.error(number, column, fault)
        for other in row.keys() - {column}:
            problem = say("the table is in one column, but for this cell. Move or clear it.")
            raise sheet.error(number, other, problem)
        line = row[column].replace("\n", " " if '"' in row[column] else "|")
        lines += [(number, cells) for _, cells in _split([line], separator, sheet.path)]
    _fill(split, lines)
    return split


def _split(lines: Iterable[str], separator: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            if any(cells):
                yield number, cells
    except csv.Error as error:
        raise InputError(
            "{path}, line {line_num}: not valid CSV ({error}).",
            path=path,
            line_num=reader.line_num,
            error=error,
        ) from None


def _fill(sheet: Sheet, lines: list[tuple[int, list[str]]]) -> None:
    if sum(len(cells) - cells.count("") for _, cells in lines) > MAX_CELLS:
        raise InputError(
            "{path}: over the limit of {max_cells:,} cells. Is it the right file?",
            path=sheet.path,
            max_cells=MAX_CELLS,
        )
    for number, cells in lines:
        sheet.widths[number] = len(cells)
        for column, text in enumerate(cells, 1):
            if text:
                sheet.put(number, column, text)
                if _ERROR.fullmatch(text.strip()):
                    sheet.faults[number, column] = say(ERROR_CELL, error=text.strip())
