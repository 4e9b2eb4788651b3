"""The widths that --precision asked for, and those reached."""

from dataclasses import dataclass

from experiments.analysis.analysis import Analysis


@dataclass(frozen=True)
class Precision:
    metric: str
    lineup: str
    wanted: float
    reached: float  # the widest half-width
    games: int

    @property
    def met(self) -> bool:
        return self.reached <= self.wanted


def precision_reached(analysis: Analysis) -> list[Precision]:
    found = []
    for metric, wanted in analysis.outline.notes.get("precision", {}).items():
        rows = analysis.effects.frame(metric)
        for lineup, group in rows.groupby("lineup", sort=False):
            reached = float(((group["high"] - group["low"]) / 2).max())
            found.append(Precision(metric, lineup, wanted, reached, int(group["games"].max())))
    return found
