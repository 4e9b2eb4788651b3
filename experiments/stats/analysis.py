"""A folder's figures, with the look-ups that reports need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from experiments.plan.lineups import ranked
from experiments.plan.model import Design, Outline
from experiments.stats.effects import analyse
from experiments.stats.pace_fit import MINUTES, Fit
from experiments.stats.row_table import RowTable
from experiments.stats.rows import Effect, Level
from experiments.stats.scan import Arm
from experiments.stats.use_values import difference_error, use_value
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
    _use_values: dict[tuple[str, str], Level | None] = field(default_factory=dict, init=False)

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
        """Those with any game stored, the main lineup first. A panel is not among them."""
        return ranked(self.design, filter(self.design.lineups.__contains__, self.levels.lineups))

    @property
    def main_lineup(self) -> str:
        """The label of the leading panel, or else of the first lineup."""
        panel = self.design.pooled(self.lineups[0])
        return panel if panel in self.levels.lineups else self.lineups[0]

    def played(self, lineup: str, arms: Iterable[str]) -> list[int]:
        """How many games each variant of these arms has, by each network if it is a panel."""
        cells = [cell for arm in arms for cell in self.design.cells(arm, lineup)]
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

    def use_value(self, lineup: str, group: str) -> Level | None:
        """A lineup's use value in a group of sole holders, or None if it lacks those games."""
        if (lineup, group) not in self._use_values:
            self._use_values[lineup, group] = use_value(Arm(self.folder, group, lineup))
        return self._use_values[lineup, group]

    def use_value_error(self, lineup: str, one: str, other: str) -> float:
        """The standard error of the difference between two groups' use values."""
        return difference_error(Arm(self.folder, one, lineup), Arm(self.folder, other, lineup))
