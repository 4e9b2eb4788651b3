"""The policy's inputs about the seat that acts, its opponents and the parties."""

import math

from agents.learned import network
from agents.learned.lanes import write
from agents.learned.moment import keepers, position
from agents.learned.situation import pays
from sim.kernels.bits import first, has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Record
from sim.kernels.super_joker import uses_left


@inlined
def cards_worth(r: Record, a: Record, hand: int, sign: int) -> float:
    """The sum of a hand's positive cards, or of its negative ones, in typical cards."""
    total = 0
    while hand:
        total += max(sign * r.card_value[first(hand)], 0)
        hand &= hand - 1
    return total / a.typical_card


@inlined
def _write_own(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    seen, order = pad.situation, pad.order
    points = outlook = -1e9
    for seat in range(r.players):
        if seat != me:
            points, outlook = max(points, seen.points[seat]), max(outlook, seen.outlook[seat])
    rivals = 1.0 / (r.players - 1)
    inputs = (
        order.turns[me],
        order.last == me,
        position(s, r, me, 0),
        position(s, r, me, 1),
        position(s, r, me, order.rounds_left),
        has(s.jokers, me),
        has(s.super_jokers, me),
        has(keepers(s, r), me),
        has(keepers(s, r), me) * min(order.rounds_left + 1.0, uses_left(s, r, me)) / 3.0,
        size(s.super_jokers & ~(1 << me)) * rivals,
        size(keepers(s, r) & ~(1 << me)) * rivals,
        (seen.points[me] - points) / 1.5,
        (seen.outlook[me] - outlook) / 1.5,
        3.0 * seen.danger[me] - 1.0,
        cards_worth(r, a, s.hand[me], 1) / 2.0 - 1.0,
        cards_worth(r, a, s.hand[me], -1),
    )
    write(pad.net.cells, network.OWN_IN, 0, inputs)


@inlined
def _write_opponent(s: Record, r: Record, a: Record, pad: Record, seat: int, row: int) -> None:
    net, seen, order, me = pad.net, pad.situation, pad.order, s.seat
    certainty, laid = 0.0, 0
    for party in range(r.parties):
        certainty = max(certainty, seen.main[seat, party])
        laid += s.face_down[seat, party]
        stake = row * r.parties + party
        net.parent[network.TO_SEAT, stake], net.parent[network.STAKE_TO_PARTY, stake] = row, party
        net.factor[network.IS_MAIN, stake] = seen.main[seat, party]
        net.factor[network.IS_ALLY, stake] = seen.ally[seat, party]
    inputs = (
        order.turns[seat],
        order.wait[seat],
        order.last == seat,
        position(s, r, seat, 0),
        position(s, r, seat, 1) * (order.rounds_left > 0),
        position(s, r, seat, order.rounds_left),
        has(s.jokers, seat),
        has(s.super_jokers, seat),
        has(keepers(s, r), seat),
        (seen.points[seat] - seen.points[me]) / 1.5,
        (seen.outlook[seat] - seen.outlook[me]) / 1.5,
        3.0 * seen.danger[seat] - 1.0,
        2.0 * certainty - 1.0,
        2.0 * seen.ally[seat, s.main[me]],
        2.0 * seen.main[seat, s.ally[me]],
        2.0 * seen.ally[seat, s.ally[me]],
        laid,
        cards_worth(r, a, s.known_hand[seat], 1) / 2.0 - 1.0,
    )
    write(net.cells, network.OPPONENT_IN, row, inputs)


@inlined
def _write_party(s: Record, r: Record, a: Record, pad: Record, me: int, party: int) -> None:
    seen, order = pad.situation, pad.order
    mains = allies = main_turns = ally_turns = jokers = super_jokers = 0.0
    for seat in range(r.players):
        if seat != me:
            main, ally = seen.main[seat, party], seen.ally[seat, party]
            mains, allies = mains + main, allies + ally
            main_turns += main * order.turns[seat]
            ally_turns += ally * order.turns[seat]
            jokers += main * (order.turns[seat] > 0.0) * has(s.jokers, seat)
            super_jokers += main * (order.turns[seat] > 0.0) * has(s.super_jokers, seat)
    militants = 0
    for district in range(r.districts):
        militants += s.militants[district, party]
    own, is_last = s.main[me], order.last == me
    nearness = 1.5 / math.sqrt(1.0 + size(order.to_vote))
    inputs = (
        2.0 * (party == own),
        2.0 * (party == s.ally[me]) * a.ally_worth[party] / a.points_unit,
        2.0 * pays(a, seen, me, party) / a.points_unit,
        2.0 * seen.utility[party],
        2.0 * seen.threat[party],
        seen.standing[party] / 2.0,
        (seen.standing[party] - seen.standing[own]) / 1.5,
        (seen.projected[party] - seen.projected[own]) / 1.5,
        (seen.standing[party] - seen.points[me]) * nearness,
        (seen.projected[party] - seen.outlook[me]) * nearness,
        1.5 * seen.this_round[party],
        4.0 * seen.at_stake[party],
        2.0 * mains - 1.0,
        2.0 * allies - 1.0,
        main_turns,
        ally_turns,
        2.0 * jokers,
        2.0 * super_jokers,
        0.0 if is_last else 2.0 * seen.main[order.last, party],
        0.0 if is_last else 2.0 * seen.ally[order.last, party],
        3.0 * pad.reading.main[me, party] - 0.5,
        3.0 * pad.reading.ally[me, party] - 0.5,
        min(s.reserve[party], 8) / 4.0 - 1.0,
        s.reserve[party] == 0,
        3.0 * militants / r.districts - 2.0,
        2.0 / (1.0 + max(r.majority - s.representatives[party], 0)) if r.majority else 0.0,
    )
    write(pad.net.cells, network.PARTY_IN, party, inputs)


@kernel
def write_trunk(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    rows = pad.net.rows
    rows[network.SEATS], rows[network.PARTIES] = r.players - 1, r.parties
    rows[network.STAKES] = (r.players - 1) * r.parties
    _write_own(s, r, a, pad, me)
    for seat in range(r.players):
        if seat != me:
            _write_opponent(s, r, a, pad, seat, seat - (seat > me))
    for party in range(r.parties):
        _write_party(s, r, a, pad, me, party)
