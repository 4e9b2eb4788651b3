"""One pass over the stored games, in blocks, so that memory does not grow with their number."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from experiments.analysis.block import Block
from experiments.analysis.estimator import Estimate, GapMoments, Moments
from experiments.analysis.metrics import METRICS, Sample, Vignette, hold_rate
from experiments.design.model import Cell
from experiments.storage import ranges
from experiments.storage.files import BLOCK
from experiments.storage.folder import Folder
from experiments.storage.ranges import Ranges
from sim.rules import Rules, Seconds
from sim.sizes import many_elections

_MOST_NUMBERS = 2_500_000  # in a block's largest array
_ARMS_IN_MEMORY, _CONTRASTS_IN_MEMORY = 5, 200


@dataclass(frozen=True)
class Arm:
    """A variant of one lineup, or a group of variants averaged game by game."""

    folder: Folder
    name: str
    lineup: str
    # If given, only `vignette_hold_rate` is measured, and on these instead of the board's own.
    vignettes: tuple[Vignette, ...] | None = None

    @property
    def cells(self) -> list[Cell]:
        return [Cell(each, self.lineup) for each in self.folder.design.outline.members(self.name)]

    @property
    def rules(self) -> Rules:
        return self.folder.design.outline.rules(self.name)

    @functools.cached_property
    def coverage(self) -> Ranges:
        return functools.reduce(ranges.common, map(self.folder.coverage, self.cells))


Contrast = tuple[tuple[float, Arm], ...]  # a weighted sum of arms, over the games that all have


def block_size(rules: Rules) -> int:
    widest = max(
        many_elections(rules),
        len(rules.parties) * len(rules.board.districts),
        rules.max_rounds * len(rules.parties),
    )
    return BLOCK // min(n for n in (1, 2, 4, 10, 40) if BLOCK // n * widest <= _MOST_NUMBERS)


def segments(coverages: Sequence[Ranges], size: int) -> Iterator[tuple[int, int]]:
    """Blocks of games, each wholly inside or wholly outside every coverage."""
    spans = [span for coverage in coverages for span in coverage]
    cuts = {edge for first, last in spans for edge in (first, last + 1)}
    cuts.update(range(1, max(cuts, default=0), size))
    for first, end in itertools.pairwise(sorted(cuts)):
        yield first, end - 1


def blocks(folder: Folder, cell: Cell, seconds: Seconds) -> Iterator[Block]:
    coverage = folder.coverage(cell)
    for span in segments([coverage], block_size(folder.design.outline.variants[cell.variant])):
        if ranges.common([span], coverage):
            yield Block(folder, cell, *span, seconds)


def _measured(
    arm: Arm, span: tuple[int, int], metrics: Sequence[str], seconds: Seconds
) -> dict[str, Sample]:
    """A group's cells are read one at a time, so that its size costs no memory."""
    cells, means = arm.cells, dict[str, Sample]()
    for cell in cells:
        block = Block(arm.folder, cell, *span, seconds)
        for name in metrics:
            if arm.vignettes is None:
                sample = METRICS[name].measure(block)
            else:
                sample = hold_rate(block, arm.vignettes)
            means[name] = sample if len(cells) == 1 else _plus(means.get(name), sample, len(cells))
    return means


def _plus(total: Sample | None, sample: Sample, parts: int) -> Sample:
    values = sample.values / np.float64(parts) + (total.values if total else 0)
    if sample.weights is None:
        return Sample(sample.subjects, values)
    return Sample(sample.subjects, values, sample.weights / parts + (total.weights if total else 0))


def scan(
    contrasts: Sequence[Contrast], metrics: Sequence[str], seconds: Seconds
) -> dict[Contrast, dict[str, Estimate]]:
    """Estimate every metric for every contrast. Those that share arms should be neighbours."""
    found: dict[Contrast, dict[str, Estimate]] = {}
    for start in range(0, len(contrasts), _CONTRASTS_IN_MEMORY):
        found |= _scan(contrasts[start : start + _CONTRASTS_IN_MEMORY], metrics, seconds)
    return found


def _scan(
    contrasts: Sequence[Contrast], metrics: Sequence[str], seconds: Seconds
) -> dict[Contrast, dict[str, Estimate]]:
    measure = functools.lru_cache(_ARMS_IN_MEMORY)(
        functools.partial(_measured, metrics=metrics, seconds=seconds)
    )
    arms = {arm: arm.coverage for contrast in contrasts for _, arm in contrast}
    moments = {
        contrast: {
            name: (GapMoments if METRICS[name].is_gap else Moments)([sign for sign, _ in contrast])
            for name in metrics
            if len(contrast) == 1 or METRICS[name].compared
        }
        for contrast in contrasts
    }
    size = min((block_size(arm.rules) for arm in arms), default=BLOCK)
    for span in segments(list(arms.values()), size):
        present = {arm for arm, coverage in arms.items() if ranges.common([span], coverage)}
        for contrast, by_metric in moments.items():
            if all(arm in present for _, arm in contrast):
                samples = [measure(arm, span) for _, arm in contrast]
                for name, sums in by_metric.items():
                    sums.add([each[name] for each in samples])
        measure.cache_clear()
    return {
        contrast: {
            name: estimate
            for name, sums in by_metric.items()
            if (estimate := sums.estimate(METRICS[name].is_rate, METRICS[name].is_count))
        }
        for contrast, by_metric in moments.items()
    }
