"""A figure that a user works out for each game, with an interval in its own unit."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from experiments.plan.model import Cell
from experiments.stats.effects import Comparison, Row, arms_of, comparisons_of, unpaired
from experiments.stats.estimator import Estimate, Moments, half_width, with_more_events
from experiments.stats.intervals import LEVEL_COLUMNS, with_tests
from experiments.stats.metrics import Sample
from experiments.stats.rows import ADDITIVE
from experiments.stats.scan import Arm
from experiments.storage.folder import Folder
from sim.errors import InputError

METRIC = "estimate"
# Of one subject in one arm: a row for each game, and a column for each variant.
Values: TypeAlias = pd.DataFrame


def _typed(column: pd.Series) -> pd.Series:
    """True and False stay so, even among NaN, since only the type tells that a figure is a rate."""
    return column.astype("boolean" if pd.api.types.infer_dtype(column) == "boolean" else float)


def _numbers(table: pd.DataFrame) -> np.ndarray:
    return table.to_numpy(float, na_value=np.nan)


def _by_game(cell: Cell, returned: Any, games: pd.Index) -> pd.DataFrame:
    """A column for each subject. A missing game could mean 0 or no figure, so it is refused."""
    where = f"estimate, for variant {cell.variant}, lineup {cell.lineup}"
    try:
        is_table = isinstance(returned, pd.DataFrame)
        table = (returned if is_table else pd.Series(returned).to_frame("")).apply(_typed)
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: the function must return numbers ({error}).") from None
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(games))):
        table = table.set_axis(games)
    if not table.index.is_unique or set(table.index) != set(games):
        raise InputError(
            f"{where}: the function must return one number for each of its {len(games):,} games, "
            f"and it gave {len(table):,} that are not indexed by those games. Use "
            "set_index('game') or groupby('game'). For games with no row, add "
            ".reindex(tables.games.game, fill_value=0), or leave them out with NaN."
        )
    if np.isinf(_numbers(table)).any():
        raise InputError(f"{where}: the function returned an infinite number.")
    if not (table := table.rename(columns=str)).columns.is_unique:
        raise InputError(f"{where}: the function returned two columns with the same name.")
    return table.sort_index()


def _side_by_side(tables: Sequence[pd.DataFrame], subject: str) -> Values:
    columns = [table[subject] for table in tables if subject in table]
    return pd.concat(columns, axis=1, join="inner", ignore_index=True)


def _is_yes_or_no(arms: Sequence[Values]) -> bool:
    return all(dtype == "boolean" for arm in arms for dtype in arm.dtypes)


def _step(values: np.ndarray) -> float:
    """How far apart two games are when they differ, with large gaps counting most.

    Its square is E[d^4] / E[d^2], for the gap d between any two games. So a figure with only two
    values has the gap between them, however rare one is. One that never varied gives no clue.
    """
    if len(np.unique(values)) < 2:
        return np.inf
    squares = (values - values.mean()) ** 2
    return float(np.sqrt((squares**2).mean() / squares.mean() + 3 * squares.mean()))


def _paired(arms: Sequence[Values], signs: Sequence[float], origin: float, step: float) -> Estimate:
    games = functools.reduce(pd.Index.intersection, (arm.index for arm in arms))
    members = [_numbers(arm.loc[games]).T[None] - origin for arm in arms]
    weights = [np.isfinite(each).mean(axis=1) for each in members]
    values = [np.nan_to_num(each).mean(axis=1) for each in members]
    moments = Moments(signs)
    moments.add([Sample([""], *pair) for pair in zip(values, weights, strict=True)])
    if (found := moments.estimate(is_rate=False)) is None:
        return Estimate([""], np.full((len(arms), 1), np.nan), np.full(1, np.nan), np.zeros(1, int))
    error = with_more_events(found.error, step, min(each.sum() for each in weights))
    return replace(found, means=found.means + origin, error=error)


def estimate_of(arms: Sequence[Values], signs: Sequence[float], paired: bool = True) -> Estimate:
    """The arms' weighted sum. Its error follows the figure's unit, and ignores its origin."""
    seen = np.concatenate([_numbers(arm).ravel() for arm in arms])
    seen = seen[np.isfinite(seen)]
    step = 1.0 if _is_yes_or_no(arms) else _step(seen)
    origin = float(np.median(seen)) if len(seen) else 0.0  # squares far from 0 lose their digits
    if paired:
        return _paired(arms, signs, origin, step)
    return unpaired([_paired([arm], [1.0], origin, step) for arm in arms])


class OwnFigure:
    """Of the chosen `cells`. Their references are measured too, if a difference needs them."""

    def __init__(self, folder: Folder, cells: list[Cell], measure: Callable[[Cell], Any]) -> None:
        def table(cell: Cell) -> pd.DataFrame:
            games = folder.table("games", [cell]).select(["game"]).to_pandas()
            return _by_game(cell, measure(cell), pd.Index(games["game"]))

        self._folder, self._chosen, self._table = folder, set(cells), functools.cache(table)

    def _are_chosen(self, *arms: Arm) -> bool:
        return all(cell in self._chosen for arm in arms for cell in arm.cells)

    @functools.cached_property
    def comparisons(self) -> list[Comparison]:
        """Each chosen arm against its reference, and each interaction whose arms are all chosen."""
        return [
            each
            for each in comparisons_of(self._folder)
            if self._are_chosen(*(each.arms if each.reference == ADDITIVE else [each.arm]))
            and all(self._folder.coverage(cell) for arm in each.arms for cell in arm.cells)
        ]

    def _values(self, arms: Sequence[Arm]) -> Iterator[tuple[str, list[Values]]]:
        """Each subject that the arms share, with its values in each arm."""
        tables = [[self._table(cell) for cell in arm.cells] for arm in arms]
        for subject in (name for name in tables[0][0] if all(name in own[0] for own in tables)):
            yield subject, [_side_by_side(own, subject) for own in tables]

    def _effect_rows(self) -> Iterator[Row]:
        for each in self.comparisons:
            signs = [sign for sign, _ in each.contrast]
            names = each.arm.lineup, each.name, each.reference, METRIC
            for subject, arms in self._values(each.arms):
                e = estimate_of(arms, signs, each.paired)
                figures = -e.means[1:, 0] @ signs[1:], e.means[0, 0], e.error[0], e.games[0]
                yield *names, subject, *figures, each.paired, ""

    def effects(self) -> pd.DataFrame:
        return with_tests([list(self._effect_rows())]).frame()

    def levels(self) -> pd.DataFrame:
        rows = []
        for arm in filter(self._are_chosen, arms_of(self._folder)):
            for subject, values in self._values([arm]):
                e = estimate_of(values, [1.0])
                value, error, games = e.means[0, 0], e.error[0], e.games[0]
                ends = value + np.array([-1, 1]) * half_width(error, games)
                low, high = ends.clip(0, 1) if _is_yes_or_no(values) else ends
                rows.append((arm.lineup, arm.name, METRIC, subject, value, low, high, error, games))
        return pd.DataFrame(rows, columns=LEVEL_COLUMNS).dropna(subset="value")
