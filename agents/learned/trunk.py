"""The policy's inputs about the seat that acts, its opponents and the parties."""

import math

from agents.learned import named, network
from agents.learned.lanes import write
from agents.learned.moment import (
    house_input,
    keepers,
    near_majority,
    other_points,
    other_points_lead,
    position,
)
from agents.learned.voting import sign
from sim.kernels.bits import has, size
from sim.kernels.cards import known_hands
from sim.kernels.holding import effect_uses_left, rounds_of_rest, uses_left
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import ASSASSINATE, FIRST_EFFECT, SUPER_BALLOT, SUPER_MOVE, SUPER_RECRUIT
from sim.kernels.layout import Record
from sim.kernels.scoring import lead
from sim.kernels.turns import goes_on_until_all_pass


@inlined
def cards_worth(r: Record, a: Record, hands: Record, seat: int, side: int) -> float:
    """The sum of a hand's positive cards, or of its negative ones, in typical cards."""
    total = 0
    for rank in range(r.ranks):
        total += max(side * r.card_value[rank], 0) * hands.copies[seat, rank]
    return total / a.typical_card


@inlined
def _likely_worth(s: Record, r: Record, a: Record, seat: int) -> float:
    """Of another seat's positive cards. A drawn hand shows nothing but its size."""
    if r.shared_pile:
        return 0.75 * s.hands.count[seat]
    return cards_worth(r, a, known_hands(s, r), seat, 1)


@inlined
def _uses_to_spare(s: Record, r: Record, order: Record, seat: int, kind: int) -> float:
    """0 with one for every round left, and down to -1 with none."""
    if not (r.uses[kind - FIRST_EFFECT] and has(keepers(s, r), seat)):
        return 0.0
    return min(effect_uses_left(s, r, seat, kind) / (order.rounds_left + 1.0), 1.0) - 1.0


@inlined
def _write_own(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    seen, order = pad.situation, pad.order
    points = outlook = -1e9
    scripted = 0.0
    for seat in range(r.players):
        if seat != me:
            points, outlook = max(points, seen.points[seat]), max(outlook, seen.outlook[seat])
            scripted += pad.reading.scripted[seat]
    rivals, lead_in_others = 1.0 / (r.players - 1), other_points_lead(s, r, a, me)
    inputs = named.Own(
        turns=order.turns[me],
        is_last=order.last == me,
        position=position(s, r, me, 0),
        next_position=position(s, r, me, 1),
        last_position=position(s, r, me, order.rounds_left),
        joker=has(s.jokers, me),
        super_joker=has(s.super_jokers, me),
        keeps_card=has(keepers(s, r), me),
        plays_left=has(keepers(s, r), me) * min(order.rounds_left + 1.0, uses_left(s, r, me)) / 3.0,
        rivals_holding=size(s.super_jokers & ~(1 << me)) * rivals,
        rivals_keeping=size(keepers(s, r) & ~(1 << me)) * rivals,
        points=(seen.points[me] - points) / 1.5,
        outlook=(seen.outlook[me] - outlook) / 1.5,
        chance=3.0 * seen.danger[me] - 1.0,
        positive_cards=cards_worth(r, a, s.hands, me, 1) / 2.0 - 1.0,
        negative_cards=cards_worth(r, a, s.hands, me, -1),
        drawn_cards=r.shared_pile * s.hands.count[me] / 4.0,
        spare_moves=_uses_to_spare(s, r, order, me, SUPER_MOVE),
        spare_recruits=_uses_to_spare(s, r, order, me, SUPER_RECRUIT),
        spare_ballots=_uses_to_spare(s, r, order, me, SUPER_BALLOT),
        spare_assassinations=_uses_to_spare(s, r, order, me, ASSASSINATE),
        scripted_rivals=2.0 * scripted * rivals,
        other_points_lead=2.0 * lead_in_others,
        has_most_other_points=2.0 * sign(lead_in_others),
        house_0=house_input(s, r, 0, me, 0),
        house_1=house_input(s, r, 1, me, 0),
        house_2=house_input(s, r, 2, me, 0),
        house_3=house_input(s, r, 3, me, 0),
        house_4=house_input(s, r, 4, me, 0),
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
    inputs = named.Opponent(
        turns=order.turns[seat],
        wait=order.wait[seat],
        is_last=order.last == seat,
        position=position(s, r, seat, 0),
        next_position=position(s, r, seat, 1) * (order.rounds_left > 0),
        last_position=position(s, r, seat, order.rounds_left),
        joker=has(s.jokers, seat),
        super_joker=has(s.super_jokers, seat),
        keeps_card=has(keepers(s, r), seat),
        points=(seen.points[seat] - seen.points[me]) / 1.5,
        outlook=(seen.outlook[seat] - seen.outlook[me]) / 1.5,
        chance=3.0 * seen.danger[seat] - 1.0,
        certainty=2.0 * certainty - 1.0,
        allied_to_my_main=2.0 * seen.ally[seat, s.main[me]],
        leads_my_ally=2.0 * seen.main[seat, s.ally[me]],
        shares_my_ally=2.0 * seen.ally[seat, s.ally[me]],
        face_down=laid,
        positive_cards=_likely_worth(s, r, a, seat) / 2.0 - 1.0,
        has_passed=goes_on_until_all_pass(s, r) & has(s.passed, seat),
        rest=has(keepers(s, r), seat) * rounds_of_rest(s, seat),
        seems_scripted=2.0 * pad.reading.scripted[seat],
        other_points=3.0 * (other_points(s, r, a, seat) - other_points(s, r, a, me)),
        house_5=house_input(s, r, 5, seat, 0),
        house_6=house_input(s, r, 6, seat, 0),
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
    ahead = lead(s.representatives, r, party) if r.majority_bonus else 0.0
    inputs = named.Party(
        is_main=2.0 * (party == own),
        is_ally=2.0 * (party == s.ally[me]) * a.ally_worth[party] / a.points_unit,
        pays=2.0 * seen.pays[me, party],
        utility=2.0 * seen.utility[party],
        threat=2.0 * seen.threat[party],
        standing=seen.standing[party] / 2.0,
        standing_lead=(seen.standing[party] - seen.standing[own]) / 1.5,
        projected_lead=(seen.projected[party] - seen.projected[own]) / 1.5,
        standing_near_end=(seen.standing[party] - seen.points[me]) * nearness,
        projected_near_end=(seen.projected[party] - seen.outlook[me]) * nearness,
        this_round=1.5 * seen.this_round[party],
        at_stake=4.0 * seen.at_stake[party],
        mains=2.0 * mains - 1.0,
        allies=2.0 * allies - 1.0,
        main_turns=main_turns,
        ally_turns=ally_turns,
        jokers=2.0 * jokers,
        super_jokers=2.0 * super_jokers,
        main_is_last=(not is_last) * 2.0 * seen.main[order.last, party],
        ally_is_last=(not is_last) * 2.0 * seen.ally[order.last, party],
        seen_as_main=3.0 * pad.reading.main[me, party] - 0.5,
        seen_as_ally=3.0 * pad.reading.ally[me, party] - 0.5,
        reserve=min(s.reserve[party], 8) / 4.0 - 1.0,
        no_reserve=s.reserve[party] == 0,
        militants=3.0 * militants / r.districts - 2.0,
        near_majority=near_majority(r, s.representatives[party]),
        bonus_lead=r.majority_bonus * ahead / 6.0,
        house_7=house_input(s, r, 7, me, party),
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
