"""One pass over the stored games, in blocks, so that memory does not grow with their number."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from experiments.plan.model import Cell
from experiments.running.spreading import spread
from experiments.stats.estimator import Estimate, Moments
from experiments.stats.metrics import METRICS, Vignette
from experiments.stats.summing import Part, Summing
from experiments.storage import ranges
from experiments.storage.excerpt import Excerpt
from experiments.storage.files import BLOCK
from experiments.storage.folder import Folder
from experiments.storage.ranges import Ranges
from sim.rules import Rules, Seconds
from sim.sizes import many_elections

_MOST_NUMBERS = 2_500_000  # in a block's largest array
_CELLS_AT_ONCE = 10
SPREAD_FROM = 300_000  # games. Fewer are summed in the time that workers can take to start.
_GAMES_A_CELL = 8_000  # that could be summed in the time that opening one takes


@dataclass(frozen=True)
class Arm:
    """A variant of one lineup. A group of variants, or a panel, is averaged game by game."""

    folder: Folder
    name: str
    lineup: str
    # If given, only `vignette_hold_rate` is measured, and on these instead of the board's own.
    vignettes: tuple[Vignette, ...] | None = None

    @functools.cached_property
    def cells(self) -> list[Cell]:
        return self.folder.design.cells(self.name, self.lineup)

    @property
    def is_group(self) -> bool:
        return len(self.folder.design.outline.members(self.name)) > 1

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


def _bunches(contrasts: Sequence[Contrast]) -> list[list[Contrast]]:
    """Contrasts that are summed together, so that the cells which they share are read once."""
    bunches: list[tuple[set[tuple[Folder, Cell]], list[Contrast]]] = []
    for contrast in contrasts:
        own = {(arm.folder, cell) for _, arm in contrast for cell in arm.cells}
        fitting = [bunch for bunch in bunches if own <= bunch[0]]
        for cells, members in bunches[-1:]:
            same_lineup = members[-1][0][1].lineup == contrast[0][1].lineup
            if same_lineup and len(cells | own) <= _CELLS_AT_ONCE:
                fitting.append((cells, members))
        if not fitting:
            fitting.append((set(), []))
            bunches += fitting
        fitting[0][0].update(own)
        fitting[0][1].append(contrast)
    return [members for _, members in bunches]


def _summings(
    contrasts: Sequence[Contrast], metrics: Sequence[str], seconds: Seconds
) -> Iterator[Summing]:
    """How the work is cut depends on the games alone, so the sums do not depend on the workers."""
    numbers = {contrast: number for number, contrast in enumerate(contrasts)}
    for bunch in _bunches(contrasts):
        arms = {arm: arm.coverage for contrast in bunch for _, arm in contrast}
        size = min(block_size(arm.rules) for arm in arms)
        for span in segments(list(arms.values()), size):
            excerpt = functools.cache(functools.partial(Excerpt.of, first=span[0], last=span[1]))
            parts = {
                arm: Part(tuple(excerpt(arm.folder, cell) for cell in arm.cells), arm.vignettes)
                for arm, coverage in arms.items()
                if ranges.common([span], coverage)
            }
            terms = {
                numbers[contrast]: [(sign, parts[arm]) for sign, arm in contrast]
                for contrast in bunch
                if all(arm in parts for _, arm in contrast)
            }
            if terms:
                yield Summing(terms, metrics, seconds)


def scan(
    contrasts: Sequence[Contrast], metrics: Sequence[str], seconds: Seconds
) -> dict[Contrast, dict[str, Estimate]]:
    """Estimate every metric for every contrast. Those that share arms should be neighbours."""
    arms = {arm for contrast in contrasts for _, arm in contrast}
    work = sum((ranges.count(arm.coverage) + _GAMES_A_CELL) * len(arm.cells) for arm in arms)
    totals: list[dict[str, Moments]] = [{} for _ in contrasts]
    for sums in spread(_summings(contrasts, metrics, seconds), work >= SPREAD_FROM):
        for number, by_metric in sums.items():
            for name, moments in by_metric.items():
                if (total := totals[number].setdefault(name, moments)) is not moments:
                    total.merge(moments)
    return {
        contrast: {
            name: estimate
            for name, moments in by_metric.items()
            if (estimate := moments.estimate(METRICS[name].is_rate, METRICS[name].is_count))
        }
        for contrast, by_metric in zip(contrasts, totals, strict=True)
    }
