"""The rows of a study's levels or effects. Thousands of variants make too many to hold at once."""

import itertools
import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Any, Generic, TypeVar

import pandas as pd

from experiments.stats.rows import Effect, Level

R = TypeVar("R", Level, Effect)

_BYTES_IN_MEMORY = 8_000_000  # beyond this the rows go to a temporary file
_ROWS_IN_A_PART, _VARIANTS_KEPT = 5_000, 50


class RowTable(Generic[R]):
    """Rows in the order of their adding, kept in runs that each have one lineup and variant."""

    def __init__(self, row_type: type[R], rows: pd.DataFrame | None = None) -> None:
        self.row_type: type[R] = row_type
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._runs: list[tuple[int, int]] = []  # where each begins in the file, and its length
        self._runs_of: dict[tuple[str, str], list[tuple[int, int]]] = {}
        self._recent: dict[tuple[str, str], dict[str, list[R]]] = {}
        if rows is not None:
            self.add(rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.row_type, self.frame())

    def add(self, table: pd.DataFrame) -> None:
        self._recent.clear()
        rows = zip(*(table[name].tolist() for name in self.row_type._fields), strict=True)
        for key, run in itertools.groupby(rows, lambda row: row[:2]):
            data = pickle.dumps(list(run))
            self._runs.append((self._file.seek(0, 2), len(data)))
            self._runs_of.setdefault(key, []).append(self._runs[-1])
            self._file.write(data)

    def _read(self, runs: Iterable[tuple[int, int]]) -> Iterator[tuple[Any, ...]]:
        for start, length in runs:
            self._file.seek(start)
            yield from pickle.loads(self._file.read(length))  # only what `add` wrote

    @property
    def lineups(self) -> list[str]:
        return list(dict.fromkeys(lineup for lineup, _ in self._runs_of))

    def by_metric(self, lineup: str, variant: str) -> dict[str, list[R]]:
        """A verdict returns to the same few variants again and again, so those are kept."""
        key = lineup, variant
        if key not in self._recent:
            if len(self._recent) >= _VARIANTS_KEPT:
                self._recent.clear()
            found = self._recent[key] = {}
            for row in map(self.row_type._make, self._read(self._runs_of.get(key, ()))):
                found.setdefault(row.metric, []).append(row)
        return self._recent[key]

    def _frame(self, rows: Iterable[tuple[Any, ...]]) -> pd.DataFrame:
        types = self.row_type.__annotations__
        numbers = {name: kind for name, kind in types.items() if kind is not str}
        return pd.DataFrame(list(rows), columns=list(types)).astype(numbers)

    def frame(self, metric: str | None = None) -> pd.DataFrame:
        """The rows of one metric, or of all."""
        at = self.row_type._fields.index("metric")
        return self._frame(row for row in self._read(self._runs) if metric in (None, row[at]))

    def parts(self) -> Iterator[pd.DataFrame]:
        """Every row, a few at a time; an empty table is one empty part."""
        rows = self._read(self._runs)
        yield self._frame(itertools.islice(rows, _ROWS_IN_A_PART))
        while part := list(itertools.islice(rows, _ROWS_IN_A_PART)):
            yield self._frame(part)
