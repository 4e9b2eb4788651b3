"""Whether a variant is ok on each topic, a problem, or not yet known to be either."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from experiments.analysis import measures
from experiments.analysis.analysis import NOVICE, RANDOM, Analysis, competent_agents
from experiments.analysis.claims import FIRST_TRY, round_games
from experiments.analysis.measures import Measure
from experiments.analysis.panel import (
    Calibre,
    differ_only_in_options,
    effect_groups,
    panel,
    reference_of,
)
from experiments.analysis.thresholds import Thresholds
from experiments.design.model import options_on
from sim.limits import MAX_GAME

AT_LEAST = ("effect_use", "skill_edge")  # every other threshold is an "at most"
GAPS = ("seat_gap", "party_gap", "effect_gap")


class Topic(StrEnum):
    LENGTH = "length"
    SEATS = "seats"
    PARTIES = "parties"
    EFFECTS = "effects"
    TIES = "ties"
    SKILL = "skill"


class Status(StrEnum):
    OK = "ok"
    PROBLEM = "problem"
    UNCLEAR = "unclear"


class Doubt(StrEnum):
    TOO_FEW = "too_few"
    DISAGREE = "disagree"
    NOT_PLAYED = "not_played"


def status_of(measure: Measure, name: str, threshold: float) -> Status:
    """One table's own word. It takes the whole interval to be on one side."""
    if measure.exact:
        return Status.OK
    sign = -1 if name in AT_LEAST else 1
    best, worst = sorted(sign * (end - threshold) for end in (measure.low, measure.high))
    if not measure.trusted or best <= 0 < worst:
        return Status.UNCLEAR
    return Status.PROBLEM if best > 0 else Status.OK


def _favours_another(first: Measure, other: Measure) -> bool:
    return other.rates[other.best].low > other.rates[first.best].high


@dataclass(frozen=True)
class Check:
    """One figure against its threshold, at each table that has it, the leading one first."""

    name: str  # of the threshold
    threshold: float
    arms: tuple[str, ...]  # whose games it rests on
    measures: tuple[Measure, ...]
    subject: str = ""  # for `effect_use`, the effect

    @property
    def lead(self) -> Measure:
        return self.measures[0]

    def says(self, measure: Measure) -> Status:
        return status_of(measure, self.name, self.threshold)

    @property
    def dispute(self) -> tuple[Measure, Measure] | None:
        """A table that decides, and one that contradicts it. One that is merely small does not."""
        decided = [each for each in self.measures if self.says(each) != Status.UNCLEAR]
        pairs = ((a, b) for a in decided[:1] for b in self.measures if self._contradicts(a, b))
        return next(pairs, None)

    def _contradicts(self, first: Measure, other: Measure) -> bool:
        if other is first or not other.trusted:
            return False
        if self.says(other) == Status.UNCLEAR:
            apart = other.high < first.low or first.high < other.low
            return apart and (other.value > self.threshold) != (first.value > self.threshold)
        if self.name == "effect_gap" and self.says(first) == self.says(other) == Status.PROBLEM:
            # Nobody can weaken the strongest effect until the tables agree on which it is.
            return _favours_another(first, other)
        return self.says(other) != self.says(first)

    @property
    def dissenter(self) -> Measure | None:
        """A table that finds the same problem, but clearly favours another seat or party."""
        agreeing = (each for each in self.measures if self.says(each) == Status.PROBLEM)
        if self.name in ("seat_gap", "party_gap") and self.status == Status.PROBLEM:
            return next((each for each in agreeing if _favours_another(self.lead, each)), None)
        return None

    @property
    def doubt(self) -> Doubt | None:
        if not self.measures:
            return Doubt.NOT_PLAYED
        if self.dispute:
            return Doubt.DISAGREE
        return Doubt.TOO_FEW if self.says(self.lead) == Status.UNCLEAR else None

    @property
    def status(self) -> Status:
        return Status.UNCLEAR if self.doubt else self.says(self.lead)

    @property
    def telling(self) -> list[Measure]:
        """The lead, and the others but for those whose figure may be all noise."""
        return [self.lead] + [
            each
            for each in self.measures[1:]
            if each.trusted
            and (self.name not in GAPS or each.low > 0 or self.says(each) != Status.UNCLEAR)
        ]

    @property
    def games_needed(self) -> int:
        """At the leading table, to settle it about four times in five if its figure stands."""
        lead = self.lead
        if not lead.trusted or lead.high - lead.low >= 1 > self.threshold:
            return round_games(max(FIRST_TRY, 2 * lead.games))
        width = max(lead.high - lead.value, lead.value - lead.low)
        distance = max(abs(lead.value - self.threshold), width / 3)
        if self.name in GAPS and lead.low == 0:  # the gap that was measured may be all noise
            distance = max(self.threshold / 2, 0.005)
        return min(round_games(lead.games * max(2 * (width / distance) ** 2, 2)), MAX_GAME)


@dataclass(frozen=True)
class Judgement:
    topic: Topic
    checks: tuple[Check, ...]  # none if the rules leave nothing to judge
    without: Check | None = None  # the same figure without the options

    @property
    def deciding(self) -> Check | None:
        """The check that gives the topic its status. Of several on use, the rarest effect's."""

        def urgency(check: Check) -> tuple[int, float]:
            order = (Status.PROBLEM, Status.UNCLEAR, Status.OK).index(check.status)
            return order, check.lead.value if check.subject and check.measures else -1

        return min(self.checks, key=urgency, default=None)

    @property
    def status(self) -> Status:
        return self.deciding.status if self.deciding else Status.OK


@dataclass(frozen=True)
class Judged:
    variant: str
    reference: str | None  # the variant without options, if one was played
    tables: list[str]  # the leading one first
    calibre: Calibre
    thresholds: Thresholds
    topics: dict[Topic, Judgement]


def judge(
    analysis: Analysis,
    variant: str,
    thresholds: Thresholds,
    lineups: Sequence[str] | None = None,
) -> Judged:
    """`lineups` are those to listen to, the leading one first: by default all, led by the main.

    The analysis must have the metrics of `measures.NEEDED`.
    """
    outline, rules = analysis.outline, analysis.outline.rules(variant)
    tables, calibre = panel(analysis, variant, lineups)
    reference = reference_of(outline, variant)
    plain = reference and differ_only_in_options(rules, outline.rules(reference))

    def check(name: str, arms: Iterable[str], measure: Callable[[str], Measure | None]) -> Check:
        found = tuple(filter(None, map(measure, tables)))
        return Check(name, getattr(thresholds, name), tuple(arms), found)

    def paired(
        topic: Topic, name: str, measure: Callable[..., Measure | None], metric: str
    ) -> Judgement:
        def under(arm: str) -> Check:
            return check(name, [arm], lambda table: measure(analysis, table, arm, metric))

        return Judgement(
            topic, (under(variant),), under(reference) if reference and plain else None
        )

    length, effects = [], []
    if reference:
        added = partial(measures.added_minutes, analysis, variant=variant, reference=reference)
        length.append(check("added_minutes", [reference, variant], added))
        # Real games measure the added time itself. Other agents at their pace are no evidence.
        if (fit := analysis.fit) and fit.separate and (real := added(fit.lineup)):
            length = [replace(length[0], measures=(real,))]
    elif options_on(rules):
        length.append(check("added_minutes", [variant], lambda _: None))
    if rules.holders and len(rules.super_joker_effects) > 1:
        groups = effect_groups(outline, variant)
        gap = partial(measures.effect_gap, analysis, groups=groups)
        if (strength := check("effect_gap", groups.values(), gap)).measures:
            effects.append(strength)
        for effect in rules.super_joker_effects:
            use = partial(measures.effect_use, analysis, variant=variant, effect=effect)
            effects.append(replace(check("effect_use", [variant], use), subject=effect))
    skill = _skill(analysis, variant, thresholds.skill_edge, lineups, tables)
    found = [
        Judgement(Topic.LENGTH, tuple(length)),
        paired(Topic.SEATS, "seat_gap", measures.win_gap, measures.SEAT),
        paired(Topic.PARTIES, "party_gap", measures.win_gap, measures.PARTY),
        Judgement(Topic.EFFECTS, tuple(effects)),
        paired(Topic.TIES, "shared_wins", measures.level, "shared_wins"),
        Judgement(Topic.SKILL, (skill,)),
    ]
    if reference and plain and skill.measures:
        before = measures.skill_edge(analysis, skill.lead.lineup, reference)
        without = replace(skill, arms=(reference,), measures=(before,) if before else ())
        found[-1] = replace(found[-1], without=without)
    topics = {each.topic: each for each in found}
    return Judged(variant, reference, tables, calibre, thresholds, topics)


def _skill(
    analysis: Analysis,
    variant: str,
    threshold: float,
    lineups: Sequence[str] | None,
    tables: Sequence[str],
) -> Check:
    """Any mixed table can show that skill pays. Only a competent agent that is alone among weak
    ones can show that it does not, since two agents may simply be as good as each other."""
    design, ranked = analysis.design, []
    for lineup in analysis.lineups if lineups is None else lineups:
        if not (edge := measures.skill_edge(analysis, lineup, variant)):
            continue
        able, seats = competent_agents(design, lineup), design.lineups[lineup]
        names = [agent["name"] for agent in seats]
        weak = sum(name in (NOVICE, RANDOM) for name in names)
        pays = status_of(edge, "skill_edge", threshold) == Status.OK
        alone = len(able) == 1 and weak == len(seats) - 1
        if pays or alone:
            rank = (RANDOM in names, not pays, not alone, able[:1] != list(tables[:1]), -edge.low)
            ranked.append((rank, edge))
    ranked.sort(key=lambda each: each[0])
    return Check("skill_edge", threshold, (variant,), tuple(edge for _, edge in ranked[:1]))
