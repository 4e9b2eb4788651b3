"""Judging the versions of one analysis, on every topic."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from experiments.stats.analysis import Analysis
from experiments.storage.companions import FURTHER, inner_folder
from experiments.verdict.checks import Check, Status
from experiments.verdict.thresholds import Thresholds
from experiments.verdict.topic import Case, Judgement
from experiments.verdict.topics import TOPICS
from experiments.verdict.trust import Trust
from experiments.verdict.twins import Twins

METRICS = list(dict.fromkeys(metric for topic in TOPICS for metric in topic.metrics))


@dataclass(frozen=True)
class Judged:
    """One version."""

    case: Case

    @cached_property
    def topics(self) -> dict[str, Judgement]:
        return {topic.name: Judgement(topic, self.case) for topic in TOPICS}

    @cached_property
    def figures(self) -> dict[str, Check]:
        return {key: c for each in self.topics.values() for key, c in each.figures.items()}

    def topic_of(self, key: str) -> Judgement:
        """The one that has this figure."""
        return next(each for each in self.topics.values() if key in each.figures)

    def having(self, status: Status) -> list[Judgement]:
        return [each for each in self.topics.values() if each.status == status]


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
        self._stages: dict[str, Judge | None] = {}

    def __call__(self, variant: str) -> Judged:
        if variant not in self._judged:
            shared = self._thresholds, self._lineups, self.trust, self._earlier, self._further
            self._judged[variant] = Judged(Case(self._analysis, self._twins, variant, *shared))
        return self._judged[variant]

    def _earlier(self, table: str, variant: str) -> Case | None:
        if table not in self._stages:
            practice, seconds = self.trust.practices.get(table), self._analysis.seconds
            self._stages[table] = None
            if practice and (folder := inner_folder(self.trust.stage_before(practice))):
                self._stages[table] = Judge(Analysis.of(folder, seconds, METRICS), self._thresholds)
        judge = self._stages[table]
        if judge is None or variant not in judge._analysis.outline.variants:
            return None
        return judge(variant).case

    @cached_property
    def _judge_of_further(self) -> "Judge | None":
        if not (folder := inner_folder(self._analysis.folder.path / FURTHER)):
            return None
        analysis = Analysis.of(folder, self._analysis.seconds, METRICS)
        return Judge(analysis, self._thresholds, analysis.outline.notes["lineups"])

    def _further(self, variant: str, role: str) -> dict[str, Case]:
        if not (judge := self._judge_of_further):
            return {}
        names = judge._analysis.outline.notes["roles"].get(variant, {}).get(role, {})
        cases = {label: judge(name).case for label, name in names.items()}
        return {label: case for label, case in cases.items() if case.tables}
