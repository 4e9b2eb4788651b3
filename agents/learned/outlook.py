"""The critic's first half: who will hold each district at the end, given all the secrets."""

from agents.learned import named, network
from agents.learned.forward import output, run_counting, run_outlook
from agents.learned.lanes import write
from agents.learned.moment import (
    in_play,
    keepers,
    may_yet_be_played,
    other_points,
    other_points_lead,
    position,
)
from agents.learned.situation import locate_militants
from agents.learned.trunk import cards_worth
from agents.learned.voting import best_rival, most_rival_militants, rank, sign
from agents.runtime.maths import exp
from sim.kernels import kinds
from sim.kernels.bits import has, size
from sim.kernels.effects.move import super_move_targets
from sim.kernels.election import candidates, card_total
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, NOBODY, Array, Record
from sim.kernels.movement import move_targets


@kernel
def write_true_parties(s: Record, r: Record, a: Record, pad: Record) -> None:
    critique, order, unit = pad.critique, pad.order, 1.0 / a.points_unit
    pad.net.rows[network.PARTIES] = r.parties
    for party in range(r.parties):
        critique.standing[party] = 0.0
    for district in range(r.districts):
        if s.representative[district] != NOBODY:
            critique.standing[s.representative[district]] += a.district_worth[district]
    top = 0.0
    for seat in range(r.players):
        critique.points[seat] = other_points(s, r, a, seat)
        for party in range(r.parties):
            main, ally = party == s.main[seat], party == s.ally[seat]
            pays = (main * a.main_worth[party] + ally * a.ally_worth[party]) * unit
            critique.pays[seat, party] = pays
            critique.points[seat] += pays * critique.standing[party]
        top = max(top, critique.points[seat])
    for party in range(r.parties):
        boss, allies, turns, jokers, cards, has_last = -1, 0.0, 0.0, 0.0, 0.0, 0.0
        for seat in range(r.players):
            boss = seat if s.main[seat] == party else boss
            pays = 2.0 * critique.pays[seat, party] * (s.ally[seat] == party)
            allies, turns = allies + pays, turns + pays * order.turns[seat]
            jokers, cards = (
                jokers + pays * has(s.jokers, seat),
                cards + pays * has(s.super_jokers, seat),
            )
            has_last += pays * (order.last == seat)
        led, seat = boss >= 0, max(boss, 0)
        inputs = named.TrueParty(
            is_led=led,
            acts=led & (s.seat == seat),
            turns=led * (order.turns[seat] + (s.seat == seat)),
            is_last=led & (order.last == seat),
            joker=led & has(s.jokers, seat),
            super_joker=led & has(s.super_jokers, seat),
            keeps_card=led & has(keepers(s, r), seat),
            position=led * position(s, r, seat, 0),
            last_position=led * position(s, r, seat, order.rounds_left),
            points=led * (critique.points[seat] - top),
            seen_as_main=led * 2.0 * pad.reading.main[seat, party],
            is_stranger=led & has(critique.strangers, seat),
            is_scripted=led & has(critique.scripted, seat),
            positive_cards=led * cards_worth(r, a, s.hands, seat, 1) / 2.0,
            allies=allies,
            ally_turns=turns,
            ally_jokers=jokers,
            ally_super_jokers=cards,
            ally_is_last=has_last,
            pays=2.0 * critique.pays[s.seat, party],
            standing=(critique.standing[party] - top) / 2.0 + 1.0,
            reserve=min(s.reserve[party], 8) / 4.0 - 1.0,
            other_points=led * 3.0 * other_points_lead(s, r, a, seat),
        )
        write(pad.net.cells, network.TRUE_PARTY_IN, party, inputs)


@inlined
def _share_out(r: Record, pad: Record, district: int, layer: Record, first_row: int) -> None:
    """A vacancy has odds of 1."""
    holder, total = pad.critique.holder, 1.0
    for party in range(r.parties):
        holder[district, party] = exp(output(pad.net, layer, first_row + party, 0))
        total += holder[district, party]
    total = 1.0 / total
    for party in range(r.parties):
        holder[district, party] *= total


@kernel
def foresee_count(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    totals, card, district = pad.ballot.known, 1.0 / a.typical_card, s.district
    for party in range(r.parties):
        totals[party] = card_total(s, party) + s.vignette[district, party]
    for party in range(r.parties):
        stands, militants = has(candidates(s, r, district), party), s.militants[district, party]
        most = most_rival_militants(s, r, district, party)
        lead = (rank(s, r, party, totals[party]) - best_rival(s, r, totals, party)) * stands
        laid, scale = 0, 0.5 * card / max(militants, most, 1)
        for seat in range(r.players):
            laid += s.face_down[seat, party]
        inputs = named.Count(
            stands=stands,
            militants=militants / 2.0,
            militant_lead=3.0 * (militants - most) / max(militants + most, 1),
            has_most=sign(militants - most),
            vignette=s.vignette[district, party] * card,
            total=totals[party] * card / 2.0,
            face_up=s.face_up_total[party] * card / 2.0,
            laid=laid / 2.0,
            lead=lead * scale,
            is_ahead=sign(lead),
            is_level=stands and lead == 0.0,
            lead_per_turn=4.0 * lead * scale / s.turns_left,
            within_a_card=sign(lead + militants * a.typical_card) * stands,
            safe_from_a_card=sign(lead - most * a.typical_card) * stands,
        )
        write(pad.net.cells, network.COUNT_IN, party, inputs)
    run_counting(pad.net, weights)
    _share_out(r, pad, district, network.COUNT_OUT, 0)


@inlined
def _write_outlook(s: Record, r: Record, a: Record, pad: Record, district: int, row: int) -> None:
    seen, order, pays = pad.situation, pad.order, pad.critique.pays
    total, most, second, is_open = 0.5, 0, 0, has(order.to_vote, district)
    for party in range(r.parties):
        militants = s.militants[district, party]
        second, most = max(second, min(most, militants)), max(most, militants)
        total += militants * militants * seen.pull[party]
    near = move_targets(s, r, district)
    far = super_move_targets(s, r, district) * in_play(r, kinds.SUPER_MOVE)
    is_origin = s.phase == CARRYING and district == s.district
    is_target = s.phase == CARRYING and has(far if s.is_super_move else near, s.district)
    soon, scale = order.soon[district], 3.0 / total
    for party in range(r.parties):
        militants = s.militants[district, party]
        lead = militants - (second if militants == most else most)
        share = militants * militants * seen.pull[party] * scale
        pad.net.parent[network.TO_PARTY, row + party] = party
        inputs = named.Outlook(
            militants=militants / 2.0,
            is_absent=militants == 0,
            lead=lead / 2.0,
            is_ahead=sign(lead),
            share=share,
            share_soon=share * soon,
            vignette=s.vignette[district, party] / a.typical_card,
            is_holder=2.0 * (s.representative[district] == party),
            to_vote=is_open,
            soon=soon,
            absent_soon=soon * (militants == 0),
            near=size(near & seen.occupied[party]) / 2.0,
            far=size(far & seen.crowded[party]),
            being_carried=is_origin * (2.0 * pays[s.seat, party] - 1.0),
            may_arrive=is_target * s.militants[s.district, party] * pays[s.seat, party],
            threat_to_holder=(total - share / scale)
            * scale
            * (s.representative[district] == party),
        )
        write(pad.net.cells, network.OUTLOOK_IN, row + party, inputs)


@kernel
def foresee_city(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> None:
    net, seen, critique = pad.net, pad.situation, pad.critique
    for party in range(r.parties):
        seen.pull[party] = 0.4
        for seat in range(r.players):
            seen.pull[party] += critique.pays[seat, party]
    locate_militants(s, r, seen)
    critique.unsettled = pad.order.to_vote
    critique.unsettled |= s.represented * may_yet_be_played(s, r, kinds.ASSASSINATE)
    row = 0
    for district in range(r.districts):
        if has(critique.unsettled, district):
            _write_outlook(s, r, a, pad, district, row)
            row += r.parties
    net.rows[network.PAIRS] = row
    run_outlook(net, weights)
    row = 0
    for district in range(r.districts):
        if has(critique.unsettled, district):
            _share_out(r, pad, district, network.OUTLOOK_OUT, row)
            row += r.parties
        else:
            for party in range(r.parties):
                critique.holder[district, party] = s.representative[district] == party
