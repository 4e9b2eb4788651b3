"""Judging the versions of one analysis, on every topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from experiments.plan.details import Practice
from experiments.plan.model import Cell, Design
from experiments.plan.panels import PANEL
from experiments.plan.seeds import Deals, other_seed
from experiments.stats.analysis import Analysis
from experiments.storage.folder import Folder
from experiments.verdict.checks import Check, Status
from experiments.verdict.companions import LineupGames, of_versions
from experiments.verdict.thresholds import FIGURES, Thresholds
from experiments.verdict.topic import Case, Judgement, Topic
from experiments.verdict.topics import TOPICS, skill
from experiments.verdict.trust import Trust
from experiments.verdict.twins import Twins
from sim.rules import Rules, Seconds

METRICS = list(dict.fromkeys(metric for topic in TOPICS for metric in topic.metrics))
# The figures whose games are played after each stage of practice.
_AFTER_A_STAGE = [key for key, figure in FIGURES.items() if figure not in skill.TOPIC.figures]


@dataclass(frozen=True)
class Judged:
    """One version."""

    case: Case
    on: Sequence[Topic] = TOPICS

    @cached_property
    def topics(self) -> dict[str, Judgement]:
        return {topic.name: Judgement(topic, self.case) for topic in self.on}

    @cached_property
    def figures(self) -> dict[str, Check]:
        return {key: c for each in self.topics.values() for key, c in each.figures.items()}

    def topic_of(self, key: str) -> Judgement:
        """The one that has this figure."""
        return next(each for each in self.topics.values() if key in each.figures)

    def as_played_by(self, other: "Judged") -> "Judged":
        """This version without its newer networks, if the other version was led by older ones.

        The two can then be compared as the same networks played them.
        """
        case, theirs = self.case, other.case.panel
        if case.analysis is not other.case.analysis or case.panel == theirs or not theirs:
            return self
        newer = [each for each in case.panel if each in case.trust.practices]
        lineups = [
            each
            for each in case.lineups
            if case.analysis.design.lineups[each][0]["label"] not in newer
        ]
        return Judged(replace(case, lineups=lineups), self.on) if newer else self

    def having(self, status: Status) -> list[Judgement]:
        return [each for each in self.topics.values() if each.status == status]


def after_a_stage(
    like: Design, versions: Mapping[str, Rules], lineups: list[LineupGames]
) -> Design:
    """The games that show what a stage of practice has made of some networks."""
    deals = replace(like, seed=other_seed(like.seed, Deals.PRACTICE))
    return of_versions(deals, versions, lineups, _AFTER_A_STAGE)


def before_last_stage(design: Design, practices: Sequence[Practice]) -> Design | None:
    """The games that followed the stage before the last, for networks that practised alike.

    It is None if they had no such stage, or if the design has none of their versions.
    """
    variants, measured = design.outline.variants, practices[0].measured
    versions = {name: variants[name] for name in measured if name in variants}
    networks = [each.earlier for each in practices if each.earlier]
    if not versions or len(networks) < len(practices):
        return None
    labels = [each["label"] for each in networks]
    like = design.with_details(panels={PANEL: labels} if labels[1:] else {})
    return after_a_stage(
        like, versions, [LineupGames([n], min(measured.values())) for n in networks]
    )


class Judge:
    """The analysis must have `METRICS`. By default it listens to all its lineups."""

    def __init__(
        self, analysis: Analysis, thresholds: Mapping[str, float], lineups: Sequence[str] = ()
    ) -> None:
        self._analysis, self._twins = analysis, Twins(analysis.outline)
        self._thresholds = dict(Thresholds(**thresholds))
        self._lineups = lineups or analysis.lineups
        self.trust = Trust(analysis)
        self._judged: dict[str, Judged] = {}
        self._stages: dict[tuple[str, ...], Judge | None] = {}
        self._other_cases: dict[object, dict[str, Case]] = {}

    @classmethod
    def of(cls, folder: Folder, seconds: Seconds, thresholds: Mapping[str, float]) -> "Judge":
        """A judge of a folder that is seen through `of_versions`. Its first lineup leads."""
        analysis = Analysis.of(folder, seconds, [*METRICS, "truncated"])
        return cls(analysis, thresholds, list(folder.design.lineups))

    def __call__(self, variant: str) -> Judged:
        if variant not in self._judged:
            shared = self._thresholds, self._lineups, self.trust, self._earlier, self._others
            self._judged[variant] = Judged(Case(self._analysis, self._twins, variant, *shared))
        return self._judged[variant]

    def _beside(self, design: Design) -> "Judge":
        analysis = self._analysis
        return Judge.of(analysis.folder.through(design), analysis.seconds, self._thresholds)

    def _earlier(self, lineups: Sequence[str], variant: str) -> Case | None:
        practices = [self.trust.practices[each] for each in lineups if each in self.trust.practices]
        if not practices or variant not in practices[0].measured:
            return None
        if (key := tuple(lineups)) not in self._stages:
            design = before_last_stage(self._analysis.design, practices)
            self._stages[key] = self._beside(design) if design else None
        judge = self._stages[key]
        return judge(variant).case if judge else None

    def _others(self, lineups: Sequence[str], versions: Mapping[str, Rules]) -> dict[str, Case]:
        if (key := (*lineups, *versions.items())) not in self._other_cases:
            self._other_cases[key] = self._judge_others(lineups, versions)
        return self._other_cases[key]

    def _judge_others(
        self, lineups: Sequence[str], versions: Mapping[str, Rules]
    ) -> dict[str, Case]:
        design = self._analysis.design
        lineup_games = [LineupGames(design.lineups[each], 1) for each in lineups]
        alone = self._analysis.folder.through(of_versions(design, versions, lineup_games[:1], ()))
        played = {v: rules for v, rules in versions.items() if alone.coverage(Cell(v, lineups[0]))}
        if not played:
            return {}
        judge = self._beside(of_versions(design, played, lineup_games))
        return {name: judge(name).case for name in played}
