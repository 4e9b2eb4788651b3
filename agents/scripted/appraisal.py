"""What parties and districts are worth to the seat that acts.

A party's chance of winning a district is taken to be its share of the strength there. A
district's value is the expected utility of its winner, weighted by how soon it votes.
Here `a` is the agent's record and `pad` its scratch record.
"""

from sim.kernels.bits import first, has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Record
from sim.limits import MAX_VALUE


@inlined
def offer(pad: Record, action: int, score: float) -> None:
    pad.action[pad.offers], pad.score[pad.offers] = action, score
    pad.offers += 1
    pad.best = max(pad.best, score)


@inlined
def own_parties(s: Record) -> int:
    return 1 << s.main[s.seat] | 1 << s.ally[s.seat]


@inlined
def appraise_parties(s: Record, r: Record, a: Record, pad: Record) -> None:
    average = size(s.represented) / r.parties
    for party in range(r.parties):
        # Players recruit for their own parties, so a drawn-down reserve gives a backer away.
        backed = min(r.supply - r.starting_militants - s.reserve[party], 2) * 0.5
        lead = a.leader * (s.representatives[party] - average)
        pad.backed[party] = backed
        pad.utility[party] = -a.rival - a.threat * backed - lead * (0.5 + 0.5 * backed)
    main, ally = s.main[s.seat], s.ally[s.seat]
    pad.utility[main], pad.backed[main] = r.main_points / a.points_unit, 0.0
    if r.ally_points:
        own = a.ally * r.ally_points / a.points_unit
        lead = a.leader * (s.representatives[ally] - s.representatives[main])
        pad.utility[ally] = own - pad.backed[ally] * (
            a.shared_ally * r.main_points / a.points_unit + 0.5 * lead
        )


@inlined
def strength(r: Record, a: Record, pad: Record, district: int, party: int, n: int) -> float:
    """The strength of n militants of a party in a district."""
    return a.power[n] * pad.pull[party] * a.vignette_pull[r.opinion[district, party] + MAX_VALUE]


@inlined
def doubt(s: Record, a: Record) -> float:
    return a.doubt * (1.0 + 0.25 * s.turns_left)


@inlined
def appraise_district(s: Record, r: Record, a: Record, pad: Record, district: int) -> None:
    total, useful = doubt(s, a), 0.0
    for party in range(r.parties):
        own = strength(r, a, pad, district, party, s.militants[district, party])
        total += own
        useful += own * pad.utility[party]
    pad.strength[district], pad.useful_strength[district] = total, useful
    pad.value[district] = useful / total


@kernel
def appraise_city(s: Record, r: Record, a: Record, pad: Record) -> None:
    for party in range(r.parties):
        pad.pull[party] = 1.0 + a.rival_pull * pad.backed[party]
    pad.pull[s.main[s.seat]] = a.main_pull
    if r.ally_points:
        pad.pull[s.ally[s.seat]] *= a.ally_pull
    later = a.future * (s.round_number < r.max_rounds)
    for district in range(r.districts):
        pad.weight[district] = has(s.announced, district) + later * has(s.in_deck, district)
        pad.strength[district], pad.useful_strength[district] = 1.0, 0.0
        pad.value[district] = 0.0
    to_vote = s.announced | s.in_deck
    while to_vote:
        appraise_district(s, r, a, pad, first(to_vote))
        to_vote &= to_vote - 1


@inlined
def gain(s: Record, r: Record, a: Record, pad: Record, district: int, party: int, n: int) -> float:
    """The value of n more militants of a party in a district; n may be negative."""
    now = s.militants[district, party]
    more = (a.power[now + n] - a.power[now]) * strength(r, a, pad, district, party, 1)
    useful = pad.useful_strength[district] + more * pad.utility[party]
    total = max(pad.strength[district] + more, 1e-9)
    return pad.weight[district] * (useful / total - pad.value[district])


@inlined
def stake(s: Record, pad: Record, districts: int) -> float:
    """How much a strong card could matter in these elections, from 0 to about 2."""
    main, ally, total = s.main[s.seat], s.ally[s.seat], 0.0
    while districts:
        candidates = s.present[first(districts)]
        districts &= districts - 1
        prize = max(
            has(candidates, main) * pad.utility[main], has(candidates, ally) * pad.utility[ally]
        )
        total += (max(prize, 0.0) + 0.1) * (size(candidates) > 1)
    return 2.0 * total / (1.0 + total)


@inlined
def edge(a: Record, value: int) -> float:
    """How much better a Joker of this value is than the ordinary card it would replace."""
    return max(abs(value) / a.typical_card - 0.75, 0.0)


@inlined
def exposure(s: Record, r: Record, a: Record, party: int) -> float:
    """The cost of being seen to help a party."""
    return a.secrecy * (party == s.main[s.seat]) * s.deck_size / r.districts
