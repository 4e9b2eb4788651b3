"""A row of each of the two tables that every finding is drawn from."""

from typing import NamedTuple

import numpy as np

from experiments.stats.estimator import margin_of

# Values of the `reference` and `note` columns. They are stored, so no language changes them.
PAR, ADDITIVE = "1/players", "sum of the two alone"
SYMMETRY = "zero by symmetry"


class Level(NamedTuple):
    """An arm's own figure, with its 95% interval: a row of summary.csv."""

    lineup: str
    variant: str
    metric: str
    subject: str
    value: float
    low: float
    high: float
    error: float
    games: int


def level_of(value: float, error: float, games: int) -> Level:
    """A figure of no table's."""
    margin = margin_of(error, games)
    return Level("", "", "", "", value, value - margin, value + margin, error, games)


def mean_of(shares: np.ndarray) -> Level:
    """As if two more were 0 and two were 1, so that a run of either is not taken for certain."""
    spread = np.concatenate([shares, [0, 0, 1, 1]]).std(ddof=1)
    count = max(len(shares), 1)
    return level_of(float(shares.sum() / count), spread / np.sqrt(count), len(shares))


class Effect(NamedTuple):
    """A difference between arms: a row of effects.csv."""

    lineup: str
    variant: str
    reference: str
    metric: str
    subject: str
    reference_value: float
    value: float
    difference: float
    low: float
    high: float
    paired: bool
    p_adjusted: float
    games: int
    error: float
    low_adjusted: float
    high_adjusted: float
    note: str
