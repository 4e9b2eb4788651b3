"""The steps of a Super Move, or of a move that takes several militants.

See `movement` for the three sorts of function.
"""

from sim.kernels.bits import nth, size
from sim.kernels.effects.move import super_move_limit, super_move_targets
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import CARRY, STOP, decode, encode
from sim.kernels.layout import MOVEMENT, Record
from sim.kernels.movement import movable, move_targets
from sim.kernels.pieces import free_to_leave, move_militant


@inlined
def carriable(s: Record, r: Record) -> int:
    """The parties that the next carry may take."""
    if not s.is_super_move:
        return movable(s, r, s.district)
    if r.super_move_one_party and s.steps:
        return free_to_leave(s, r, s.district) & 1 << s.last_carried
    return free_to_leave(s, r, s.district)


@inlined
def carry_targets(s: Record, r: Record) -> int:
    if s.is_super_move:
        return super_move_targets(s, r, s.district)
    return move_targets(s, r, s.district)


@inlined
def carries_left(s: Record, r: Record) -> int:
    return (super_move_limit(r) if s.is_super_move else r.militants_per_move) - s.steps


@inlined
def may_stop(s: Record, r: Record) -> bool:
    return s.steps > 0


@kernel
def nth_carry(s: Record, r: Record, n: int) -> int:
    parties, targets = carriable(s, r), carry_targets(s, r)
    carries = size(parties) * size(targets)
    if n < carries:
        target, party = divmod(n, size(parties))
        return encode(CARRY, nth(parties, party), s.district, nth(targets, target))
    n -= carries
    if not may_stop(s, r):
        return ~n
    return STOP if n == 0 else ~(n - 1)


@inlined
def stop(s: Record, r: Record, action: int) -> bool:
    s.phase = MOVEMENT
    return r.super_joker_takes_turn or not s.is_super_move


@inlined
def carry(s: Record, r: Record, action: int) -> bool:
    _, party, _, target = decode(action)
    move_militant(s, party, s.district, target)
    s.steps += 1
    s.last_carried = party
    return (carriable(s, r) == 0 or carries_left(s, r) == 0) and stop(s, r, action)
