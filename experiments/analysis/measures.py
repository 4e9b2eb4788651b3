"""The figures that a verdict judges, each for one table and variant, with its 95% interval."""

import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.effects import is_symmetric
from experiments.analysis.estimator import margin_of
from experiments.analysis.rows import Level
from experiments.analysis.scan import Arm

SEAT, PARTY, AGENT, WORTH = (f"{each}_win_rate" for each in ("seat", "party", "agent", "holder"))
SHARE = "effect_share"
NEEDED = ("minutes", SEAT, PARTY, AGENT, WORTH, SHARE, "shared_wins", "undecided")  # metrics


@dataclass(frozen=True)
class Measure:
    lineup: str
    value: float
    low: float
    high: float
    games: int
    rates: Mapping[str, Level] = field(default_factory=dict)  # those that it is made from
    exact: bool = False  # the rules make the truth 0, whatever was measured

    @property
    def best(self) -> str:
        return max(self.rates, key=lambda name: self.rates[name].value)

    @property
    def worst(self) -> str:
        return min(self.rates, key=lambda name: self.rates[name].value)

    @property
    def trusted(self) -> bool:
        return self.exact or (self.games >= FEWEST_GAMES and math.isfinite(self.high - self.low))


def level(analysis: Analysis, lineup: str, variant: str, metric: str) -> Measure | None:
    row = analysis.level(lineup, variant, metric)
    return row and Measure(lineup, row.value, row.low, row.high, row.games)


def added_minutes(analysis: Analysis, lineup: str, variant: str, reference: str) -> Measure | None:
    """`rates` has the minutes of the reference, and then of the variant."""
    before, after = (analysis.level(lineup, name, "minutes") for name in (reference, variant))
    if not (before and after):
        return None
    rates = {reference: before, variant: after}
    if row := analysis.effect(lineup, variant, "minutes", reference=reference):
        return Measure(lineup, row.difference, row.low, row.high, row.games, rates)
    added = after.value - before.value
    width = math.hypot(after.high - after.value, before.high - before.value)
    games = min(before.games, after.games)
    return Measure(lineup, added, added - width, added + width, games, rates)


def _gap(
    lineup: str,
    rates: Mapping[str, Level],
    error: Callable[[Level, Level], float],
    games: int,
    exact: bool = False,
) -> Measure:
    """The best rate less the worst.

    Noise alone opens a gap, since the pair is picked for its figures. So the lower bound allows
    for every pair. The upper one need not: the truly widest pair's own bound is among them.
    """
    pairs = [
        (abs(a.value - b.value), error(a, b), min(a.games, b.games))
        for a, b in itertools.combinations(rates.values(), 2)
    ]
    low = np.max([gap - margin_of(e, n, 2 * len(pairs)) for gap, e, n in pairs])
    high = np.max([gap + margin_of(e, n) for gap, e, n in pairs])
    if exact:
        low = 0.0
    elif min(n for _, _, n in pairs) < FEWEST_GAMES:
        low, high = 0.0, 1.0
    value = max(gap for gap, _, _ in pairs)
    return Measure(lineup, value, max(float(low), 0), min(float(high), 1), games, rates, exact)


def rivals_error(a: Level, b: Level) -> float:
    """Of a - b at one table. Wins are never negative, so their covariance is at least -ab."""
    return math.sqrt(a.error**2 + b.error**2 + 2 * a.value * b.value / min(a.games, b.games))


def win_gap(analysis: Analysis, lineup: str, variant: str, metric: str) -> Measure | None:
    """Between the seats, or between the parties."""
    rates = {row.subject: row for row in analysis.level_rows(lineup, variant, metric)}
    if len(rates) < 2:
        return None
    # A party's row rests only on the games in which someone backs it.
    played = analysis.level_rows(lineup, variant, "minutes")
    games = max(row.games for row in (*played, *rates.values()))
    exact = is_symmetric(Arm(analysis.folder, variant, lineup), metric)
    return _gap(lineup, rates, rivals_error, games, exact)


def effect_gap(analysis: Analysis, lineup: str, groups: Mapping[str, str]) -> Measure | None:
    """Between the win rates of sole holders whose card has one effect, from each effect's group."""
    rates = {e: row for e, name in groups.items() if (row := analysis.level(lineup, name, WORTH))}
    if len(rates) < max(len(groups), 2):
        return None

    def error(a: Level, b: Level) -> float:
        paired = analysis.effect(lineup, a.variant, WORTH, reference=b.variant)
        return paired.error if paired else math.hypot(a.error, b.error)

    return _gap(lineup, rates, error, min(row.games for row in rates.values()))


def effect_use(analysis: Analysis, lineup: str, variant: str, effect: str) -> Measure | None:
    """One effect's share of the plays. Its interval holds along with the other effects'."""
    rates = {row.subject: row for row in analysis.level_rows(lineup, variant, SHARE)}
    played = analysis.level(lineup, variant, "minutes")
    if not rates:  # nobody ever played the card
        return played and Measure(lineup, 0.0, 0.0, min(3 / played.games, 1), played.games)
    row = rates[effect]
    width = margin_of(row.error, row.games, len(rates))
    low, high = max(row.value - width, 0), min(row.value + width, 1)
    return Measure(lineup, row.value, low, high, row.games, rates)


def skill_edge(analysis: Analysis, lineup: str, variant: str) -> Measure | None:
    """At a mixed table, what the agent that wins most gets above a fair share."""
    rates = {row.subject: row for row in analysis.level_rows(lineup, variant, AGENT)}
    if len(rates) < 2:
        return None
    best = max(rates.values(), key=lambda row: row.value)
    edge = best.value - 1 / analysis.outline.rules(variant).players
    width = margin_of(best.error, best.games, len(rates))
    return Measure(lineup, edge, edge - width, edge + width, best.games, rates)
