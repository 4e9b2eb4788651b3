"""What the games allow a report to say of an effect. Every claim of a change is judged here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import SYMMETRY
from experiments.analysis.estimator import ALPHA
from experiments.analysis.metrics import METRICS
from experiments.analysis.rows import Effect

FEWEST_GAMES = 30  # below this the intervals are not trusted for any claim
_FIRST_TRY = 5_000  # games to ask for, when those played cannot say how many are needed
# Ruling out only effects larger than this says little, so more games are asked for instead.
_TELLING_RATE, _TELLING_SHARE = 0.05, 0.05


class Outcome(StrEnum):
    RISES = "rises"
    FALLS = "falls"
    RULED_OUT = "ruled_out"  # no change is detected, and one beyond the bound is excluded
    TOO_FEW = "too_few"
    IDENTICAL = "identical"  # no game differed
    SYMMETRY = "symmetry"  # no change is possible


@dataclass(frozen=True)
class Change:
    """What happened to one figure, or to any of several alike, such as the seats' win rates."""

    outcome: Outcome
    effect: Effect  # of several, the one that moved most, or else the first
    moved: tuple[Effect, ...] = ()  # all those detected, largest first
    bound: float = math.inf  # if ruled out: the largest change that is still possible
    games: int = 0  # if too few: how many there were,
    games_needed: int = 0  # and how many would settle it


@dataclass(frozen=True)
class Claims:
    analysis: Analysis

    def detected(self, effect: Effect) -> bool:
        return (
            effect.p_adjusted < ALPHA and effect.games >= FEWEST_GAMES and effect.note != SYMMETRY
        )

    def interval(self, effect: Effect) -> tuple[float, float]:
        """Wider than the effect's own, to allow for many comparisons."""
        return effect.low_adjusted, effect.high_adjusted

    def judge(self, effects: Sequence[Effect]) -> Change:
        moved = sorted(filter(self.detected, effects), key=lambda each: -abs(each.difference))
        if moved:
            outcome = Outcome.RISES if moved[0].difference > 0 else Outcome.FALLS
            return Change(outcome, moved[0], tuple(moved))
        if all(each.note == SYMMETRY for each in effects):
            return Change(Outcome.SYMMETRY, effects[0])
        return self._undetected(effects)

    def change(self, lineup: str, variant: str, metric: str, subject: str = "") -> Change | None:
        """Of one figure. None if those games were not played."""
        effect = self.analysis.effect(lineup, variant, metric, subject)
        return self.judge([effect]) if effect else None

    def any_change(self, lineup: str, variant: str, metric: str) -> Change | None:
        """Of any of a metric's subjects."""
        effects = self.analysis.rows(lineup, variant, metric)
        return self.judge(effects) if effects else None

    def _undetected(self, effects: Sequence[Effect]) -> Change:
        first, games = effects[0], min(each.games for each in effects)
        intervals = [self.interval(each) for each in effects]
        ends = [abs(end) for interval in intervals for end in interval]
        telling = _TELLING_SHARE * max(abs(first.reference_value), 1.0)
        if METRICS[first.metric].is_rate:
            telling = _TELLING_RATE
        needed: float = _FIRST_TRY
        if games >= FEWEST_GAMES and all(map(math.isfinite, ends)):
            if max(ends) < 1e-9:
                return Change(Outcome.IDENTICAL, first)
            if max(ends) <= telling:
                return Change(Outcome.RULED_OUT, first, bound=max(ends))
            needed = max(
                each.games * ((high - low) / telling) ** 2
                for each, (low, high) in zip(effects, intervals, strict=True)
            )
        needed = max(needed, 2 * max(each.games for each in effects))
        return Change(Outcome.TOO_FEW, first, games=games, games_needed=round_games(needed))


def round_games(games: float) -> int:
    """Up to two digits, for a command that a person will read."""
    step = 10 ** max(int(math.log10(games)) - 1, 0)
    return math.ceil(games / step) * step
