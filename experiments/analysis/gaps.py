"""Whether a tuned design is fairer than its start, from the confirming games alone."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.estimator import ALPHA, half_width

DESIGNS = ("start", "tuned")
TESTS = 3  # in an Improvement


class Gap(NamedTuple):
    """Between a design's best and worst win rates: a row of confirmation.csv."""

    lineup: str
    design: str
    gap: float
    gap_low: float
    gap_high: float
    chance_gap: float  # what a fair board would show on average,
    chance_gap_95: float  # and stay under in 19 runs of 20
    added_minutes: float
    added_low: float
    added_high: float
    games: int


class Trend(StrEnum):
    SMALLER = "smaller"
    LARGER = "larger"
    UNCLEAR = "unclear"


class Remainder(StrEnum):
    """The tuned design's gap, against what chance explains."""

    MORE = "more"
    NO_MORE = "no_more"
    UNCLEAR = "unclear"  # unusual alone, but not among all of a report's tests


class Fit(StrEnum):
    MET = "met"
    MISSED = "missed"
    UNCLEAR = "unclear"


class Limit(NamedTuple):
    minutes: float
    fit: Fit


@dataclass(frozen=True)
class Improvement:
    start: Gap
    tuned: Gap
    trend: Trend
    remainder: Remainder
    limit: Limit | None  # on the added minutes, if there is one


def chance_gaps(errors: np.ndarray) -> np.ndarray:
    """Simulated gaps between k win rates that are truly equal, measured with these errors."""
    k = len(errors)
    # The rates sum to a constant, and a gap ignores their mean: hence the factor.
    draws = (
        np.random.default_rng(0).standard_normal((20_000, k)) * errors * np.sqrt(k / max(k - 1, 1))
    )
    return np.ptp(draws, axis=1)


def gap(analysis: Analysis, lineup: str, design: str, metric: str) -> Gap:
    levels = analysis.level_rows(lineup, design, metric)
    added = analysis.rows(lineup, design, "minutes")[0]
    values, errors, games = np.array([(row.value, row.error, row.games) for row in levels]).T
    chance, widths = chance_gaps(errors), half_width(errors, games, 2 * len(levels))
    return Gap(
        lineup,
        design,
        gap=np.ptp(values),
        gap_low=max((values - widths).max() - (values + widths).min(), 0),
        gap_high=(values + widths).max() - (values - widths).min(),
        chance_gap=chance.mean(),
        chance_gap_95=float(np.quantile(chance, 0.95)),
        added_minutes=added.difference,
        added_low=added.low,
        added_high=added.high,
        games=added.games,
    )


def improvements(claims: Claims, metric: str, most_minutes: float | None) -> list[Improvement]:
    analysis, found = claims.analysis, []
    for lineup in analysis.lineups:
        start, tuned = (gap(analysis, lineup, design, metric) for design in DESIGNS)
        limit = None
        if most_minutes is not None:
            added = analysis.rows(lineup, tuned.design, "minutes")[0]
            limit = Limit(most_minutes, _fit(*claims.interval(added), most_minutes))
        remainder = _remainder(claims, tuned, metric)
        found.append(Improvement(start, tuned, _trend(start, tuned), remainder, limit))
    return found


def _remainder(claims: Claims, tuned: Gap, metric: str) -> Remainder:
    if not tuned.gap > tuned.chance_gap_95:
        return Remainder.NO_MORE
    levels = claims.analysis.level_rows(tuned.lineup, tuned.design, metric)
    chance = chance_gaps(np.array([row.error for row in levels]))
    rare = np.quantile(chance, 1 - ALPHA / claims.tests)
    return Remainder.MORE if tuned.gap > rare else Remainder.UNCLEAR


def _trend(start: Gap, tuned: Gap) -> Trend:
    # Two gaps' bounds part by chance far more rarely than this test's share allows.
    if tuned.gap_high < start.gap_low:
        return Trend.SMALLER
    return Trend.LARGER if start.gap_high < tuned.gap_low else Trend.UNCLEAR


def _fit(low: float, high: float, most: float) -> Fit:
    if high <= most:
        return Fit.MET
    return Fit.MISSED if low > most else Fit.UNCLEAR
