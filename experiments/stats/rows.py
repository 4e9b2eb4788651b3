"""A row of each of the two tables that every finding is drawn from."""

from typing import NamedTuple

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
