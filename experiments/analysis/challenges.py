"""What a lone challenger's wins at a table allow a report to say."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.estimator import margin_of
from experiments.analysis.rows import Level

BROKEN_AT = 1.5  # times a fair share of the wins. It is our convention, and reports say so.
_TELLING_PRICE = 0.05  # ruling out only prices above this says little


class Kind(StrEnum):
    STYLE = "style"
    LEARNED = "learned"
    SEARCHER = "searcher"
    BEST_RESPONSE = "best_response"
    HABIT = "habit"


class Trial(NamedTuple):
    """One agent's share of the wins, alone at the table."""

    challenger: str
    kind: Kind
    win: Level


class Verdict(StrEnum):
    BROKEN = "broken"
    MAY_BE_BROKEN = "may_be_broken"  # it beats the table, by a margin that may be either
    EDGE = "edge"  # it beats the table, but is not broken
    NONE = "none"
    TOO_FEW = "too_few"


class Price(StrEnum):
    COSTS = "costs"
    GAINS = "gains"
    FREE = "free"
    TOO_FEW = "too_few"


class HabitPrice(NamedTuple):
    habit: str
    win: Level
    price: Price
    points: float  # the wins that it loses or gains; if it is free, the most that it might


def front_runner(trials: Sequence[Trial]) -> Trial:
    """By the low end of its interval, so that a few lucky games cannot hide a proven lead."""

    def lead(trial: Trial) -> tuple[bool, float, float]:
        win = trial.win
        return win.games >= FEWEST_GAMES, float(np.nan_to_num(win.low)), win.value

    return max(trials, key=lead)


def verdict(again: Level, par: float) -> Verdict:
    """From the front runner's fresh games alone: those that picked it would flatter it."""
    line = BROKEN_AT * par
    if again.games < FEWEST_GAMES:
        return Verdict.TOO_FEW
    if again.low > line:
        return Verdict.BROKEN
    if again.low > par:
        return Verdict.EDGE if again.high <= line else Verdict.MAY_BE_BROKEN
    return Verdict.NONE if again.high <= line else Verdict.TOO_FEW


def _margin(win: Level, looks: int) -> float:
    return margin_of(win.error, win.games, looks)


def clearly_broken(trials: Sequence[Trial], par: float) -> list[Trial]:
    """Those that one trial shows to be, allowing for how many were tried."""
    return [
        each
        for each in trials
        if each.win.games >= FEWEST_GAMES
        and each.win.value - _margin(each.win, len(trials)) > BROKEN_AT * par
    ]


def not_ruled_out(trials: Sequence[Trial], par: float) -> list[Trial]:
    """Those that might be broken, for all that their games show."""
    return [t for t in trials if t.win.games < FEWEST_GAMES or t.win.high > BROKEN_AT * par]


def habit_price(habit: str, win: Level, par: float, habits: int) -> HabitPrice:
    """Seats rotate, so the same player without the habit wins exactly par."""
    gap, margin = win.value - par, _margin(win, habits)
    if win.games >= FEWEST_GAMES and abs(gap) > margin:
        return HabitPrice(habit, win, Price.GAINS if gap > 0 else Price.COSTS, abs(gap))
    bound = abs(gap) + margin
    return HabitPrice(habit, win, Price.FREE if bound <= _TELLING_PRICE else Price.TOO_FEW, bound)
