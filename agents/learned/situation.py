"""Rough sums from the view of the seat to act: who backs what, and who is likely to win.

They are inputs, which training may trust or ignore. None of their constants is tuned.
"""

import math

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
def _believe(s: Record, r: Record, pad: Record, me: int) -> None:
    """The reader's guesses, given that main parties differ and that this seat knows its own."""
    seen, reading = pad.situation, pad.reading
    for seat in range(r.players):
        for party in range(P):
            seen.main[seat, party] = reading.main[seat, party] * (party != s.main[me])
            seen.ally[seat, party] = reading.ally[seat, party]
    for party in range(P):
        seen.main[me, party], seen.ally[me, party] = party == s.main[me], party == s.ally[me]
        seen.pull[party] = party != s.main[me]  # until the end: its chance of being nobody's
    for balancing in range(_BALANCINGS * (not r.open_goals)):
        for party in range(r.parties if balancing else 0):
            total = seen.pull[party] + 1e-12
            for seat in range(r.players):
                total += seen.main[seat, party]
            total = 1.0 / total
            seen.pull[party] *= total
            for seat in range(r.players):
                seen.main[seat, party] *= total
        for seat in range(r.players):
            total = 1e-12
            for party in range(r.parties):
                total += seen.main[seat, party]
            total = 1.0 / total
            for party in range(r.parties):
                seen.main[seat, party] *= total
        total = 1e-12
        for party in range(r.parties):
            total += seen.pull[party]
        total = (r.parties - r.players) / total
        for party in range(r.parties):
            seen.pull[party] *= total


@inlined
def pays(a: Record, seen: Record, seat: int, party: int) -> float:
    """A seat's likely points for one of a party's Representatives, in the agent's own units."""
    return (
        seen.main[seat, party] * a.main_worth[party] + seen.ally[seat, party] * a.ally_worth[party]
    )


@inlined
def _project(s: Record, r: Record, a: Record, pad: Record) -> None:
    seen, order = pad.situation, pad.order
    for party in range(P):  # loops of a fixed length are done several steps at once
        backing = 0.0
        for seat in range(r.players):
            backing += pays(a, seen, seat, party)
        seen.pull[party] = 0.4 + backing / a.points_unit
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
        for party in range(P):
            vignette = rough_exp2(0.75 * s.vignettes.opinion[district, party])
            seen.might[district, party] = seen.pull[party] * vignette
            total += s.militants[district, party] ** 2 * seen.might[district, party]
        seen.total[district], scale = total, is_open / total
        later = order.soon[district] * (s.phase != ELECTION or district != s.district)
        for party in range(P):
            share = s.militants[district, party] ** 2 * seen.might[district, party] * scale
            seen.projected[party] += worth * share
            seen.this_round[party] += worth * share * later
            seen.at_stake[party] += worth * share * (1.0 - share) * later


@kernel
def size_up(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    seen, unit = pad.situation, 1.0 / a.points_unit
    _believe(s, r, pad, me)
    _project(s, r, a, pad)
    sharpness, rivals = 3.0 / math.sqrt(1.0 + size(pad.order.to_vote)), 0.0
    for seat in range(r.players):
        points = outlook = 0.0
        for party in range(r.parties):
            points += pays(a, seen, seat, party) * seen.standing[party]
            outlook += pays(a, seen, seat, party) * seen.projected[party]
        seen.points[seat] = (points - s.paid[seat]) * unit
        seen.outlook[seat] = (outlook - s.paid[seat]) * unit
    for seat in range(r.players):
        seen.danger[seat] = rough_exp2((seen.outlook[seat] - seen.outlook[me]) * sharpness)
        rivals += seen.danger[seat] * (seat != me)
    for party in range(r.parties):
        threat = 0.0
        for seat in range(r.players):
            threat += pays(a, seen, seat, party) * seen.danger[seat] * (seat != me)
        seen.threat[party] = threat * unit / rivals
        seen.utility[party] = pays(a, seen, me, party) * unit - seen.threat[party]
    for seat in range(r.players):
        seen.danger[seat] /= 1.0 + rivals
