"""What is legal: an action that the rules make possible, and that no house rule forbids."""

from sim.kernels import carrying, election, hooks, kinds, movement, super_joker
from sim.kernels.bits import first, has, seldom
from sim.kernels.effects.move import super_move_targets
from sim.kernels.effects.recruit import nth_place, place_targets, placeable
from sim.kernels.house import nth_house_action
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, ELECTION, MOVEMENT, PLACING, Record
from sim.kernels.pieces import free_to_leave

BEYOND = 1 << 30  # more actions than any position has


@inlined
def nth_possible(s: Record, r: Record, n: int) -> int:
    """The n-th possible action. Counting and picking share this one walk, and no list is built."""
    if s.phase == ELECTION:
        action = election.nth_election_play(s, r, n)  # the Super Ballot is among these
    elif s.phase == MOVEMENT:
        action = movement.nth_movement(s, r, n)
        if action < 0 and has(s.super_jokers, s.seat):
            action = super_joker.nth_effect(s, r, ~action)
    elif s.phase == CARRYING:
        return carrying.nth_carry(s, r, n)
    elif s.phase == PLACING:
        return nth_place(s, r, n)
    else:
        return ~n
    return nth_house_action(s, r, ~action) if seldom(r.house.actions > 0) and action < 0 else action


@inlined
def count_possible(s: Record, r: Record) -> int:
    return BEYOND - ~nth_possible(s, r, BEYOND)


@kernel
def possible_action(s: Record, r: Record, n: int) -> int:
    """`nth_possible` away from the hot path, so that it is compiled once."""
    return nth_possible(s, r, n)


@kernel
def _allows_a_step(s: Record, r: Record, step: int, parties: int, targets: int) -> bool:
    """Whether some party may be carried to, or placed in, some target. `step` lacks those two."""
    while parties:
        party, parties, left = first(parties), parties & parties - 1, targets
        while left:
            target, left = first(left), left & left - 1
            if hooks.ask(s, r, hooks.ALLOWS, step | kinds.encode(0, party, 0, target), 0, 1):
                return True
    return False


@inlined
def is_allowed(s: Record, r: Record, action: int) -> bool:
    """Whether a possible action is legal. One that leads to steps needs a first step that is."""
    kind, restricted = kinds.full_kind(action), r.house.restricted
    if has(restricted, kind) and not hooks.ask(s, r, hooks.ALLOWS, action, 0, 1):
        return False
    if kind == kinds.SUPER_MOVE and has(restricted, kinds.CARRY):
        origin = kinds.decode(action)[2]
        parties, targets = free_to_leave(s, r, origin), super_move_targets(s, r, origin)
        return _allows_a_step(s, r, kinds.encode(kinds.CARRY, 0, origin, 0), parties, targets)
    if kind == kinds.SUPER_RECRUIT and has(restricted, kinds.PLACE):
        return _allows_a_step(s, r, kinds.PLACE, placeable(s, r), place_targets(s, r))
    return True


@kernel
def next_legal(s: Record, r: Record, n: int) -> tuple[int, int]:
    """The first legal action from the n-th possible one on, or -1, and the n to go on from."""
    while True:
        action = possible_action(s, r, n)
        n += 1
        if action < 0 or is_allowed(s, r, action):
            return max(action, -1), n


@kernel
def is_legal(s: Record, r: Record, action: int) -> bool:
    for n in range(BEYOND):
        possible = possible_action(s, r, n)
        if possible < 0 or possible == action:
            break
    return possible >= 0 and is_allowed(s, r, action)
