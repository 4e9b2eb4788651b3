"""Actions as indices into one fixed list, and the mask of those that are legal.

The list has every action that the pieces allow, whether or not the options are on. Trained models
depend on its order.
"""

import numpy as np

from sim.kernels import kinds
from sim.kernels.bits import has, size
from sim.kernels.house import index_among_them
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import UNKNOWN_KIND, Array, Record
from sim.kernels.legality import next_legal
from sim.kernels.super_joker import AIM, END_OF_KINDS, NOTHING, PARTY, target_of
from sim.limits import MAX_VALUE

NO_INDEX = -1
# The kinds of effect that name nothing, a party and a district. Each group has its own section.
_EFFECTS = range(kinds.FIRST_EFFECT, END_OF_KINDS)
PLAIN = [kind for kind in _EFFECTS if AIM[kind] == NOTHING]
ON_PARTIES = [kind for kind in _EFFECTS if AIM[kind] == PARTY]
ON_DISTRICTS = [kind for kind in _EFFECTS if AIM[kind] > PARTY]
_COUNTS = (len(PLAIN), len(ON_PARTIES), len(ON_DISTRICTS))
_PLACE = np.zeros(END_OF_KINDS, np.int64)  # by kind, within its group
for _group in (PLAIN, ON_PARTIES, ON_DISTRICTS):
    _PLACE[_group] = range(len(_group))


@inlined
def _sections(r: Record) -> tuple[int, int, int, int, int]:
    """Where the moves, recruits, cards, Jokers and effects on districts begin."""
    moves = 2 + _COUNTS[0]
    recruits = moves + r.parties * r.first_road[r.districts]
    cards = recruits + 3 * r.parties * r.districts
    jokers = cards + r.parties * r.ranks
    return moves, recruits, cards, jokers, jokers + (1 + _COUNTS[1]) * r.parties


@inlined
def _first_house_index(r: Record) -> int:
    return _sections(r)[4] + _COUNTS[2] * r.districts


@inlined
def index_count(r: Record) -> int:
    return _first_house_index(r) + r.house.first_index[r.house.actions]


@inlined
def index_of(r: Record, action: int) -> int:
    kind, party, origin, target = kinds.decode(action)
    moves, recruits, cards, jokers, on_districts = _sections(r)
    if kind == kinds.MOVE and has(r.neighbours[origin], target):
        road = r.first_road[origin] + size(r.neighbours[origin] & (1 << target) - 1)
        return moves + party * r.first_road[r.districts] + road
    if kind == kinds.CARD:
        return cards + party * r.ranks + r.rank_of[kinds.card_value(action) + MAX_VALUE]
    if kind == kinds.RECRUIT or kind == kinds.CARRY or kind == kinds.PLACE:
        section = (kind == kinds.CARRY) + 2 * (kind == kinds.PLACE)
        return recruits + (section * r.parties + party) * r.districts + target
    if kind == kinds.JOKER:
        return jokers + party
    if kind == kinds.PASS or kind == kinds.STOP:
        return int(kind == kinds.STOP)
    if kind >= kinds.FIRST_HOUSE_KIND:
        return _first_house_index(r) + index_among_them(r, action)
    if kind < kinds.FIRST_EFFECT:
        return NO_INDEX
    if AIM[kind] == NOTHING:
        return 2 + _PLACE[kind]
    if AIM[kind] == PARTY:
        return jokers + (1 + _PLACE[kind]) * r.parties + party
    return on_districts + _PLACE[kind] * r.districts + target_of(action)


@kernel
def legal_mask(s: Record, r: Record, mask: Array, codes: Array) -> None:
    """Set each legal action's place in a mask of `index_count` zeros, and put its code there."""
    action, n = next_legal(s, r, 0)
    while action >= 0:
        index = index_of(r, action)
        if 0 <= index < len(mask):
            mask[index], codes[index] = 1, action
        else:
            s.fault = UNKNOWN_KIND
        action, n = next_legal(s, r, n)
