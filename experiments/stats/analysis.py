"""A folder's figures, with the look-ups that reports need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from experiments.plan.lineups import ranked
from experiments.plan.model import Cell, Design, Outline
from experiments.stats.effects import analyse
from experiments.stats.pace_fit import MINUTES, Fit
from experiments.stats.row_table import RowTable
from experiments.stats.rows import Effect, Level
from experiments.storage import ranges
from experiments.storage.folder import Folder
from sim.rules import Seconds


@dataclass(eq=False)
class Analysis:
    folder: Folder
    seconds: Seconds
    levels: RowTable[Level]
    effects: RowTable[Effect]
    fit: Fit | None = None  # if `seconds` come from real games

    @classmethod
    def of(
        cls, folder: Folder, seconds: Seconds, metrics: Sequence[str], fit: Fit | None = None
    ) -> "Analysis":
        levels, effects = analyse(folder, seconds, metrics)
        if fit:
            options = analyse(folder, fit.options_alone, MINUTES)
            levels, effects = fit.widened(levels, options[0]), fit.widened(effects, options[1])
        return cls(folder, seconds, levels, effects, fit)

    @property
    def design(self) -> Design:
        return self.folder.design

    @property
    def outline(self) -> Outline:
        return self.design.outline

    @cached_property
    def lineups(self) -> list[str]:
        """Those with any game stored, the main table first."""
        return ranked(self.design, self.levels.lineups)

    @property
    def main_table(self) -> str:
        return self.lineups[0]

    def played(self, lineup: str, arms: Iterable[str]) -> list[int]:
        """How many games each variant of these arms has."""
        cells = [Cell(variant, lineup) for arm in arms for variant in self.outline.members(arm)]
        return [ranges.count(self.folder.coverage(c)) for c in cells if c in self.design.games]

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
