"""A folder's figures, with the look-ups that reports need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import pandas as pd

from experiments.analysis.effects import analyse
from experiments.analysis.metrics import METRICS
from experiments.design.model import Design, Outline
from experiments.storage.folder import Folder
from sim.rules import Seconds

Row: TypeAlias = Any  # a named tuple with the columns of `levels` or of `effects`


@dataclass
class Analysis:
    folder: Folder
    seconds: Seconds
    levels: pd.DataFrame
    effects: pd.DataFrame

    @classmethod
    def of(cls, folder: Folder, seconds: Seconds) -> "Analysis":
        brief = folder.design.outline.kind == "run"
        metrics = [name for name, metric in METRICS.items() if metric.brief or not brief]
        return cls(folder, seconds, *analyse(folder, seconds, metrics))

    @property
    def design(self) -> Design:
        return self.folder.design

    @property
    def outline(self) -> Outline:
        return self.design.outline

    @cached_property
    def lineups(self) -> list[str]:
        """Those with any game stored."""
        return list(dict.fromkeys(self.levels["lineup"]))

    @cached_property
    def tables(self) -> list[str]:
        """The lineups of one kind of agent, or all of them if there is no such lineup."""
        uniform = [each for each in self.lineups if len(self.design.agent_labels(each)) == 1]
        return uniform or self.lineups

    @property
    def main_table(self) -> str:
        return "greedy" if "greedy" in self.tables else self.tables[0]

    @property
    def main_first(self) -> list[str]:
        return sorted(self.tables, key=lambda lineup: lineup != self.main_table)

    @cached_property
    def _index(self) -> dict[tuple[Any, ...], list[Row]]:
        index: dict[tuple[Any, ...], list[Row]] = {}
        for row in self.levels.itertuples(index=False):
            index.setdefault(("level", row.lineup, row.variant, row.metric), []).append(row)
        for row in self.effects.itertuples(index=False):
            index.setdefault(("effect", row.lineup, row.variant, row.metric), []).append(row)
        return index

    def rows(
        self, lineup: str, variant: str, metric: str, reference: str | None = None
    ) -> list[Row]:
        """A variant's effects on each subject, by default against its first reference."""
        rows = self._index.get(("effect", lineup, variant, metric), [])
        return [row for row in rows if row.reference == (reference or rows[0].reference)]

    def effect(
        self,
        lineup: str,
        variant: str,
        metric: str,
        subject: str = "",
        reference: str | None = None,
    ) -> Row | None:
        rows = self.rows(lineup, variant, metric, reference)
        return next((row for row in rows if row.subject == subject), None)

    def level_rows(self, lineup: str, variant: str, metric: str) -> list[Row]:
        return self._index.get(("level", lineup, variant, metric), [])

    def level(self, lineup: str, variant: str, metric: str, subject: str = "") -> Row | None:
        rows = self.level_rows(lineup, variant, metric)
        return next((row for row in rows if row.subject == subject), None)

    def warnings(self) -> list[str]:
        """What a reader must know about these games."""
        lines = self.folder.warnings()
        truncated = self.levels[(self.levels["metric"] == "truncated") & (self.levels["value"] > 0)]
        if len(truncated):
            worst = truncated.loc[truncated["value"].idxmax()]
            lines.append(
                f"Some games were truncated by max_rounds; they stay in, scored as they stood. The "
                f"most is {round(worst['value'] * worst['games']):,} of {worst['games']:,}, in "
                f"{worst['variant']} with {worst['lineup']}."
            )
        return lines
