"""The policy in the movement phase. A move's score is that of leaving plus that of arriving."""

from agents.learned import network
from agents.learned.city import write_city
from agents.learned.forward import cell, run_moving
from agents.learned.offering import offer_sum
from sim.kernels import kinds, super_joker
from sim.kernels.bits import first, has
from sim.kernels.carrying import carriable, carry_targets, may_stop
from sim.kernels.effects.recruit import place_targets, placeable
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, MOVEMENT, Array, Record
from sim.kernels.movement import movable, move_targets, recruitable
from sim.kernels.turns import may_pass

# The columns of PAIR_OUT. Those of the other outputs are kinds of action.
_LEAVING, _ARRIVING, _CARRIED_OFF, _CARRIED_IN, _RECRUITED, _PLACED = range(6)


@inlined
def _of_pair(pad: Record, district: int, party: int, column: int) -> int:
    return cell(network.PAIR_OUT, pad.net.pair[district, party], column)


@inlined
def _of_kind(kind: int) -> int:
    return cell(network.CITY_OUT, 0, kind)


@kernel
def _offer_journeys(pad: Record, kind: int, origin: int, parties: int, targets: int) -> None:
    leaving, arriving = (_LEAVING, _ARRIVING) if kind == kinds.MOVE else (_CARRIED_OFF, _CARRIED_IN)
    while parties:
        party, parties, left = first(parties), parties & parties - 1, targets
        away = _of_pair(pad, origin, party, leaving)
        while left:
            target, left = first(left), left & left - 1
            action = kinds.encode(kind, party, origin, target)
            offer_sum(pad, action, away, _of_pair(pad, target, party, arriving))


@kernel
def _offer_recruits(pad: Record, kind: int, district: int, parties: int) -> None:
    column = _RECRUITED if kind == kinds.RECRUIT else _PLACED
    while parties:
        party, parties = first(parties), parties & parties - 1
        action = kinds.encode(kind, party, 0, district)
        offer_sum(pad, action, _of_pair(pad, district, party, column), _of_kind(kind))


@inlined
def _offer_super_jokers(s: Record, r: Record, pad: Record) -> None:
    origins = super_joker.targets(s, r, kinds.SUPER_MOVE)
    victims = super_joker.targets(s, r, kinds.ASSASSINATE)
    for district in range(r.districts):
        if has(origins, district):
            action = kinds.encode(kinds.SUPER_MOVE, 0, district, 0)
            target = cell(network.TARGET_OUT, district, kinds.SUPER_MOVE)
            offer_sum(pad, action, target, _of_kind(kinds.SUPER_MOVE))
        if has(victims, district):
            action = kinds.encode(kinds.ASSASSINATE, s.representative[district], 0, district)
            target = cell(network.TARGET_OUT, district, kinds.ASSASSINATE)
            offer_sum(pad, action, target, _of_kind(kinds.ASSASSINATE))
    if super_joker.targets(s, r, kinds.SUPER_RECRUIT):
        own = _of_kind(kinds.SUPER_RECRUIT)
        offer_sum(pad, kinds.SUPER_RECRUIT, own, own)


@kernel
def offer_movements(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    holds_card = s.phase == MOVEMENT and has(s.super_jokers, s.seat)
    write_city(s, r, a, pad)
    pad.net.rows[network.TARGETS] = r.districts * (holds_card or r.house.actions > 0)
    run_moving(pad.net, weights)
    if s.phase == MOVEMENT:
        if may_pass(s, r):
            offer_sum(pad, kinds.PASS, _of_kind(kinds.PASS), _of_kind(kinds.PASS))
        for origin in range(r.districts):
            targets = move_targets(s, r, origin)
            _offer_journeys(pad, kinds.MOVE, origin, movable(s, r, origin), targets)
            _offer_recruits(pad, kinds.RECRUIT, origin, recruitable(s, r, origin))
        if holds_card:
            _offer_super_jokers(s, r, pad)
    elif s.phase == CARRYING:
        _offer_journeys(pad, kinds.CARRY, s.district, carriable(s, r), carry_targets(s, r))
        if may_stop(s, r):
            offer_sum(pad, kinds.STOP, _of_kind(kinds.STOP), _of_kind(kinds.STOP))
    else:
        for district in range(r.districts):
            parties = placeable(s, r) * has(place_targets(s, r), district)
            _offer_recruits(pad, kinds.PLACE, district, parties)
