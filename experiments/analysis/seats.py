"""Whether the seats of one variant are equal."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from experiments.analysis.claims import FEWEST_GAMES, Claims
from experiments.analysis.effects import seats_are_alike
from experiments.analysis.rows import Level

SEAT = "seat_win_rate"


class Balance(StrEnum):
    UNEQUAL = "unequal"
    RULED_OUT = "ruled_out"
    TOO_FEW = "too_few"


@dataclass(frozen=True)
class Seats:
    balance: Balance
    best: Level
    worst: Level
    bound: float  # the furthest from par that any seat can be

    @property
    def gap(self) -> float:
        return self.best.value - self.worst.value


def seat_balance(claims: Claims, lineup: str, variant: str) -> Seats | None:
    """One test for each seat, against par."""
    if not (rows := claims.analysis.level_rows(lineup, variant, SEAT)):
        return None
    widths = np.array([claims.margin(row.error, row.games) for row in rows])
    gaps = np.array([row.value - 1 / len(rows) for row in rows])
    alike = seats_are_alike(claims.analysis.design, variant, lineup)
    balance = Balance.UNEQUAL if (np.abs(gaps) > widths).any() and not alike else Balance.RULED_OUT
    return Seats(
        balance if rows[0].games >= FEWEST_GAMES else Balance.TOO_FEW,
        best=rows[gaps.argmax()],
        worst=rows[gaps.argmin()],
        bound=float((np.abs(gaps) + widths).max()),
    )
