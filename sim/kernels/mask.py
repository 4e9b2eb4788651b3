"""Actions as indices into one fixed list, and the mask of those that are legal.

The list has every action that the pieces allow, whether or not the options are on. Trained models
depend on its order.
"""

from sim.kernels import kinds
from sim.kernels.bits import has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import UNKNOWN_KIND, Array, Record
from sim.kernels.rounds import BEYOND, legal_action
from sim.limits import MAX_VALUE

NO_INDEX = -1


@inlined
def _sections(r: Record) -> tuple[int, int, int, int, int]:
    """Where the moves, recruits, cards, Jokers and Super Moves begin."""
    moves = 3
    recruits = moves + r.parties * r.first_road[r.districts]
    cards = recruits + 3 * r.parties * r.districts
    jokers = cards + r.parties * size(r.distinct_cards)
    return moves, recruits, cards, jokers, jokers + 2 * r.parties


@inlined
def index_count(r: Record) -> int:
    return _sections(r)[4] + 2 * r.districts


@inlined
def index_of(r: Record, action: int) -> int:
    kind, party, origin, target = kinds.decode(action)
    moves, recruits, cards, jokers, super_moves = _sections(r)
    if kind == kinds.MOVE and has(r.neighbours[origin], target):
        road = r.first_road[origin] + size(r.neighbours[origin] & (1 << target) - 1)
        return moves + party * r.first_road[r.districts] + road
    if kind == kinds.CARD:
        slots = r.slots_of_value[kinds.card_value(action) + MAX_VALUE]
        lower = size(r.distinct_cards & (slots & -slots) - 1)
        return cards + party * size(r.distinct_cards) + lower
    if kind == kinds.RECRUIT or kind == kinds.CARRY or kind == kinds.PLACE:
        section = (kind == kinds.CARRY) + 2 * (kind == kinds.PLACE)
        return recruits + (section * r.parties + party) * r.districts + target
    if kind == kinds.JOKER or kind == kinds.SUPER_BALLOT:
        return jokers + (kind == kinds.SUPER_BALLOT) * r.parties + party
    if kind == kinds.SUPER_MOVE:
        return super_moves + origin
    if kind == kinds.ASSASSINATE:
        return super_moves + r.districts + target
    if kind == kinds.PASS or kind == kinds.STOP or kind == kinds.SUPER_RECRUIT:
        return (kind == kinds.STOP) + 2 * (kind == kinds.SUPER_RECRUIT)
    return NO_INDEX


@kernel
def legal_mask(s: Record, r: Record, mask: Array, codes: Array) -> None:
    """Set each legal action's place in a mask of `index_count` zeros, and put its code there."""
    for n in range(BEYOND):
        action = legal_action(s, r, n)
        if action < 0:
            return
        index = index_of(r, action)
        if 0 <= index < len(mask):
            mask[index], codes[index] = 1, action
        else:
            s.fault = UNKNOWN_KIND
