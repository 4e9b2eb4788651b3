"""Points and shares of the win, from the kernel that scores a game."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.kernels import entries, layout
from sim.kernels.layout import Array
from sim.packing import pack
from sim.records import field
from sim.rules import Rules

# Points, and shares of the win: each has a row for each game and a column for each seat.
Standings = tuple[NDArray[np.int64], NDArray[np.float64]]


def standings(states: Array, packed: Array) -> Standings:
    shape = (len(states), field(packed, "players"))
    points, shares = np.empty(shape, np.int64), np.empty(shape)
    entries.standings(states, packed, layout.records(layout.HOLDINGS), points, shares)
    return points, shares


def supposed_standings(
    rules: Rules, holders: ArrayLike, mains: ArrayLike, allies: ArrayLike
) -> Standings:
    """If these parties, or NOBODY, held the districts of a city with no militants.

    Parties go by their index. `holders` is [game, district], and the others [game, seat].
    """
    cities = tuple(np.array(each, np.int8, order="C") for each in (holders, mains, allies))
    points, shares = np.empty(cities[1].shape, np.int64), np.empty(cities[1].shape)
    scratch = (layout.records(layout.STATE), layout.records(layout.HOLDINGS))
    entries.supposed_standings(scratch, pack(rules), cities, points, shares)  # type: ignore[arg-type]
    return points, shares
