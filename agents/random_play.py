"""`random`: a uniform choice among the distinct legal decisions."""

from sim.kernels.bits import seldom
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Key, Record
from sim.kernels.legality import (
    count_possible,
    is_allowed,
    next_legal,
    nth_possible,
    possible_action,
)

_DRAWS = 20  # of a possible action, before all the legal ones are walked


@kernel
def _allowed_action(s: Record, r: Record, possible: int, key: Key) -> int:
    for attempt in range(_DRAWS if possible else 0):
        action = possible_action(s, r, below(draw(key, attempt), possible))
        if is_allowed(s, r, action):
            return action
    chosen, count, (action, n) = -1, 0, next_legal(s, r, 0)
    while action >= 0:
        count += 1
        if below(draw(key, _DRAWS + count), count) == 0:
            chosen = action
        action, n = next_legal(s, r, n)
    return chosen


@inlined
def random_action(s: Record, r: Record, key: Key) -> int:
    possible = count_possible(s, r)
    if seldom(r.house.restricted != 0):
        return _allowed_action(s, r, possible, key)
    return nth_possible(s, r, below(key, possible))
