"""Fitting the paces to real games' minutes, and carrying the fit's uncertainty into a table.

A dozen games cannot tell eight paces apart, so two scales are fitted: one on the paces of ordinary
play, and one on the options' own. A length is then `parts @ scales`, where its two parts are the
minutes spent on each kind at the starting paces.
"""

import bisect
import math
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy.special import fdtrc, fdtri

from experiments.stats.estimator import ALPHA
from experiments.stats.row_table import R, RowTable
from experiments.stats.rows import Effect
from experiments.storage.minutes import Counts, minutes
from sim.rules import Seconds

MINUTES = ("minutes", "play_minutes", "handling_minutes")
OPTIONS_PACES = ("step", "super_joker", "opinion")
# Scatter is a standard deviation, as a share of the game's length.
LEAST_SCATTER = 0.05  # a few games may agree by chance, or by rounding
ASSUMED_SCATTER = 0.2  # when no game is left over to measure it
MOST_EVENINGS = 500
_KNOWN = 10_000  # degrees of freedom of a scatter that is assumed
_REWEIGHTINGS = 8


def scaled(seconds: Seconds, ordinary: float, options: float) -> Seconds:
    return Seconds(
        **{key: pace * (options if key in OPTIONS_PACES else ordinary) for key, pace in seconds}
    )


def parts_of(counts: Counts, seconds: Seconds) -> np.ndarray:
    return np.array([minutes(counts, scaled(seconds, *unit)) for unit in ((1, 0), (0, 1))])


@dataclass(frozen=True)
class Fit:
    start: Seconds  # the paces that are scaled
    scales: np.ndarray
    free: np.ndarray  # the scales that would fit best, if a pace could be negative
    separate: bool  # the options' paces have a scale of their own
    scatter: float
    parts: np.ndarray  # a row for each timed game
    lineup: str = ""  # whose games gave those parts
    # The parts of an evening's two games: one with no option, and one with both.
    evening: np.ndarray = field(default_factory=lambda: np.zeros((2, 2)))

    @property
    def seconds(self) -> Seconds:
        return scaled(self.start, *map(float, self.scales))

    @property
    def options_alone(self) -> Seconds:
        """The paces at which a length is its second part."""
        return scaled(self.start, 0, 1)

    @property
    def games(self) -> int:
        return len(self.parts)

    @property
    def spare_games(self) -> int:
        return self.games - 1 - self.separate

    @property
    def held_at_zero(self) -> bool:
        return bool(self.free[1] < 0)

    @property
    def margin(self) -> float:
        """Of the minutes that both options add."""
        return float(max(self.reach(self.evening[1] - self.evening[0])))

    def evenings(self, margin: float) -> int | None:
        """How many more bring the added minutes within `margin`; None if too many to be of use."""

        def enough(evenings: int) -> bool:
            parts = np.vstack([self.parts, np.tile(self.evening, (evenings, 1))])
            measurable = np.linalg.matrix_rank(parts) == 2
            later = replace(self, free=self.scales, separate=True, parts=parts)
            return bool(measurable) and later.margin <= margin

        if self.separate and self.margin <= margin:
            return 0
        needed = bisect.bisect_left(range(MOST_EVENINGS + 1), True, 1, key=enough)
        return needed if needed <= MOST_EVENINGS else None

    def error(self, parts: np.ndarray) -> np.ndarray:
        """The standard error of the minutes of each row of `parts`."""
        relative = self.parts / (self.parts @ self.scales)[:, None]
        if not self.separate:
            parts, relative = parts.sum(axis=-1, keepdims=True), relative.sum(axis=1, keepdims=True)
        inverse = np.linalg.inv(relative.T @ relative)
        return self.scatter * np.sqrt(np.einsum("...i,ij,...j", parts, inverse, parts))

    def reach(self, parts: np.ndarray, at_once: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """How far a 95% interval goes below and above: Student's, or Scheffé's for all at once.

        Where a scale is held at zero, it also takes in what the games themselves say.
        """
        looks = 1 + self.separate * at_once
        times = math.sqrt(looks * fdtri(looks, self.spare_games or _KNOWN, 1 - ALPHA))
        margin, shift = times * self.error(parts), parts @ (self.free - self.scales)
        return margin - np.minimum(shift, 0), margin + np.maximum(shift, 0)

    def interval(self, parts: np.ndarray) -> tuple[float, float, float]:
        """The minutes, and their 95% interval."""
        value, (below, above) = float(parts @ self.scales), self.reach(parts)
        return value, value - float(below), value + float(above)

    def p_value(self, parts: np.ndarray) -> np.ndarray:
        """Scheffé's, against no minutes at all."""
        held, free, looks = parts @ self.scales, parts @ self.free, 1 + self.separate
        nearest = np.where(held * free > 0, np.minimum(np.abs(held), np.abs(free)), 0)
        ratio = nearest / np.maximum(self.error(parts), 1e-12)
        return fdtrc(looks, self.spare_games or _KNOWN, ratio**2 / looks)

    def widened(self, table: RowTable[R], options_part: RowTable[R]) -> RowTable[R]:
        """`table`, with this fit's uncertainty in the intervals of its minutes.

        `options_part` has those rows again, at the paces `options_alone`. `error`
        stays that of the simulated games: all lineups share the fitted paces, so doubt
        about those is no reason for two of them to differ.
        """
        keys, figure = (5, "difference") if table.row_type is Effect else (4, "value")
        second = {
            row[:keys]: getattr(row, figure)
            for part in options_part.parts()
            for row in part.itertuples(index=False)
        }
        result = RowTable(table.row_type)
        for part in table.parts():
            rows = part[part["metric"].isin(MINUTES)]
            options = np.array([second[row[:keys]] for row in rows.itertuples(index=False)])
            ordinary = (rows[figure].to_numpy() - options * self.scales[1]) / self.scales[0]
            for name, values in self._widened(rows, np.c_[ordinary, options]).items():
                part.loc[rows.index, name] = values
            result.add(part)
        return result

    def _widened(self, rows: pd.DataFrame, parts: np.ndarray) -> dict[str, pd.Series]:
        def ends(value: pd.Series, suffix: str) -> dict[str, pd.Series]:
            low, high = f"low{suffix}", f"high{suffix}"
            below, above = self.reach(parts, at_once=bool(suffix))
            return {
                low: value - np.hypot(value - rows[low], below),
                high: value + np.hypot(rows[high] - value, above),
            }

        if "difference" not in rows:
            return {name: end.clip(lower=0) for name, end in ends(rows["value"], "").items()}
        difference, p = rows["difference"], np.maximum(rows["p_adjusted"], self.p_value(parts))
        return ends(difference, "") | ends(difference, "_adjusted") | {"p_adjusted": p}


def fit_paces(start: Seconds, parts: np.ndarray, lengths: np.ndarray, separate: bool) -> Fit:
    """Least squares, with a scatter in proportion to the length, as in a gamma regression."""
    separate = separate and np.linalg.matrix_rank(parts) == 2
    free = scales = np.full(2, np.mean(lengths / parts.sum(axis=1)))
    for _ in range(_REWEIGHTINGS * separate):
        expected = parts @ scales
        free = scales = np.linalg.lstsq(parts / expected[:, None], lengths / expected, None)[0]
        if free[0] <= 0:  # only if the games are nothing like the simulated ones
            return fit_paces(start, parts, lengths, False)
        if free[1] < 0:
            scales = np.array([np.mean(lengths / parts[:, 0]), 0])
    misses, spare = (lengths - parts @ free) / (parts @ scales), len(lengths) - 1 - separate
    scatter = max(math.sqrt(misses @ misses / spare), LEAST_SCATTER) if spare else ASSUMED_SCATTER
    return Fit(start, scales, free, bool(separate), scatter, parts)
