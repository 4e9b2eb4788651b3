"""Result tables as files: CSV for scripts, and workbooks, which Excel reads in any language."""

import codecs
import gc
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pandas as pd

from experiments.words.say import Words
from sim.text import guard_cell

Parts = Callable[[], Iterable[pd.DataFrame]]  # a table, a few rows at a time: at least one part
WORKBOOK_ROWS = 8_000  # more are slow to write, and of no use to scroll through
_BULKY = "district_hold_rate"


def _text_columns(table: pd.DataFrame) -> list[str]:
    return [name for name in table if pd.api.types.is_string_dtype(table[name].dropna())]


def csv_parts(parts: Parts) -> Iterator[bytes]:
    """Excel garbles accents without a byte-order mark. Plain ASCII is spared it, for scripts."""
    texts = (
        text for t in parts() for name in _text_columns(t) for text in t[name].dropna().unique()
    )
    if not all(text.isascii() for text in texts):
        yield codecs.BOM_UTF8
    for i, table in enumerate(parts()):
        cells = {
            name: table[name].map(guard_cell, na_action="ignore") for name in _text_columns(table)
        }
        guarded = table.assign(**cells)
        yield guarded.to_csv(index=False, header=i == 0, lineterminator="\n").encode()


def _rows(parts: Iterable[pd.DataFrame]) -> list[Any]:
    """The header, and enough rows to show whether there are more than a workbook takes."""
    rows: list[Any] = []
    for table in parts:
        rows += [] if rows else [list(table.columns)]
        rows += table.itertuples(index=False, name=None)
        if len(rows) > WORKBOOK_ROWS + 1:
            break
    return rows


def workbook(say: Words, name: str, parts: Parts) -> bytes:
    from sim.files.workbook_writer import workbook_bytes  # slow to import

    rows, notes = _rows(parts()), []
    # Only the tables with a row for each metric grow large. The others come whole, in one part.
    if len(rows) > WORKBOOK_ROWS + 1 and "metric" in rows[0]:
        rows = _rows(table[table["metric"] != _BULKY] for table in parts())[: WORKBOOK_ROWS + 1]
        notes = [[str(say("Too long for a workbook: {name}.csv has every row.", name=name))]]
    contents = workbook_bytes({name: rows + notes})
    if len(rows) > WORKBOOK_ROWS:
        gc.collect()  # a full workbook leaves tens of megabytes in cycles
    return contents
