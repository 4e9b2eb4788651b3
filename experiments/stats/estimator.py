"""Means, ratios and their paired differences, from sums gathered block by block."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr, stdtrit

from experiments.stats.metrics import Sample

ALPHA = 0.05
FEWEST_GAMES = 30  # below this no interval is trusted for any claim
_Z = 1.96
# A rate that never varied is not known exactly: this floor gives the "rule of three" interval.
_LEAST_ERROR = 3 / _Z
_PLENTY_OF_STEPS = 20  # a run that saw about this many measures their scatter well enough


@dataclass(frozen=True)
class Estimate:
    """One entry for each subject. `means` has a row for each arm."""

    subjects: list[str]
    means: np.ndarray
    error: np.ndarray  # the standard error of the arms' weighted sum
    games: np.ndarray

    def on(self, subjects: list[str]) -> "Estimate":
        at = [self.subjects.index(each) for each in subjects]
        return Estimate(subjects, self.means[:, at], self.error[at], self.games[at])


def _count(marked: np.ndarray) -> np.ndarray:
    return np.array([np.count_nonzero(row) for row in marked], np.int64)


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    if a.dtype == b.dtype == bool:
        return _count(a if a is b else a & b)
    return np.einsum("sn,sn->s", a, b, dtype=np.float64)


class Moments:
    """Sums and cross products of one metric over the games that several arms share."""

    def __init__(self, signs: Sequence[float]) -> None:
        self._signs = np.array(signs, float)
        self._games = 0

    def _begin(self, samples: Sequence[Sample]) -> None:
        shared = set.intersection(*(set(sample.subjects) for sample in samples))
        self._subjects = [subject for subject in samples[0].subjects if subject in shared]
        self._weighted = samples[0].weights is not None
        terms = len(samples) * (1 + self._weighted)
        self._sums = np.zeros((terms, len(shared)))
        self._products = np.zeros((terms, terms, len(shared)))
        self._informative = np.zeros(len(shared), np.int64)

    def _aligned(self, sample: Sample, array: np.ndarray | None) -> np.ndarray:
        assert array is not None
        if list(sample.subjects) == self._subjects:
            return array
        return array[[list(sample.subjects).index(subject) for subject in self._subjects]]

    def add(self, samples: Sequence[Sample], alone: Sequence["Moments"] = ()) -> None:
        """`alone` may have each sample's own moments, which spares working them out again."""
        if not self._games:
            self._begin(samples)
        games = samples[0].values.shape[1]
        self._games += games
        terms = [self._aligned(sample, sample.values) for sample in samples]
        if self._weighted:
            weights = [self._aligned(sample, sample.weights) for sample in samples]
            self._informative += _count(functools.reduce(np.logical_or, (w > 0 for w in weights)))
            terms += weights
        else:
            self._informative += games
        # Mixed types are slow to multiply, but yes-or-no terms are quickest as they are.
        terms = [term if term.dtype == bool else term.astype(float, copy=False) for term in terms]
        known = self._take(alone)
        for i, a in enumerate(terms):
            if (i, i) not in known:
                squares = _dot(a, a)
                self._sums[i] += squares if a.dtype == bool else a.sum(axis=1)
                self._products[i, i] += squares
            for j in range(i):
                if (i, j) not in known:
                    self._products[i, j] += _dot(a, terms[j])
                    self._products[j, i] = self._products[i, j]

    def _take(self, alone: Sequence["Moments"]) -> set[tuple[int, int]]:
        """Add what each arm's own moments hold. Returns which products those are."""
        known = set()
        for arm, own in enumerate(alone):
            if own._subjects == self._subjects:
                sides = len(own._signs)
                at = [*range(arm * sides, (arm + 1) * sides)]
                if self._weighted:  # weights follow the values of every arm
                    at += [i + len(self._signs) for i in at]
                for own_i, i in enumerate(at):
                    self._sums[i] += own._sums[own_i]
                    for own_j, j in enumerate(at):
                        self._products[i, j] += own._products[own_i, own_j]
                        known.add((i, j))
        return known

    def merge(self, other: "Moments") -> None:
        """Add the sums of other games. Both must have some."""
        self._games += other._games
        self._sums += other._sums
        self._products += other._products
        self._informative += other._informative

    def estimate(self, is_rate: bool, is_count: bool = False) -> Estimate | None:
        """The delta method, with the game as the unit. For plain means it is the paired t-test."""
        if not self._games:
            return None
        n, arms = self._games, len(self._signs)
        with np.errstate(divide="ignore", invalid="ignore"):
            totals = self._sums[arms:] if self._weighted else np.full_like(self._sums, n)
            means = self._sums[:arms] / totals
            slope = self._signs[:, None] / totals
            if self._weighted:
                slope = np.concatenate([slope, -slope * means])
            scatter = self._products - self._sums[:, None] * self._sums[None, :] / n
            variance = np.einsum("is,ijs,js->s", slope, scatter, slope).clip(0)
            error = np.sqrt(variance * self._informative / (self._informative - 1))
            if is_rate or is_count:
                error = np.hypot(error, self._unseen(means, totals, is_rate))
            if is_rate:
                error = np.maximum(error, _LEAST_ERROR / self._informative)
        return Estimate(
            self._subjects, means, np.where(self._informative > 1, error, np.nan), self._informative
        )

    def _unseen(self, means: np.ndarray, totals: np.ndarray, is_rate: bool) -> np.ndarray:
        """The error that about four more events would add, as in Agresti and Coull's interval.

        A run that saw too few of a rare event also finds too small an error, and so misses the
        truth. An event's size is the scatter over that of whole events: 1 for a yes or no, and
        near 0 for an average that moves in small steps, which needs no such allowance.
        """
        arms = np.arange(len(self._signs))
        if self._weighted:
            weights = arms + len(arms)
            cross, squares = self._products[arms, weights], self._products[weights, weights]
        else:
            cross, squares = self._sums, totals
        scatter = self._products[arms, arms] - 2 * means * cross + means**2 * squares
        of_whole_events = totals * means * (1 - means if is_rate else 1)
        size = (scatter + 1) / (of_whole_events + 1)
        return _Z * (size / totals).max(axis=0)


class GapMoments(Moments):
    """For a gap between two rates in each arm. Each side counts as an arm of its own."""

    def __init__(self, signs: Sequence[float]) -> None:
        super().__init__([side * sign for sign in signs for side in (1, -1)])

    def add(self, samples: Sequence[Sample], alone: Sequence[Moments] = ()) -> None:
        sides = []
        for subjects, values, weights in samples:
            assert weights is not None
            for half in (slice(len(subjects)), slice(len(subjects), None)):
                sides.append(Sample(subjects, values[half], weights[half]))
        super().add(sides, alone)

    def estimate(self, is_rate: bool, is_count: bool = False) -> Estimate | None:
        found = super().estimate(is_rate, is_count)
        return found and replace(found, means=found.means[::2] - found.means[1::2])


def with_unseen_steps(figure: Estimate, arms: Sequence[tuple[Estimate, Estimate]]) -> np.ndarray:
    """The error of a length or a score, had about four more games differed by a step.

    `arms` has each arm's own figure and its rounds. A game that differs at all may last a round
    longer, or go another way altogether, so a step is the larger of those changes. The allowance
    fades as more such steps are seen, which leaves Student's interval.
    """
    a_round = [own.means[0] / rounds.means[0] for own, rounds in arms]
    another_game = [own.error * np.sqrt(2 * own.games) for own, _ in arms]
    one_step = np.max([*a_round, *another_game], axis=0).clip(1) / figure.games
    seen = (figure.error / one_step) ** 2
    return np.sqrt(figure.error**2 + (_Z * one_step) ** 2 * np.exp(-seen / _PLENTY_OF_STEPS))


def with_more_events(error: np.ndarray, step: float, games: float) -> np.ndarray:
    """The error had about four more games differed by `step`. A rate gets this with a step of 1."""
    return np.hypot(error, _Z * step / max(games, 1))


def half_width(
    error: np.ndarray, games: np.ndarray, comparisons: np.ndarray | int = 1
) -> np.ndarray:
    """Of a 95% interval, or of Bonferroni intervals that hold for all `comparisons` at once."""
    return error * stdtrit(np.maximum(games - 1, 1), 1 - ALPHA / 2 / comparisons)


def margin_of(error: float, games: int, comparisons: int = 1) -> float:
    """`half_width`, for one figure."""
    return float(half_width(np.array(error), np.array(games), comparisons))


def p_value(difference: np.ndarray, error: np.ndarray, games: np.ndarray) -> np.ndarray:
    """Two-sided. It is 1 where there is no difference, or too little data for a test."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(np.abs(difference) < 1e-12, 0.0, np.abs(difference) / error)
    return np.nan_to_num(2 * stdtr(np.maximum(games - 1, 1), -t), nan=1.0)


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.asarray(p)[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1.0)
