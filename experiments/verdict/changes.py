"""Whether a difference is clear, when many were looked at.

`looks` is how many differences a page could have spoken of. They share one 5% chance of a false
claim, by Bonferroni's rule.
"""

import functools
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace

from experiments.stats.effects import Comparison, tabulate
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.stats.gaps import Rate, gap_difference
from experiments.stats.rows import SYMMETRY, Effect
from experiments.stats.scan import Arm
from experiments.verdict.checks import Check
from experiments.verdict.figures import Unit
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure, Role, least_difference
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topic import Case, worst_off
from experiments.words.names import agent_name
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules, Seconds


def is_clear(effect: Effect, looks: int) -> bool:
    if effect.games < FEWEST_GAMES or effect.note == SYMMETRY:
        return False
    return abs(effect.difference) > margin_of(effect.error, effect.games, looks)


def effect_said(say: Words, what: str, effect: Effect | None, looks: int) -> str:
    """Of a rate. Nothing if those games were not played."""
    if effect is None:
        return ""
    a, b = say.percent(effect.reference_value), say.percent(effect.value)
    if not is_clear(effect, looks):
        return say("{what} shows no clear change ({a}, then {b}).", what=what, a=a, b=b)
    a, b = say.percents(effect.reference_value, effect.value)
    if effect.difference > 0:
        return say("{what} rises from {a} to {b}.", what=what, a=a, b=b)
    return say("{what} falls from {a} to {b}.", what=what, a=a, b=b)


@dataclass(frozen=True)
class Change:
    """One figure, of one subject, in two versions."""

    before: Check
    after: Check
    hollow: str = ""  # why a gain in it is only on paper, if it is
    stand_in: str = ""  # the lineup that it is measured in, if not the one that leads

    @property
    def difference(self) -> float:
        return self.after.lead.estimate - self.before.lead.estimate

    @property
    def is_better(self) -> bool:
        return (self.difference > 0) == self.after.figure.at_least

    @property
    def _matters(self) -> bool:
        """Between its two limits, the worth of a lead is only a matter of taste."""
        is_fine = self.before.is_within_limit and self.after.is_within_limit
        return not (self.after.figure.is_a_taste and is_fine)

    @property
    def is_a_gain(self) -> bool:
        return self.is_better and self._matters and not self.hollow

    @property
    def is_a_price(self) -> bool:
        return not self.is_better and self._matters

    @property
    def size(self) -> float:
        """On a scale that all figures share."""
        return abs(self.difference) / self.after.figure.step

    @property
    def pairs(self) -> list[tuple[Measure, Measure]]:
        """The figure before and after: in the leading lineup, then in each second opinion."""
        others = (each for each in self.before.measures[1:] if each.role == Role.ALONE)
        olds = {each.lineup: each for each in others if each.heard}
        news = [each for each in self.after.measures[1:] if each.heard and each.lineup in olds]
        return [(self.before.lead, self.after.lead), *((olds[new.lineup], new) for new in news)]

    def _ends(self, say: Words, short: bool = False) -> tuple[str, str]:
        """The figure before and after, with a decimal if they would look equal without one."""
        unit, checks = self.after.figure.unit, (self.before, self.after)
        a, b = (each.figure.number(say, each.lead.estimate, each.threshold) for each in checks)
        if a == b:
            a, b = (say.number(unit.scale * each.lead.estimate, 1) for each in checks)
        return unit.written(say, a) if unit == Unit.PERCENT else a, unit.written(say, b, short)

    def _with_its_bots(self, say: Words, change: str) -> str:
        if not self.stand_in:
            return change
        return say(
            "{change} with {lineup} bots", change=change, lineup=agent_name(say, self.stand_in)
        )

    def said(self, say: Words) -> str:
        """As in "the rate of comebacks rises from 19% to 27%"."""
        rises = later("{figure} rises from {a} to {b}")
        falls = later("{figure} falls from {a} to {b}")
        (a, b), figure = self._ends(say), self.after.name(say)
        change = say(rises if self.difference > 0 else falls, figure=figure, a=a, b=b)
        return self._with_its_bots(say, change)

    def brings(self, say: Words) -> str:
        """As in "more comebacks"."""
        check = self.after
        who = (
            check.figure.who(say, Rules(), check.subject)
            if check.figure.who and check.subject
            else ""
        )
        phrase = check.figure.better if self.is_better else check.figure.worse
        return say(phrase, who=who, figure=check.name(say))

    def gist(self, say: Words) -> str:
        """As in "more comebacks (from 19% to 27%)"."""
        a, b = self._ends(say, short=True)
        change = say("{change} (from {a} to {b})", change=self.brings(say), a=a, b=b)
        return self._with_its_bots(say, change)


def _weights(case: Case, measure: Measure) -> list[str]:
    """The hashes of the networks that played a measure's games."""
    return list(filter(None, case.analysis.design.weights(measure.lineup)))


def _by_the_same_networks(before: Case, after: Case, change: Change) -> Change | None:
    """Equally strong networks pick up different habits, which can pass for a change of rule.

    So where different networks lead two versions, only a lineup that played both compares them.
    """
    old, new = _weights(before, change.before.lead), _weights(after, change.after.lead)
    if old == new:
        return change
    olds = {(each.lineup, *_weights(before, each)): each for each in change.before.voices}
    for each in change.after.voices:
        if same := olds.get((each.lineup, *_weights(after, each))):
            was = replace(change.before, measures=(same,))
            now = replace(change.after, measures=(each,))
            return replace(change, before=was, after=now, stand_in=each.lineup)
    return None if old and new else change


def _as_measured(before: Judged, after: Judged, key: str) -> Change | None:
    """A figure in two versions, whoever played them. None if either lacks it.

    Where it has several subjects, both sides are of one: the subject that is now the worst off, if
    it is worse off than any was or has just failed its limit, and otherwise the one that was.
    """
    if key not in before.figures or key not in after.figures:
        return None
    was, now = before.topic_of(key), after.topic_of(key)
    olds, news = was.measured(key), now.measured(key)
    if not (shared := [subject for subject in news if subject in olds]):
        return None
    old, new = (worst_off(side[subject] for subject in shared) for side in (olds, news))
    has_failed = olds[new.subject].is_within_limit and not new.is_within_limit
    subject = new.subject if has_failed or worst_off([old, new]) is new else old.subject
    return Change(olds[subject], news[subject], now.topic.hollow(was, now, new.figure))


def side_by_side(before: Judged, after: Judged, key: str) -> Change | None:
    """A figure in two versions as the same networks played them, whether or not it differs."""
    change = _as_measured(before.as_played_by(after), after, key)
    return change and _by_the_same_networks(before.case, after.case, change)


@functools.lru_cache(maxsize=32)
def _paired_effects(
    old: Arm, new: Arm, seconds: Seconds, _games: Hashable
) -> dict[str, list[Effect]]:
    """Every figure that is a metric's own level is compared at once, which reads the games once."""
    metrics = [figure.metric for figure in FIGURES.values() if figure.metric]
    effects = tabulate([], [Comparison("", "", new, ((1, old),))], seconds, metrics)[1]
    return effects.by_metric(new.lineup, "")


def _paired_effect(old: Case, new: Case, lineups: tuple[str, str], metric: str) -> Effect | None:
    """The difference in a metric's own level, game by game if the two share their deals."""
    stored = new.analysis.effect(lineups[1], new.variant, metric, reference=old.variant)
    if stored and old.analysis is new.analysis and lineups[0] == lineups[1]:
        return stored
    reference = Arm(old.analysis.folder, old.variant, lineups[0])
    arm = Arm(new.analysis.folder, new.variant, lineups[1])
    games = tuple(reference.coverage), tuple(arm.coverage)  # a folder may gain more
    effects = _paired_effects(reference, arm, new.analysis.seconds, games)
    return next(iter(effects.get(metric, ())), None)


def _rates(case: Case, gap: Measure) -> list[Rate]:
    folder, rows = case.analysis.folder, gap.rates.values()
    return [Rate(Arm(folder, row.variant, row.lineup), row.metric, row.subject) for row in rows]


def interval(
    before: Judged, after: Judged, change: Change, looks: int, pair: int = 0
) -> tuple[float, float]:
    """What chance leaves open of a figure's difference, at one of `change.pairs`.

    Levels and gaps are compared game by game where the two versions share their deals.
    """
    figure, (old, new) = change.after.figure, change.pairs[pair]
    if figure.metric:
        effect = _paired_effect(before.case, after.case, (old.lineup, new.lineup), figure.metric)
        if effect is None or effect.games < FEWEST_GAMES:
            return -math.inf, math.inf
        margin = margin_of(effect.error, effect.games, looks)
        return effect.difference - margin, effect.difference + margin
    is_pairable = figure.is_gap and not (old.exact or new.exact)
    rates = (_rates(before.case, old), _rates(after.case, new)) if is_pairable else None
    paired = rates and gap_difference(*rates, looks)
    return paired or (least_difference(new, old, looks), -least_difference(old, new, looks))


def is_found(before: Judged, after: Judged, change: Change, looks: int, pair: int = 0) -> bool:
    """Whether one of `change.pairs` clearly moves the way that the leading one does."""
    low, high = interval(before, after, change, looks, pair)
    return low > 0 if change.difference > 0 else high < 0


def is_borne_out(before: Judged, after: Judged, change: Change) -> bool:
    """Whether a second lineup finds the change too, if there is any."""
    others = range(1, len(change.pairs))
    return not others or any(is_found(before, after, change, 1, pair) for pair in others)


def _is_noticeable(before: Judged, after: Judged, change: Change | None, looks: int) -> bool:
    return change is not None and change.size >= 1 and is_found(before, after, change, looks)


def differs(before: Judged, after: Judged, key: str, looks: int) -> bool:
    """Whether a figure clearly differs, whichever networks played the two versions."""
    return _is_noticeable(before, after, _as_measured(before, after, key), looks)


def change_of(before: Judged, after: Judged, key: str, looks: int) -> Change | None:
    """A figure's change, if it is clear and large enough for players to notice."""
    change = side_by_side(before, after, key)
    return change if _is_noticeable(before, after, change, looks) else None


def changes(before: Judged, after: Judged, looks: int) -> dict[str, Change]:
    """Every clear change, hollow or not, by figure. The largest comes first."""
    found = filter(None, (change_of(before, after, key, looks) for key in after.figures))
    return {each.after.figure.key: each for each in sorted(found, key=lambda each: -each.size)}
