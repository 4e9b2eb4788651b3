"""What a topic of the verdict is, and what it is given to judge."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from experiments.plan.lineups import GREEDY, is_mixed, leading_lineups, listened_to
from experiments.plan.other_games import Changes, other_games
from experiments.stats.analysis import Analysis
from experiments.verdict.checks import Check, Doubt, Status
from experiments.verdict.figures import Figure
from experiments.verdict.measures import Measure, Role
from experiments.verdict.needs import Needs
from experiments.verdict.trust import Trust
from experiments.verdict.twins import Twins, with_only
from experiments.words.say import Words
from sim.rules import Rules


@dataclass(frozen=True)
class Case:
    """One version of the rules, and the games that speak for it."""

    analysis: Analysis
    twins: Twins
    variant: str
    thresholds: Mapping[str, float]
    lineups: Sequence[str]  # those that may be listened to, the main lineup first
    trust: Trust
    # The same version in some lineups, before their last stage of practice.
    earlier: Callable[[Sequence[str], str], "Case | None"]
    # Those of some other versions that the first of some lineups has played, on the same deals.
    find: Callable[[Sequence[str], Mapping[str, Rules]], Mapping[str, "Case"]]

    @property
    def rules(self) -> Rules:
        return self.analysis.outline.rules(self.variant)

    @cached_property
    def listened_to(self) -> list[str]:
        played = self.analysis.played
        lineups = [each for each in self.lineups if any(played(each, [self.variant]))]
        able = listened_to(self.analysis.design, lineups)
        return [each for each in able if not self.trust.is_outdated(each, able[0])]

    @cached_property
    def panel(self) -> list[str]:
        """The lineups that lead: the networks of a panel, or else one lineup."""
        return leading_lineups(self.analysis.design, self.listened_to)

    @property
    def lead(self) -> str:
        """The label under which the leading figures are found."""
        return self.analysis.design.pooled(self.panel[0]) if self.panel[1:] else self.panel[0]

    @property
    def opinions(self) -> list[str]:
        """The lineups that give second opinions."""
        return [each for each in self.listened_to if each not in self.panel]

    def is_heard(self, lineup: str) -> bool:
        return not self.trust.doubt(lineup, self.variant)

    @property
    def heard(self) -> list[str]:
        """The leading lineups, and the second opinions that no check has put in doubt."""
        return [*self.panel, *filter(self.is_heard, self.opinions)]

    @cached_property
    def distrust(self) -> Doubt | None:
        """A panel is trusted only if each of its networks is."""
        doubts = (self.trust.doubt(lineup, self.variant) for lineup in self.panel)
        return next(filter(None, doubts), None)

    @property
    def triers(self) -> list[str]:
        """The lineups that play other versions for its sake: those that lead, and `greedy`.

        A lineup that has not practised a change may seem to be cured by it only because it plays it
        badly. A script is a second opinion that costs next to nothing.
        """
        if not self.listened_to or is_mixed(self.analysis.design, self.listened_to[0]):
            return []
        return [*self.panel, *(each for each in self.opinions if each == GREEDY)]

    def others(self, versions: Mapping[str, Rules]) -> Mapping[str, "Case"]:
        """Those of these versions that its main lineup has played, under the same names."""
        return self.find(self.triers, versions) if self.triers and versions else {}

    @property
    def other_games(self) -> Mapping[str, "Case"]:
        """The same options in the other base games that were played, by label."""
        return self.others(other_games(self.rules, self.analysis.outline.details.stated))

    def with_only(self, option: str) -> "Case | None":
        """The same version, with one of its two options."""
        if twin := self.twins.with_only(self.variant, option):
            return replace(self, variant=twin)
        return self.others({option: with_only(self.rules, option)}).get(option)

    def check(
        self,
        figure: Figure,
        measure: Callable[[str], Measure | None],
        arms: Iterable[str] = (),
        subject: str = "",
    ) -> Check:
        """`measure` gives the figure in one lineup, or a panel's mean, if that has it."""
        roles = dict.fromkeys(self.listened_to, Role.ALONE)
        if self.panel[1:]:
            roles = {self.lead: Role.PANEL} | roles | dict.fromkeys(self.panel, Role.NETWORK)
        found = tuple(
            replace(each, role=role, heard=lineup not in self.opinions or self.is_heard(lineup))
            for lineup, role in roles.items()
            if (each := measure(lineup))
        )
        threshold = self.thresholds.get(figure.key)
        return Check(figure, threshold, tuple(arms) or (self.variant,), found, subject)


def _no_notes(say: Words, judgement: "Judgement") -> list[str]:
    return []


def _never_hollow(before: "Judgement", after: "Judgement", figure: Figure) -> str:
    return ""


@dataclass(frozen=True)
class Topic:
    name: str  # in verdict.json and versions.csv
    title: str
    question: str
    figures: tuple[Figure, ...]
    metrics: tuple[str, ...]  # that its checks read
    checks: Callable[[Case], list[Check]]
    sentence: Callable[[Words, "Judgement"], str]
    notes: Callable[[Words, "Judgement"], list[str]] = _no_notes
    needs: Callable[[Needs, str], None] | None = None  # adds any games that a version lacks
    # Figures that test the lineups and not the game. They have a limit, but no place in the grid.
    laws: tuple[Figure, ...] = ()
    cures: Callable[["Judgement"], Iterable[Changes]] = lambda _: ()  # single changes worth trying
    option: str = ""  # if it is about one of them
    # Why a figure's gain from one version to another would be only on paper, if it would be.
    hollow: Callable[["Judgement", "Judgement", Figure], str] = _never_hollow
    # Other rules that it reads through `Case.others`. Only the version with the verdict gets them.
    other_rules: Callable[[Rules], Mapping[str, Rules]] = lambda _: {}


def worst_off(checks: Iterable[Check]) -> Check:
    """Of one figure's subjects, whatever their statuses, as the rarest of the effects."""
    return max(checks, key=lambda check: check.figure.excess(check.lead.estimate, 0))


def most_pressing(checks: Iterable[Check]) -> Check | None:
    """Of those with the worst status, the first. Of one figure's subjects, the worst off."""

    def urgency(check: Check) -> tuple[int, bool, float]:
        excess = check.excess(check.lead.value) if check.subject and check.measures else 0
        return list(Status).index(check.status), bool(check.subject), -excess

    return min(checks, key=urgency, default=None)


@dataclass(frozen=True)
class Judgement:
    """What one topic makes of one version."""

    topic: Topic
    case: Case

    @cached_property
    def checks(self) -> list[Check]:
        case = self.case
        if not case.listened_to:
            return []
        stage = case.earlier(case.panel, case.variant)
        before = Judgement(self.topic, stage).checks if stage else []
        earlier = {(each.figure, each.subject): each.lead for each in before if each.measures}
        return [
            replace(
                each,
                distrust=case.distrust or each.distrust,
                earlier=earlier.get((each.figure, each.subject)),
            )
            for each in self.topic.checks(case)
        ]

    @cached_property
    def deciding(self) -> Check | None:
        """None if the rules leave nothing to judge."""
        return most_pressing(each for each in self.checks if each.threshold is not None)

    @cached_property
    def status(self) -> Status:
        if not self.case.listened_to:
            return Status.UNCLEAR
        return self.deciding.status if self.deciding else Status.OK

    def measured(self, key: str) -> dict[str, Check]:
        """The checks of one figure that have games, by subject."""
        return {c.subject: c for c in self.checks if c.figure.key == key and c.measures}

    @cached_property
    def figures(self) -> dict[str, Check]:
        """One check for each figure that was measured, the deciding one first.

        Of a figure's subjects, it is the one that decides or is a problem, or else the worst off.
        """
        found: dict[str, Check] = {}
        for key in dict.fromkeys(c.figure.key for c in (self.deciding, *self.checks) if c):
            alike = self.measured(key).values()
            if pressing := most_pressing(alike):
                matters = pressing is self.deciding or pressing.status == Status.PROBLEM
                found[key] = pressing if matters and self.status != Status.OK else worst_off(alike)
        return found

    @cached_property
    def without(self) -> Check | None:
        """The deciding figure, in the same game without its options."""
        if not (base := self.case.twins.base(self.case.variant)):
            return None
        return self.elsewhere(replace(self.case, variant=base))

    def elsewhere(self, case: Case | None) -> Check | None:
        """The deciding figure, of the same subject, in another version."""
        if not (case and self.deciding):
            return None
        others = Judgement(self.topic, case).measured(self.deciding.figure.key)
        return others.get(self.deciding.subject)


def topics_named(say: Words, judgements: Iterable[Judgement]) -> str:
    return say.all_of(say("“{name}”", name=say(each.topic.title)) for each in judgements)
