"""Whether a difference is clear, when many were looked at.

`looks` is how many differences a page could have spoken of. They share one 5% chance of a false
claim, by Bonferroni's rule.
"""

from dataclasses import dataclass

from experiments.stats.effects import Comparison, tabulate
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.stats.rows import SYMMETRY, Effect
from experiments.stats.scan import Arm
from experiments.verdict.checks import Check
from experiments.verdict.figures import Unit
from experiments.verdict.judge import Judged
from experiments.verdict.measures import is_above
from experiments.words.say import Words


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
    if a == b:
        a, b = say.percent(effect.reference_value, 1), say.percent(effect.value, 1)
    if effect.difference > 0:
        return say("{what} rises from {a} to {b}.", what=what, a=a, b=b)
    return say("{what} falls from {a} to {b}.", what=what, a=a, b=b)


@dataclass(frozen=True)
class Change:
    """A figure that is clearly, and noticeably, better or worse than in another version."""

    before: Check
    after: Check

    @property
    def difference(self) -> float:
        return self.after.lead.estimate - self.before.lead.estimate

    @property
    def is_better(self) -> bool:
        return (self.difference > 0) == self.after.figure.at_least

    @property
    def size(self) -> float:
        """On a scale that all figures share."""
        return abs(self.difference) / self.after.figure.step

    @property
    def is_borne_out(self) -> bool:
        """Whether it crosses the limit, or another table of both, if any, finds it too."""
        before, after = self.before, self.after
        olds = {each.lineup: each for each in before.measures[1:] if each.heard}
        news = [each for each in after.measures[1:] if each.heard and each.lineup in olds]
        if not news or before.passes(before.lead) != after.passes(after.lead):
            return True
        if self.difference > 0:
            return any(is_above(new, olds[new.lineup], 1) for new in news)
        return any(is_above(olds[new.lineup], new, 1) for new in news)

    def said(self, say: Words) -> str:
        figure, unit = say(self.after.figure.name), self.after.figure.unit
        checks = self.before, self.after
        a, b = (each.figure.number(say, each.lead.estimate, each.threshold) for each in checks)
        if a == b:
            a, b = (say.number(unit.scale * each.lead.estimate, 1) for each in checks)
        before, after = unit.written(say, a) if unit == Unit.PERCENT else a, unit.written(say, b)
        if self.difference > 0:
            return say("{figure} rises from {a} to {b}", figure=figure, a=before, b=after)
        return say("{figure} falls from {a} to {b}", figure=figure, a=before, b=after)


def _paired(before: Judged, after: Judged, key: str) -> Effect | None:
    """The difference game by game, if the two share their deals."""
    old, new, metric = before.case, after.case, after.figures[key].figure.metric
    tables = before.figures[key].lead.lineup, after.figures[key].lead.lineup
    stored = new.analysis.effect(tables[1], new.variant, metric, reference=old.variant)
    if stored and old.analysis is new.analysis and tables[0] == tables[1]:
        return stored
    reference = Arm(old.analysis.folder, old.variant, tables[0])
    arm = Arm(new.analysis.folder, new.variant, tables[1])
    comparison = Comparison("", "", arm, ((1, reference),))
    effects = tabulate([], [comparison], new.analysis.seconds, [metric])[1]
    return next(iter(effects.by_metric(tables[1], "").get(metric, ())), None)


def _furthest(judged: Judged, key: str) -> Check:
    """Of a figure's subjects, whatever their statuses: the rarest effect may be no problem."""
    checks = (check for topic in judged.topics.values() for check in topic.checks)
    alike = [each for each in checks if each.figure.key == key and each.measures]
    return max(alike, key=lambda each: each.excess(each.lead.value))


def _practised_apart(before: Judged, after: Judged, key: str) -> bool:
    """Equally strong networks pick up different habits, which can pass for a change of rule."""

    def weights(judged: Judged) -> set[str | None]:
        agents = judged.case.analysis.design.lineups[judged.figures[key].lead.lineup]
        return {agent.get("weights") for agent in agents}

    has_practised = bool(before.case.trust.practices or after.case.trust.practices)
    return has_practised and weights(before) != weights(after)


def change_of(before: Judged, after: Judged, key: str, looks: int) -> Change | None:
    if key not in before.figures or key not in after.figures:
        return None
    change = Change(_furthest(before, key), _furthest(after, key))
    if change.size < 1 or (_practised_apart(before, after, key) and not change.is_borne_out):
        return None
    if change.after.figure.metric:
        effect = _paired(before, after, key)
        return change if effect and is_clear(effect, looks) else None
    low, high = sorted((change.before.lead, change.after.lead), key=lambda each: each.estimate)
    return change if is_above(high, low, looks) else None


def changes(before: Judged, after: Judged, looks: int) -> dict[str, Change]:
    """By figure, the largest first."""
    found = filter(None, (change_of(before, after, key, looks) for key in after.figures))
    return {each.after.figure.key: each for each in sorted(found, key=lambda each: -each.size)}
