"""A figure that a user works out for each game, with the intervals of the built-in ones."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from experiments.plan.model import Cell
from experiments.stats.effects import Row, arms_of, comparisons_of, unpaired
from experiments.stats.estimator import Estimate, Moments, half_width, with_unseen_steps
from experiments.stats.intervals import LEVEL_COLUMNS, with_tests
from experiments.stats.metrics import Sample
from experiments.stats.scan import Arm, Contrast
from experiments.storage.folder import Folder
from sim.errors import InputError

METRIC = "estimate"


def _by_game(cell: Cell, returned: Any, games: pd.Index) -> pd.DataFrame:
    """A column for each subject. A missing game could mean 0 or no figure, so it is refused."""
    where = f"estimate, for variant {cell.variant}, lineup {cell.lineup}"
    try:
        is_table = isinstance(returned, pd.DataFrame)
        table = (returned if is_table else pd.Series(returned).to_frame("")).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{where}: the function must return numbers ({error}).") from None
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(games))):
        table = table.set_axis(games)
    if not table.index.is_unique or set(table.index) != set(games):
        raise InputError(
            f"{where}: the function must return one number for each of its {len(games):,} games, "
            f"indexed by game, and it gave {len(table):,}. Use groupby('game'), and for games with "
            "no row .reindex(tables.games.game, fill_value=0), or NaN to leave them out."
        )
    if np.isinf(table.to_numpy()).any():
        raise InputError(f"{where}: the function returned an infinite number.")
    return table.rename(columns=str).sort_index()


class OwnFigure:
    def __init__(self, folder: Folder, cells: list[Cell], measure: Callable[[Cell], Any]) -> None:
        self._folder, self._values, self._rounds = folder, {}, {}
        for cell in cells:
            games = folder.table("games", [cell]).select(["game", "rounds"]).to_pandas()
            self._rounds[cell] = games.set_index("game").rename(columns={"rounds": ""})
            self._values[cell] = _by_game(cell, measure(cell), self._rounds[cell].index)
        self._is_rate = not any(((v < 0) | (v > 1)).any(axis=None) for v in self._values.values())
        self._has_gaps = any(values.isna().any(axis=None) for values in self._values.values())

    def _has(self, arms: Sequence[Arm]) -> bool:
        return all(cell in self._values for arm in arms for cell in arm.cells)

    def _estimate(self, contrast: Contrast, of_rounds: bool = False) -> Estimate:
        tables = self._rounds if of_rounds else self._values
        own = [tables[cell] for _, arm in contrast for cell in arm.cells]
        games = functools.reduce(pd.Index.intersection, (each.index for each in own))
        moments, samples = Moments([sign for sign, _ in contrast]), []
        for _, arm in contrast:
            subjects = list(tables[arm.cells[0]])
            members = np.array([tables[c].reindex(games, columns=subjects).T for c in arm.cells])
            weights = np.isfinite(members).mean(axis=0) if self._has_gaps else None
            samples.append(Sample(subjects, np.nan_to_num(members).mean(axis=0), weights))
        moments.add(samples)
        found = moments.estimate(self._is_rate and not of_rounds)
        return found or Estimate([], np.zeros((len(contrast), 0)), np.zeros(0), np.zeros(0))

    def _errors(self, figure: Estimate, arms: Sequence[Arm]) -> np.ndarray:
        if self._is_rate:
            return figure.error
        alone = [self._estimate(((1.0, arm),)).on(figure.subjects) for arm in arms]
        rounds = [self._estimate(((1.0, arm),), of_rounds=True) for arm in arms]
        return with_unseen_steps(figure, list(zip(alone, rounds, strict=True)))

    def _effect_rows(self) -> Iterator[Row]:
        for each in (c for c in comparisons_of(self._folder) if self._has(c.arms)):
            if each.paired:
                e = self._estimate(each.contrast)
            else:
                e = unpaired([self._estimate(((1.0, arm),)) for arm in each.arms])
            expected = np.array([sign for sign, _ in each.against]) @ e.means[1:]
            errors = self._errors(e, each.arms)
            for row in zip(e.subjects, expected, e.means[0], errors, e.games, strict=True):
                yield each.arm.lineup, each.name, each.reference, METRIC, *row, each.paired, ""

    def effects(self) -> pd.DataFrame:
        return with_tests([list(self._effect_rows())]).frame()

    def levels(self) -> pd.DataFrame:
        rows = []
        for arm in arms_of(self._folder):
            if self._has([arm]):
                e = self._estimate(((1.0, arm),))
                value, error = e.means[0], self._errors(e, [arm])
                ends = value + np.outer([-1, 1], half_width(error, e.games))
                low, high = ends.clip(0, 1) if self._is_rate else ends
                figures = zip(e.subjects, value, low, high, error, e.games, strict=True)
                rows += [(arm.lineup, arm.name, METRIC, *row) for row in figures]
        return pd.DataFrame(rows, columns=LEVEL_COLUMNS).dropna(subset="value")
