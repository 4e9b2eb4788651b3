"""Positions as vectors and actions as indices, for programs that learn."""

from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sim.actions import Action
from sim.kernels import entries
from sim.kernels.layout import Array
from sim.rules import Rules


def all_actions(rules: Rules) -> tuple[Action, ...]:
    """The action that each index of a mask stands for."""
    parties, districts = rules.parties, rules.board.names
    roads = [(d.name, to) for d in rules.board.districts for to in d.neighbours]
    return (
        *(Action(kind) for kind in ("pass", "stop", "super_recruit")),
        *(Action("move", party, origin, to) for party, (origin, to) in product(parties, roads)),
        *(
            Action(kind, party, to=to)
            for kind, party, to in product(("recruit", "carry", "place"), parties, districts)
        ),
        *(
            Action("card", party, value=value)
            for party, value in product(parties, sorted(set(rules.hand)))
        ),
        *(Action(kind, party) for kind, party in product(("joker", "super_ballot"), parties)),
        *(Action("super_move", origin=origin) for origin in districts),
        *(Action("assassinate", district=district) for district in districts),
    )


def observations(
    states: Array, packed: Array, tallies: Array, viewers: ArrayLike
) -> NDArray[np.float32]:
    """A row for each game, as its viewer sees it. Viewers are seats, counted from 0."""
    rows = np.empty((len(states), entries.encoding_sizes(packed)[0]), np.float32)
    entries.observe(states, packed, tallies, np.array(viewers, np.int32), rows)
    return rows


def codes_by_index(states: Array, packed: Array) -> NDArray[np.int32]:
    """A row for each game: the code of the legal action at each index of its mask, or -1."""
    codes = np.empty((len(states), entries.encoding_sizes(packed)[1]), np.int32)
    entries.index_legal(states, packed, codes)
    return codes


def masks_of(codes: NDArray[np.int32]) -> NDArray[np.int8]:
    return (codes >= 0).view(np.int8)
