"""Comparing two gaps between a best and a worst rate, game by game, on their shared deals."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from experiments.stats.block import Block
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.stats.metrics import METRICS
from experiments.stats.scan import Arm, block_size, segments
from experiments.stats.use_values import USE_VALUE, gains, shared_games
from experiments.storage import ranges
from sim.packing import deal_key

_UNSEEN = 4.0  # wins that might have gone otherwise, as in Agresti and Coull's interval


class Rate(NamedTuple):
    """One of the rates that a gap is made from."""

    arm: Arm
    metric: str
    subject: str

    @property
    def coverage(self) -> ranges.Ranges:
        return shared_games(self.arm) if self.metric == USE_VALUE else self.arm.coverage


def _wins_and_chances(arm: Arm, metric: str, first: int, last: int) -> dict[str, np.ndarray]:
    """For each subject, its values and its weights in these games. A group's cells are averaged."""
    if metric == USE_VALUE:
        return {"": np.stack([gains(arm, [(first, last)]), np.ones(last - first + 1)])}
    totals: dict[str, np.ndarray] = {}
    for cell in arm.cells:
        block = Block.of(arm.folder, cell, first, last, arm.folder.design.seconds)
        subjects, values, weights = METRICS[metric].measure(block)
        pairs = np.stack([values, np.ones_like(values) if weights is None else weights], axis=1)
        for subject, pair in zip(subjects, pairs, strict=True):
            totals[subject] = totals.get(subject, 0) + pair / len(arm.cells)
    return totals


def _joint_estimate(rates: Sequence[Rate], shared: ranges.Ranges) -> tuple[np.ndarray, np.ndarray]:
    """The rates over the `shared` games, and their covariance by the delta method."""
    sums, products = np.zeros(2 * len(rates)), np.zeros((2 * len(rates), 2 * len(rates)))
    for span in segments([shared], min(block_size(rate.arm.rules) for rate in rates)):
        if ranges.common([span], shared):
            sources = {(rate.arm, rate.metric) for rate in rates}
            read = {source: _wins_and_chances(*source, *span) for source in sources}
            terms = np.concatenate([read[arm, metric][subject] for arm, metric, subject in rates])
            sums += terms.sum(axis=1)
            products += terms @ terms.T
    means = sums[::2] / sums[1::2]
    jacobian = np.zeros((len(rates), len(sums)))
    for i, (mean, weight) in enumerate(zip(means, sums[1::2], strict=True)):
        jacobian[i, 2 * i : 2 * i + 2] = 1 / weight, -mean / weight
    return means, jacobian @ products @ jacobian.T


def _ordered_pairs(places: range, size: int) -> np.ndarray:
    """A row for each way of taking one of these rates from another."""
    unit = np.eye(size)
    return np.array([unit[a] - unit[b] for a, b in itertools.permutations(places, 2)])


def least_excess(
    means: np.ndarray, covariance: np.ndarray, wide: range, narrow: range, games: int, looks: int
) -> float:
    """A lower bound on the gap among the rates at `wide`, less the gap among those at `narrow`.

    Nobody knows which pair of `narrow` is truly the widest, so the bound must hold for each. Any
    pair of `wide` may be the one to beat it, so those pairs share the risk.
    """
    ours, theirs = _ordered_pairs(wide, len(means)), _ordered_pairs(narrow, len(means))
    contrasts = ours[:, None] - theirs[None]
    variances = np.einsum("pqi,ij,pqj->pq", contrasts, covariance, contrasts).clip(0)
    errors = np.sqrt(variances + (_UNSEEN / games) ** 2)
    bounds = contrasts @ means - errors * margin_of(1, games, looks * len(ours))
    return float(bounds.max(axis=0).min())


def gap_difference(
    before: Sequence[Rate], after: Sequence[Rate], looks: int
) -> tuple[float, float] | None:
    """The 95% interval of the gap `after` less the gap `before`, as one of `looks` such intervals.

    It is None if the two were not played on the same deals, or share too few games.
    """
    rates = [*before, *after]
    arms = {rate.arm for rate in rates}
    shared = functools.reduce(ranges.common, (rate.coverage for rate in rates))
    deals = {(arm.folder.design.seed, deal_key(arm.rules)) for arm in arms}
    if len(deals) > 1 or (games := ranges.count(shared)) < FEWEST_GAMES:
        return None
    joint = _joint_estimate(rates, shared)
    old, new = range(len(before)), range(len(before), len(rates))
    low = least_excess(*joint, new, old, games, looks)
    high = -least_excess(*joint, old, new, games, looks)
    return low, high
