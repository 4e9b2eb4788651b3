"""The sums of one block of games, for several contrasts: a piece of work for any process."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from experiments.stats.block import Block
from experiments.stats.estimator import GapMoments, Moments
from experiments.stats.metrics import METRICS, Sample, Vignette, hold_rate
from experiments.storage.excerpt import Excerpt
from experiments.storage.files import TABLES
from sim.rules import Seconds

_PARTS_IN_MEMORY = 10

Samples = dict[str, Sample]  # by metric
Sums = dict[str, Moments]


class Part(NamedTuple):
    """An arm's share of the block."""

    cells: tuple[Excerpt, ...]
    vignettes: tuple[Vignette, ...] | None

    @property
    def members(self) -> list["Part"]:
        return [Part((cell,), self.vignettes) for cell in self.cells]


@dataclass(frozen=True)
class Summing:
    contrasts: dict[int, list[tuple[float, Part]]]  # by their numbers, with each part's sign
    metrics: Sequence[str]
    seconds: Seconds

    def __call__(self) -> dict[int, Sums]:
        kept: dict[Part, Samples] = {}
        alone: dict[Part, Sums] = {}
        needs = {number: self._needs(number) for number in self.contrasts}
        found, order = {}, _order(needs)
        last_use = {part: number for number in order for part in needs[number]}
        for number in order:
            found[number] = self._sums(number, kept, alone)
            kept = {part: each for part, each in kept.items() if last_use[part] != number}
        return found

    def _sums(self, number: int, kept: dict[Part, Samples], alone: dict[Part, Sums]) -> Sums:
        signs, parts = zip(*self.contrasts[number], strict=True)
        arms = [self._samples(part, kept) for part in parts]
        for part, samples in zip(parts, arms, strict=True):
            alone[part] = alone.get(part) or _summed([1.0], [samples])
        own = [alone[part] for part in parts]
        return own[0] if signs == (1.0,) else _summed(signs, arms, own)

    def _needs(self, number: int) -> list[Part]:
        return [each for _, part in self.contrasts[number] for each in (*part.members, part)]

    def _samples(self, part: Part, kept: dict[Part, Samples]) -> Samples:
        if part in kept:
            return kept[part]
        samples = self._averaged(part, kept) if part.cells[1:] else self._measured(part)
        if len(kept) >= _PARTS_IN_MEMORY:
            kept.popitem()
        kept[part] = samples
        return samples

    def _measured(self, part: Part) -> Samples:
        block = Block(part.cells[0], self.seconds)
        if part.vignettes is not None:
            return dict.fromkeys(self.metrics, hold_rate(block, part.vignettes))
        return {name: METRICS[name].measure(block) for name in self.metrics}

    def _averaged(self, part: Part, kept: dict[Part, Samples]) -> Samples:
        """A group's cells are read one at a time, so that its size costs no memory."""
        totals: Samples = {}
        for member in part.members:
            for name, sample in self._samples(member, kept).items():
                totals[name] = _plus(totals.get(name), sample)
        for _, values, weights in totals.values():
            values /= len(part.cells)
            if weights is not None:
                weights /= len(part.cells)
        return totals

    def portable(self) -> "Summing":
        brief = all(METRICS[name].brief for name in self.metrics)
        tables = ("games", "players") if brief else TABLES
        loaded = functools.cache(lambda excerpt: excerpt.portable(tables))
        contrasts = {
            number: [(sign, p._replace(cells=tuple(map(loaded, p.cells)))) for sign, p in terms]
            for number, terms in self.contrasts.items()
        }
        return replace(self, contrasts=contrasts)


def _order(needs: dict[int, list[Part]]) -> list[int]:
    """Each contrast comes as soon as its parts have been met, so that they can be let go."""
    met = dict.fromkeys(part for parts in needs.values() for part in parts)
    place = {part: i for i, part in enumerate(met)}
    return sorted(needs, key=lambda number: max(place[part] for part in needs[number]))


def _summed(signs: Sequence[float], arms: Sequence[Samples], own: Sequence[Sums] = ()) -> Sums:
    """Of one arm alone. With each arm's `own` sums, of the metrics on which they are compared."""
    sums = {}
    for name in arms[0]:
        if METRICS[name].compared or not own:
            sums[name] = (GapMoments if METRICS[name].is_gap else Moments)(signs)
            sums[name].add([arm[name] for arm in arms], [each[name] for each in own])
    return sums


def _plus(total: Sample | None, sample: Sample) -> Sample:
    if total is None:
        weights = None if sample.weights is None else sample.weights.astype(float)
        return Sample(sample.subjects, sample.values.astype(float), weights)
    np.add(total.values, sample.values, out=total.values)
    if total.weights is not None and sample.weights is not None:
        np.add(total.weights, sample.weights, out=total.weights)
    return total
