"""Rough sums from the view of the seat to act: who backs what, and who is likely to win.

They are inputs, which training may trust or ignore. None of their constants is tuned.
"""

import math

from agents.learned.moment import other_points
from agents.runtime.maths import rough_exp2
from sim.kernels.bits import has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ELECTION, NOBODY, P, Record

VACANCY = 0.5  # the strength of whoever may yet come to a district
_BALANCINGS = 3


@inlined
def locate_militants(s: Record, r: Record, seen: Record) -> None:
    for party in range(r.parties):
        occupied = crowded = 0
        for district in range(r.districts):
            occupied |= (s.militants[district, party] > 0) << district
            crowded |= (s.militants[district, party] > 1) << district
        seen.occupied[party], seen.crowded[party] = occupied, crowded


@inlined
def _balance(r: Record, seen: Record, own: int) -> None:
    """Scale the guesses at main parties until each seat has one, and no party has two backers.

    This is Sinkhorn's algorithm. A further row stands for the parties that nobody backs.
    """
    by_seat, by_party = seen.seat_scale, seen.party_scale
    for party in range(r.parties):
        by_party[party] = 1.0
    for balancing in range(_BALANCINGS):
        for seat in range(r.players):
            total = 1e-12
            for party in range(r.parties):
                total += seen.main[seat, party] * by_party[party]
            by_seat[seat] = 1.0 / total
        if balancing == _BALANCINGS - 1:
            break
        total = 1e-12
        for party in range(r.parties):
            total += by_party[party] * (party != own)
        unbacked = (r.parties - r.players) / total
        for party in range(r.parties):
            total = 1e-12 + unbacked * (party != own)
            for seat in range(r.players):
                total += seen.main[seat, party] * by_seat[seat]
            by_party[party] = 1.0 / total
    for seat in range(r.players):
        for party in range(r.parties):
            seen.main[seat, party] *= by_seat[seat] * by_party[party]


@inlined
def _believe(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    """The reader's guesses, given that main parties differ and that this seat knows its own."""
    seen, reading, main, ally = pad.situation, pad.reading, s.main[me], s.ally[me]
    believer = (me * P + main) * P + ally
    if reading.believer == believer:  # as it is all through a Super Move
        return
    reading.believer = believer
    for seat in range(r.players):
        for party in range(P):  # loops of a fixed length are done several steps at once
            seen.main[seat, party] = reading.main[seat, party] * (party != main)
            seen.ally[seat, party] = reading.ally[seat, party]
    for party in range(P):
        seen.main[me, party], seen.ally[me, party] = party == main, party == ally
    if not r.open_goals:
        _balance(r, seen, main)
    unit = 1.0 / a.points_unit
    for party in range(P):
        seen.backing[party] = 0.4
    for seat in range(r.players):
        for party in range(P):
            as_main = seen.main[seat, party] * a.main_worth[party]
            seen.pays[seat, party] = (as_main + seen.ally[seat, party] * a.ally_worth[party]) * unit
            seen.backing[party] += seen.pays[seat, party]


@inlined
def _project(s: Record, r: Record, a: Record, pad: Record) -> None:
    seen, order = pad.situation, pad.order
    for party in range(P):
        seen.standing[party] = seen.projected[party] = 0.0
        seen.this_round[party] = seen.at_stake[party] = 0.0
    for district in range(r.districts):
        worth, holder = a.district_worth[district], s.representative[district]
        if holder != NOBODY:
            seen.standing[holder] += worth
            seen.projected[holder] += worth
        is_open = has(order.to_vote, district)
        if s.phase == ELECTION and not is_open:
            continue
        total = VACANCY
        for party in range(r.parties):
            opinion, might = s.vignette[district, party], seen.backing[party]
            seen.might[district, party] = might * rough_exp2(0.75 * opinion) if opinion else might
            seen.strength[party] = s.militants[district, party] ** 2 * seen.might[district, party]
            total += seen.strength[party]
        seen.total[district] = total
        if not is_open:
            continue
        later = order.soon[district] * (s.phase != ELECTION or district != s.district)
        scale = 1.0 / total
        for party in range(r.parties):
            share = seen.strength[party] * scale
            seen.projected[party] += worth * share
            seen.this_round[party] += worth * share * later
            seen.at_stake[party] += worth * share * (1.0 - share) * later


@kernel
def size_up(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    seen = pad.situation
    _believe(s, r, a, pad, me)
    _project(s, r, a, pad)
    sharpness, rivals = 3.0 / math.sqrt(1.0 + size(pad.order.to_vote)), 0.0
    for seat in range(r.players):
        points = outlook = 0.0
        for party in range(r.parties):
            points += seen.pays[seat, party] * seen.standing[party]
            outlook += seen.pays[seat, party] * seen.projected[party]
        seen.points[seat] = points + other_points(s, r, a, seat)
        seen.outlook[seat] = outlook + other_points(s, r, a, seat)
    for seat in range(r.players):
        seen.danger[seat] = rough_exp2((seen.outlook[seat] - seen.outlook[me]) * sharpness)
        rivals += seen.danger[seat] * (seat != me)
    for party in range(r.parties):
        threat = 0.0
        for seat in range(r.players):
            threat += seen.pays[seat, party] * seen.danger[seat] * (seat != me)
        seen.threat[party] = threat / rivals
        seen.utility[party] = seen.pays[me, party] - seen.threat[party]
    for seat in range(r.players):
        seen.danger[seat] /= 1.0 + rivals
