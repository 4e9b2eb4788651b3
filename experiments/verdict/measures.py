"""Figures with their 95% intervals, each from one lineup's games."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial

import numpy as np

from experiments.stats.analysis import Analysis
from experiments.stats.effects import is_symmetric
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.stats.rows import Level
from experiments.stats.scan import Arm
from sim.rules import Rules


class Role(Enum):
    ALONE = auto()  # a lineup that is in no leading panel
    PANEL = auto()  # the mean of the leading panel
    NETWORK = auto()  # one network of that panel


@dataclass(frozen=True)
class Measure:
    lineup: str
    value: float
    low: float
    high: float
    games: int  # of each variant that it rests on
    rates: Mapping[str, Level] = field(default_factory=dict)  # those that it is made from
    exact: bool = False  # the rules make the truth 0, whatever was measured
    clipped: float = 0.0  # how much of its interval lay below 0
    heard: bool = True  # a second opinion is not, if its lineup failed its check
    role: Role = Role.ALONE

    @property
    def best(self) -> str:
        return max(self.rates, key=lambda name: self.rates[name].value)

    @property
    def worst(self) -> str:
        return min(self.rates, key=lambda name: self.rates[name].value)

    @property
    def estimate(self) -> float:
        return 0.0 if self.exact else self.value

    @property
    def trusted(self) -> bool:
        return self.exact or (self.games >= FEWEST_GAMES and math.isfinite(self.high - self.low))

    def favours_another(self, other: "Measure") -> bool:
        """Whether its best is clearly ahead of the other's best."""
        return self.rates[self.best].low > self.rates[other.best].high


def least_difference(high: Measure, low: Measure, looks: int) -> float:
    """The least that `high` may exceed `low` by, as one of `looks` such bounds.

    It comes from their two intervals, which need not be symmetric, as if they shared no deal.
    """
    if not (high.trusted and low.trusted):
        return -math.inf
    games = max(min(high.games, low.games), FEWEST_GAMES)
    stretch = margin_of(1, games, looks) / margin_of(1, games)
    below = 0.0 if high.exact else high.value - high.low
    above = 0.0 if low.exact else low.high - low.value
    return high.estimate - low.estimate - stretch * math.hypot(below, above)


def is_above(high: Measure, low: Measure, looks: int) -> bool:
    """Whether the first clearly exceeds the second, as one of `looks` such claims."""
    return least_difference(high, low, looks) > 0


def level(analysis: Analysis, lineup: str, variant: str, metric: str) -> Measure | None:
    row = analysis.level(lineup, variant, metric)
    return row and Measure(lineup, row.value, row.low, row.high, row.games, {variant: row})


def rates_of(analysis: Analysis, lineup: str, variant: str, metric: str) -> dict[str, Level]:
    return {row.subject: row for row in analysis.level_rows(lineup, variant, metric)}


def gap(
    lineup: str, rates: Mapping[str, Level], error: Callable[[Level, Level], float], games: int
) -> Measure:
    """The best rate less the worst.

    Noise alone opens a gap, since the pair is picked for its figures. So the lower bound allows
    for every pair. The upper one need not: the truly widest pair's own bound is among them.
    """
    pairs = [
        (abs(a.value - b.value), error(a, b), min(a.games, b.games))
        for a, b in itertools.combinations(rates.values(), 2)
    ]
    low = float(np.max([apart - margin_of(e, n, 2 * len(pairs)) for apart, e, n in pairs]))
    high = float(np.max([apart + margin_of(e, n) for apart, e, n in pairs]))
    if min(n for _, _, n in pairs) < FEWEST_GAMES:
        low, high = 0.0, 1.0
    value = max(apart for apart, _, _ in pairs)
    return Measure(lineup, value, max(low, 0), min(high, 1), games, rates, clipped=max(-low, 0))


def rivals_error(a: Level, b: Level, networks: int = 1) -> float:
    """Of a - b in one lineup. Wins are never negative, so their covariance is at least -ab.

    A panel's rows count deals, and each of its `networks` has played a game of every deal.
    """
    games = networks * min(a.games, b.games)
    return math.sqrt(a.error**2 + b.error**2 + 2 * a.value * b.value / games)


def win_gap(analysis: Analysis, lineup: str, variant: str, metric: str) -> Measure | None:
    """Between the seats, the places in the last round, or the parties."""
    if len(rates := rates_of(analysis, lineup, variant, metric)) < 2:
        return None
    error = partial(rivals_error, networks=len(analysis.design.unpooled(lineup)))
    found = gap(lineup, rates, error, min(analysis.played(lineup, [variant])))
    if is_symmetric(Arm(analysis.folder, variant, lineup), metric):
        return Measure(lineup, found.value, 0.0, found.high, found.games, rates, exact=True)
    return found


def party_wins(rules: Rules) -> str:
    """The metric that compares parties: by the main party, unless the ally scores more."""
    return "ally_win_rate" if rules.ally_points > rules.main_points else "party_win_rate"
