"""What the games allow a report to say of an effect. Every claim of a change is judged here."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from experiments.analysis.analysis import Analysis
from experiments.analysis.estimator import ALPHA, margin_of
from experiments.analysis.metrics import METRICS
from experiments.analysis.rows import SYMMETRY, Effect

FEWEST_GAMES = 30  # below this the intervals are not trusted for any claim
FIRST_TRY = 5_000  # games to ask for, when those played cannot say how many are needed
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


def effects_of(
    analysis: Analysis, lineups: Iterable[str], variants: Iterable[str], metrics: Iterable[str]
) -> Iterator[Effect]:
    """Every subject of each of these, for naming a report's headlines."""
    keys = itertools.product(lineups, variants, metrics)
    return (effect for key in keys for effect in analysis.rows(*key))


class Claims:
    """Shares one 5% chance of a false claim among all of a report's headlines (Bonferroni).

    `headlines` are all the effects that its answers could speak of, whichever turn out largest.
    `others` counts its tests of anything else, which must use `margin`.
    """

    def __init__(
        self, analysis: Analysis, headlines: Iterable[Effect] = (), others: int = 0
    ) -> None:
        self.analysis, self._headlines = analysis, dict[int, bool]()
        for each in headlines:  # there may be 100,000, so only a hash of each is kept
            self._headlines[hash(each.key)] = each.note != SYMMETRY
        self.tests = max(sum(self._headlines.values()) + others, 1)

    def margin(self, error: float, games: int) -> float:
        """The half-width of an interval that holds along with those of all the other headlines."""
        return margin_of(error, games, self.tests)

    def detected(self, effect: Effect) -> bool:
        """It must also pass within its own lineup and metric, so that effects.csv bears it out."""
        return (
            effect.games >= FEWEST_GAMES
            and effect.note != SYMMETRY
            and effect.p_adjusted < ALPHA
            and abs(effect.difference) > self.margin(effect.error, effect.games)
        )

    def interval(self, effect: Effect) -> tuple[float, float]:
        """Wide enough for both of the allowances that `detected` makes."""
        margin = self.margin(effect.error, effect.games)
        return (
            min(effect.low_adjusted, effect.difference - margin),
            max(effect.high_adjusted, effect.difference + margin),
        )

    def judge(self, effects: Sequence[Effect]) -> Change:
        if uncounted := [each.key for each in effects if hash(each.key) not in self._headlines]:
            raise ValueError(f"not among the report's headlines: {uncounted.pop()}")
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
        needed: float = FIRST_TRY
        # A party's row rests only on the games in which someone backs it.
        length = self.analysis.effect(first.lineup, first.variant, "minutes")
        played = max(each.games for each in (*effects, length or first))
        if games >= FEWEST_GAMES and all(map(math.isfinite, ends)):
            if max(ends) < 1e-9:
                return Change(Outcome.IDENTICAL, first)
            if max(ends) <= telling:
                return Change(Outcome.RULED_OUT, first, bound=max(ends))
            needed = played * (max(high - low for low, high in intervals) / telling) ** 2
        needed = max(needed, 2 * played)
        return Change(Outcome.TOO_FEW, first, games=games, games_needed=round_games(needed))


def round_games(games: float) -> int:
    """Up to two digits, for a command that a person will read."""
    step = 10 ** max(int(math.log10(games)) - 1, 0)
    return math.ceil(games / step) * step
