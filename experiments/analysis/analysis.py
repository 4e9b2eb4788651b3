"""A folder's figures, with the look-ups that reports need."""

from dataclasses import dataclass
from functools import cached_property

from experiments.analysis.cautions import Caution, folder_cautions, truncation, unpractised
from experiments.analysis.effects import analyse
from experiments.analysis.metrics import METRICS
from experiments.analysis.pace_fit import MINUTES, Fit
from experiments.analysis.row_table import RowTable
from experiments.analysis.rows import Effect, Level
from experiments.design.model import OTHER_TRAINING, Design, Outline
from experiments.design.scenarios import SCENARIO
from experiments.storage.choices import Choices
from experiments.storage.folder import Folder
from sim.rules import Seconds

BRIEF_KINDS = ("run", "exploit")  # of folder: only the brief metrics are measured
NOVICE, RANDOM = "novice", "random"


def competent_agents(design: Design, lineup: str) -> list[str]:
    return list(
        dict.fromkeys(
            agent["label"]
            for agent in design.lineups[lineup]
            if agent["name"] not in (NOVICE, RANDOM) and "habit" not in agent["options"]
        )
    )


@dataclass
class Analysis:
    folder: Folder
    seconds: Seconds
    levels: RowTable[Level]
    effects: RowTable[Effect]
    fit: Fit | None = None  # if `seconds` come from real games
    choices: Choices | None = None  # if they may differ from those that the folder remembers

    @classmethod
    def of(cls, folder: Folder, seconds: Seconds, fit: Fit | None = None) -> "Analysis":
        brief = folder.design.outline.kind in BRIEF_KINDS
        metrics = [name for name, metric in METRICS.items() if metric.brief or not brief]
        levels, effects = analyse(folder, seconds, metrics)
        if fit:
            options = analyse(folder, fit.options_alone, MINUTES)
            levels = fit.widened(levels, options[0], Level)
            effects = fit.widened(effects, options[1], Effect)
        return cls(folder, seconds, levels, effects, fit)

    @property
    def design(self) -> Design:
        return self.folder.design

    @property
    def outline(self) -> Outline:
        return self.design.outline

    @cached_property
    def lineups(self) -> list[str]:
        """Those with any game stored."""
        return self.levels.lineups

    @cached_property
    def tables(self) -> list[str]:
        """The lineups of one kind of agent, or all of them if there is no such lineup."""
        uniform = [each for each in self.lineups if len(self.design.agent_labels(each)) == 1]
        return uniform or self.lineups

    @cached_property
    def trainings(self) -> list[str]:
        """The tables at which only `learned` plays, with whatever weights."""
        return [
            table
            for table in self.tables
            if len(self.design.agent_labels(table)) == 1
            and (agent := self.design.lineups[table][0])["name"] == "learned"
            and "habit" not in agent["options"]
        ]

    @property
    def main_table(self) -> str:
        """The one that a verdict quotes, and that playtests are set beside."""

        def rank(lineup: str) -> tuple[int, ...]:
            able = competent_agents(self.design, lineup)
            weak_seats = sum(each["label"] not in able for each in self.design.lineups[lineup])
            return weak_seats, lineup == RANDOM, lineup not in self.trainings, lineup != "greedy"

        return min(self.tables, key=rank)

    @property
    def kinds_of_table(self) -> list[str]:
        """The main one first, and not the other shipped trainings, which only give a range."""
        kinds = (each for each in self.tables if not each.startswith(OTHER_TRAINING))
        return list(dict.fromkeys([self.main_table, *kinds]))

    @property
    def main_first(self) -> list[str]:
        """Those trainings come last, so that a table has one colour in every chart."""
        return list(dict.fromkeys([*self.kinds_of_table, *self.tables]))

    def rows(
        self, lineup: str, variant: str, metric: str, reference: str | None = None
    ) -> list[Effect]:
        """A variant's effects on each subject, by default against its first reference."""
        rows = self.effects.by_metric(lineup, variant).get(metric, [])
        return [row for row in rows if row.reference == (reference or rows[0].reference)]

    def effect(
        self,
        lineup: str,
        variant: str,
        metric: str,
        subject: str = "",
        reference: str | None = None,
    ) -> Effect | None:
        rows = self.rows(lineup, variant, metric, reference)
        return next((row for row in rows if row.subject == subject), None)

    def level_rows(self, lineup: str, variant: str, metric: str) -> list[Level]:
        return self.levels.by_metric(lineup, variant).get(metric, [])

    def level(self, lineup: str, variant: str, metric: str, subject: str = "") -> Level | None:
        rows = self.level_rows(lineup, variant, metric)
        return next((row for row in rows if row.subject == subject), None)

    def warnings(self) -> list[Caution]:
        levels = self.levels.frame("truncated")
        if "scenarios" in self.outline.notes:  # some are meant to cut games short, and say so
            levels = levels.loc[[SCENARIO not in variant for variant in levels["variant"]]]
        return [*folder_cautions(self.folder), *truncation(levels), *unpractised(self.design)]
