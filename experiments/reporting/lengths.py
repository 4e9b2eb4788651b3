"""How game length is distributed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from experiments.analysis.lengths import tallies
from experiments.design.model import Cell
from experiments.reporting.charts import COLOURS, legend
from experiments.reporting.content import Chart
from experiments.reporting.wording import Wording

_LINES = ("-", ":", "--", "-.")
_BINS = 24


def length_chart(say: Wording, name: str, lineup: str, variants: Sequence[str]) -> list[Chart]:
    analysis, cells = say.analysis, [Cell(variant, lineup) for variant in variants]
    cells = [c for c in cells if c in analysis.design.games and analysis.folder.coverage(c)][
        : len(_LINES)
    ]

    def draw(figure: Any) -> None:
        counted = [tallies(analysis, cell) for cell in cells]
        names = (say("metric.decisions"), say("metric.minutes"))
        for i, axes in enumerate(figure.subplots(2)):
            values = [value for each in counted for value in each[i]]
            # Decisions come in whole elections, so narrower bins would show only that comb.
            rules = analysis.outline.variants[cells[0].variant]
            least = max(rules.players * rules.card_laps, 1) if i == 0 else 2
            step = least * max(round((max(values) - min(values)) / _BINS / least), 1)
            edges = np.arange(min(values) - 0.5, max(values) + step, step)
            handles = []
            for each, colour, line in zip(counted, COLOURS, _LINES, strict=False):
                games = np.histogram(list(each[i]), edges, weights=list(each[i].values()))[0]
                share = 100 * games / games.sum()
                handles.append(
                    axes.stairs(share, edges, color=colour, linestyle=line, linewidth=1.6)
                )
            axes.set(xlabel=names[i], ylabel=say("length.axis"))
        labels = [say.variant(cell.variant) for cell in cells]
        figure.set_figheight(3.9 + legend(figure, handles, labels))

    return [Chart(name, say("length.chart", lineup=lineup), draw)] if cells else []
