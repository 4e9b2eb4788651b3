"""Points and shares of the win, from the kernel that scores a game."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.errors import InputError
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
    rules: Rules, holders: ArrayLike, mains: ArrayLike, allies: ArrayLike, paid: ArrayLike = 0
) -> Standings:
    """If these parties, or NOBODY, held the districts of a city with no militants.

    Parties go by their index. `holders` is [game, district], and the others [game, seat].
    """
    paid = np.broadcast_to(paid, np.shape(mains))
    cities = tuple(np.array(each, np.int16, order="C") for each in (holders, mains, allies, paid))
    points, shares = np.empty(cities[1].shape, np.int64), np.empty(cities[1].shape)
    entries.supposed_standings(_scratch(), pack(rules), cities, points, shares)  # type: ignore[arg-type]
    return points, shares


class Elections(NamedTuple):
    """Those of several games, end to end. Parties and districts go by their index."""

    counts: ArrayLike  # how many each game has
    round: ArrayLike
    district: ArrayLike
    winner: ArrayLike  # or NOBODY
    assassinated_in: ArrayLike  # a round, or 0


def round_standings(
    rules: Rules, rounds: int, mains: ArrayLike, allies: ArrayLike, elections: Elections
) -> tuple[NDArray[np.int8], NDArray[np.int32]]:
    """The last holders, as [district, game], and the points before costs.

    Those are laid out as [round - 1, seat, game].
    """
    goals = tuple(np.array(each, np.int8, order="C") for each in (mains, allies))
    counts, *columns = map(_read_only, elections)
    if counts.min(initial=0) < 0 or any(len(each) != counts.sum() for each in columns):
        raise InputError("the stored elections do not match their games.")
    holders = np.full((len(rules.board.districts), len(counts)), layout.NOBODY, np.int8)
    points = np.empty((rounds, rules.players, len(counts)), np.int32)
    entries.round_standings(_scratch(), pack(rules), goals, counts, tuple(columns), holders, points)  # type: ignore[arg-type]
    return holders, points


def _read_only(values: ArrayLike) -> NDArray[np.int32]:
    """As Arrow's are, so that those need no copy and the kernel is compiled for one type."""
    array = np.ascontiguousarray(values, np.int32).view()
    array.flags.writeable = False
    return array


def _scratch() -> tuple[Array, Array]:
    return layout.records(layout.STATE), layout.records(layout.HOLDINGS)
