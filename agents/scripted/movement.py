"""Scoring moves and recruits."""

from agents.scripted.appraisal import exposure, gain, offer, own_parties
from sim.kernels.bits import first, has
from sim.kernels.jit import kernel
from sim.kernels.layout import MOVE, PASS, RECRUIT, Record, encode


@kernel
def offer_movements(s: Record, r: Record, a: Record, pad: Record) -> None:
    """Offer any move out of an announced district, and its own parties' moves into one."""
    offer(pad, PASS, 0.0)
    own = own_parties(s)
    for origin in range(r.districts):
        announced = has(s.announced, origin)
        parties = s.present[origin] if announced else s.present[origin] & own
        while parties:
            party = first(parties)
            parties &= parties - 1
            shown = exposure(s, r, a, party)
            if has(own & s.in_reserve, party) and pad.weight[origin] > 0.0:
                score = gain(s, r, a, pad, origin, party, 1) + a.recruit - shown
                offer(pad, encode(RECRUIT, party, 0, origin), score)
            targets = r.neighbours[origin] if announced else r.neighbours[origin] & s.announced
            leaving = gain(s, r, a, pad, origin, party, -1) - shown
            while targets:
                target = first(targets)
                targets &= targets - 1
                score = leaving + gain(s, r, a, pad, target, party, 1)
                offer(pad, encode(MOVE, party, origin, target), score)
