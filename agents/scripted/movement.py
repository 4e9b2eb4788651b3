"""Scoring moves and recruits."""

from agents.runtime.guide import offer
from agents.scripted.appraisal import exposure, gain, own_parties
from agents.scripted.readings import muster
from sim.kernels.bits import first, has
from sim.kernels.jit import kernel
from sim.kernels.kinds import MOVE, PASS, RECRUIT, encode
from sim.kernels.layout import Record
from sim.kernels.movement import movable, move_targets, recruitable
from sim.kernels.turns import may_pass


@kernel
def offer_movements(s: Record, r: Record, a: Record, city: Record, offers: Record) -> None:
    """Offer any move out of a district that may vote now, and its own parties' moves into one."""
    if may_pass(s, r):
        offer(offers, PASS, 0.0)
    own = own_parties(s, r, a)
    for origin in range(r.districts):
        movers, reach = movable(s, r, origin), move_targets(s, r, origin)
        if not has(city.voting, origin):
            movers, reach = movers & own, reach & city.voting
        recruits_count = city.weight[origin] > 0.0 or r.militants_break_shared_wins
        recruits = recruitable(s, r, origin) & own if recruits_count else 0
        parties = movers | recruits
        while parties:
            party = first(parties)
            parties &= parties - 1
            shown = exposure(s, city, party)
            if has(recruits, party):
                score = gain(s, r, a, city, origin, party, 1) + a.recruit - shown
                offer(offers, encode(RECRUIT, party, 0, origin), score + muster(s, r, a, party))
            targets = reach if has(movers, party) else 0
            leaving = gain(s, r, a, city, origin, party, -1) - shown if targets else 0.0
            while targets:
                target = first(targets)
                targets &= targets - 1
                score = leaving + gain(s, r, a, city, target, party, 1)
                offer(offers, encode(MOVE, party, origin, target), score)
