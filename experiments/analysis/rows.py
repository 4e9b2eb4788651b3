"""A row of each of the two tables that every finding is drawn from."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
import pandas as pd

Row = TypeVar("Row")


class Level(NamedTuple):
    """An arm's own figure, with its 95% interval: a row of summary.csv."""

    lineup: str
    variant: str
    metric: str
    subject: str
    value: float
    low: float
    high: float
    error: float
    games: int


class Effect(NamedTuple):
    """A difference between arms: a row of effects.csv."""

    lineup: str
    variant: str
    reference: str
    metric: str
    subject: str
    reference_value: float
    value: float
    difference: float
    low: float
    high: float
    paired: bool
    p_adjusted: float
    games: int
    error: float
    low_adjusted: float
    high_adjusted: float
    note: str

    @property
    def key(self) -> tuple[str, ...]:
        """What tells it from every other row."""
        return self[:5]


def _compact(column: pd.Series) -> np.ndarray:
    """Equal texts share one object."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy()
    codes, texts = pd.factorize(column)
    return np.asarray(texts, object)[codes]


class RowIndex(Generic[Row]):
    """A table's rows, made only when asked for: a report reads few of a large study's."""

    def __init__(self, table: pd.DataFrame, make: Callable[[Iterable[Any]], Row]) -> None:
        self._columns, self._make = {name: _compact(table[name]) for name in table}, make
        self._places: dict[tuple[str, ...], list[int]] = {}
        keys = zip(*(self._columns[name] for name in ("lineup", "variant", "metric")), strict=True)
        for place, key in enumerate(keys):
            self._places.setdefault(key, []).append(place)

    def rows(self, lineup: str, variant: str, metric: str) -> list[Row]:
        places = np.array(self._places.get((lineup, variant, metric), []), int)
        values = (column[places].tolist() for column in self._columns.values())
        return list(map(self._make, zip(*values, strict=True)))
