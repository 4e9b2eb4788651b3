"""How game length is distributed."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.scan import blocks
from experiments.design.model import Cell
from experiments.reporting.charts import COLOURS, legend
from experiments.reporting.content import Chart
from experiments.storage.minutes import minutes

_LINES = ("-", ":", "--", "-.")
_BINS = 24


def _tallies(analysis: Analysis, cell: Cell) -> list[Counter[float]]:
    """How many games had each number of decisions, and of whole minutes."""
    tallies: list[Counter[float]] = [Counter(), Counter()]
    for block in blocks(analysis.folder, cell, analysis.seconds):
        lengths = (block.games("decisions"), minutes(block.games, block.seconds).round())
        for tally, values in zip(tallies, lengths, strict=True):
            tally.update(dict(zip(*np.unique(values, return_counts=True), strict=True)))
    return tallies


def length_chart(
    analysis: Analysis, name: str, lineup: str, variants: Sequence[str]
) -> list[Chart]:
    cells = [Cell(variant, lineup) for variant in variants]
    cells = [c for c in cells if c in analysis.design.games and analysis.folder.coverage(c)][
        : len(_LINES)
    ]

    def draw(figure: Any) -> None:
        tallies = [_tallies(analysis, cell) for cell in cells]
        for i, axes in enumerate(figure.subplots(2)):
            values = [value for each in tallies for value in each[i]]
            # Decisions come in whole elections, so narrower bins would show only that comb.
            rules = analysis.outline.variants[cells[0].variant]
            least = max(rules.players * rules.card_laps, 1) if i == 0 else 2
            step = least * max(round((max(values) - min(values)) / _BINS / least), 1)
            edges = np.arange(min(values) - 0.5, max(values) + step, step)
            handles = []
            for each, colour, line in zip(tallies, COLOURS, _LINES, strict=False):
                games = np.histogram(list(each[i]), edges, weights=list(each[i].values()))[0]
                share = 100 * games / games.sum()
                handles.append(
                    axes.stairs(share, edges, color=colour, linestyle=line, linewidth=1.6)
                )
            axes.set(xlabel=("Decisions", "Estimated minutes")[i], ylabel="% of games")
        figure.set_figheight(3.9 + legend(figure, handles, [cell.variant for cell in cells]))

    return [Chart(name, f"The length of games with {lineup}.", draw)] if cells else []
