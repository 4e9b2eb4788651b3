"""The critic: each seat's chance of winning, in a game whose secrets are all known."""

import math

from agents.learned import named, network
from agents.learned.forward import output, run_contest, run_critic_trunk
from agents.learned.lanes import write
from agents.learned.moment import (
    house_input,
    keepers,
    other_points,
    other_points_lead,
    position,
    work_out_order,
    write_moment,
)
from agents.learned.outlook import foresee_city, foresee_count, write_true_parties
from agents.learned.voting import sign
from agents.runtime.maths import exp, rough_log2
from sim.kernels.bits import has
from sim.kernels.holding import rounds_of_rest, uses_left
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ELECTION, GAME_OVER, Array, Record
from sim.kernels.scoring import lead, real_holdings, share_win, tie_breaker

_LEAST_SPREAD = 0.01  # squared; it keeps a sure thing finite


@inlined
def _expect_points(s: Record, r: Record, a: Record, critique: Record, voting: int) -> None:
    """The mean and spread of the points from every district but the one voting."""
    for party in range(r.parties):
        critique.square[party] = 0.0
    for seat in range(r.players):
        critique.mean[seat] = other_points(s, r, a, seat)
    for district in range(r.districts):
        worth = a.district_worth[district] * (district != voting)
        for party in range(r.parties):
            critique.square[party] += critique.holder[district, party] * worth * worth
        for seat in range(r.players):
            main, ally = s.main[seat], s.ally[seat]
            gain = critique.holder[district, main] * critique.pays[seat, main]
            gain += critique.holder[district, ally] * critique.pays[seat, ally]
            critique.gain[district, seat] = gain * worth
            critique.mean[seat] += gain * worth
    for seat in range(r.players):
        for rival in range(seat):
            variance = 0.0
            for party in range(r.parties):
                gap = critique.pays[seat, party] - critique.pays[rival, party]
                variance += critique.square[party] * gap * gap
            for district in range(r.districts):
                gap = critique.gain[district, seat] - critique.gain[district, rival]
                variance -= gap * gap
            spread = math.sqrt(max(variance, 0.0) + _LEAST_SPREAD)
            critique.spread[seat, rival] = critique.spread[rival, seat] = spread


@inlined
def _rough_chances(r: Record, a: Record, critique: Record, voting: int) -> None:
    """From each seat's duels with the others, for each result of the election under way."""
    for seat in range(r.players):
        critique.rough[seat] = 1e-4
        for rival in range(r.players):
            critique.ahead[seat, rival] = 0.0
    vacant = 1.0
    for winner in range(0 if voting >= 0 else r.parties, r.parties + 1):
        party, is_party = min(winner, r.parties - 1), winner < r.parties
        chance = critique.holder[voting, party] if is_party else max(vacant, 0.0)
        worth = a.district_worth[voting] if is_party else 0.0
        vacant -= chance
        if chance < 0.002:
            continue
        for seat in range(r.players):
            critique.odds[seat] = 1.0
            for rival in range(seat):
                gap = critique.mean[seat] - critique.mean[rival]
                gap += worth * (critique.pays[seat, party] - critique.pays[rival, party])
                ahead = 1.0 / (1.0 + exp(-1.5 * gap / critique.spread[seat, rival]))
                critique.odds[seat] *= ahead
                critique.odds[rival] *= 1.0 - ahead
                critique.ahead[seat, rival] += chance * ahead
                critique.ahead[rival, seat] += chance * (1.0 - ahead)
        total = 1e-12
        for seat in range(r.players):
            total += critique.odds[seat]
        for seat in range(r.players):
            critique.rough[seat] += chance * critique.odds[seat] / total


@inlined
def _write_contest(s: Record, r: Record, a: Record, pad: Record) -> None:
    net, critique, order, row = pad.net, pad.critique, pad.order, 0
    for seat in range(r.players):
        lead_in_others = other_points_lead(s, r, a, seat)
        own = named.Seat(
            chance=3.0 * critique.rough[seat] - 1.0,
            log_chance=rough_log2(critique.rough[seat]) / 4.0 + 1.0,
            acts=s.seat == seat,
            turns=order.turns[seat] + (s.seat == seat),
            is_last=order.last == seat,
            position=position(s, r, seat, 0),
            next_position=position(s, r, seat, 1) * (order.rounds_left > 0),
            last_position=position(s, r, seat, order.rounds_left),
            joker=has(s.jokers, seat),
            super_joker=has(s.super_jokers, seat),
            plays_left=has(keepers(s, r), seat)
            * min(order.rounds_left + 0.0, uses_left(s, r, seat))
            / 2.0,
            main_is_seen=3.0 * pad.reading.main[seat, s.main[seat]] - 1.0,
            ally_is_seen=3.0 * pad.reading.ally[seat, s.ally[seat]] - 1.0,
            is_stranger=has(critique.strangers, seat),
            is_scripted=has(critique.scripted, seat),
            keeps_card=has(keepers(s, r), seat),
            rest=has(keepers(s, r), seat) * rounds_of_rest(s, seat),
            bonus_lead=r.majority_bonus
            * min(max(lead(s.representatives, r, s.main[seat]), -3.0), 2.0)
            / 4.0,
            other_points_lead=2.0 * lead_in_others,
            has_most_other_points=2.0 * sign(lead_in_others),
            house_0=house_input(s, r, 0, seat, 0),
            house_1=house_input(s, r, 1, seat, 0),
            house_2=house_input(s, r, 2, seat, 0),
        )
        write(net.cells, network.SEAT_IN, seat, own)
        for rival in range(r.players):
            if rival != seat:
                gap, spread = (
                    critique.mean[seat] - critique.mean[rival],
                    critique.spread[seat, rival],
                )
                others = other_points(s, r, a, seat) - other_points(s, r, a, rival)
                duel = named.Duel(
                    ahead=4.0 * critique.ahead[seat, rival] - 2.0,
                    gap_in_spreads=gap / spread / 2.0,
                    gap=gap / 1.5,
                    spread=spread - 1.0,
                    points=(critique.points[seat] - critique.points[rival]) / 1.5,
                    allied_to_rival=s.ally[seat] == s.main[rival],
                    rival_is_allied=s.main[seat] == s.ally[rival],
                    same_ally=s.ally[seat] == s.ally[rival],
                    tie_break=(tie_breaker(s, r, seat) - tie_breaker(s, r, rival)) / 2.0,
                    rival_chance=3.0 * critique.rough[rival] - 1.0,
                    other_points=2.0 * others,
                    has_more_other_points=2.0 * sign(others),
                )
                write(net.cells, network.DUEL_IN, row, duel)
                net.parent[network.TO_SEAT, row], net.parent[network.TO_RIVAL, row] = seat, rival
                net.factor[network.EVENLY, row] = 1.0 / (r.players - 1)
                row += 1
    net.rows[network.SEATS], net.rows[network.DUELS] = r.players, row


@kernel
def criticise(s: Record, r: Record, a: Record, weights: Array, pad: Record, afresh: bool) -> None:
    """Fill `pad.result`. Within an election, only `afresh` looks at the other districts again."""
    net, critique = pad.net, pad.critique
    work_out_order(s, r, pad.order)
    write_moment(s, r, a, pad, network.TRUE_MOMENT_IN)
    write_true_parties(s, r, a, pad)
    run_critic_trunk(net, weights)
    voting = s.district + 0 if s.phase == ELECTION else -1
    if afresh or voting < 0:
        foresee_city(s, r, a, weights, pad)
    if voting >= 0:
        foresee_count(s, r, a, weights, pad)
    _expect_points(s, r, a, critique, voting)
    _rough_chances(r, a, critique, voting)
    _write_contest(s, r, a, pad)
    run_contest(net, weights)
    total = 0.0
    for seat in range(r.players):
        pad.result[seat] = critique.rough[seat] * exp(output(net, network.WIN_OUT, seat, 0))
        total += pad.result[seat]
    for seat in range(r.players):
        pad.result[seat] /= total


@kernel
def value_of(w: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    """Fill `pad.result`, for a game that may be over."""
    if w.phase == GAME_OVER or w.fault:
        real_holdings(pad.judgement.held, w, r)
        share_win(pad.judgement.held, w, r, pad.result)
    else:
        criticise(w, r, a, weights, pad, True)


def judge(w: Record, r: Record, a: Record, weights: Array, pad: Record) -> int:
    value_of(w, r, a, weights, pad)
    return 0
