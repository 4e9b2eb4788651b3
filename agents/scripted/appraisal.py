"""What parties and districts are worth to the seat that acts.

A party's chance of winning a district is taken to be its share of the strength there. A
district's value is the expected utility of its winner, weighted by how soon it votes.
Here `city` is the pad's APPRAISAL.
"""

from agents.scripted.readings import race_for_bonus, race_for_majority, read_open_goals, votes_now
from sim.kernels.announcing import may_come_up
from sim.kernels.bits import first, has, size
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Record
from sim.kernels.scoring import is_last_round


@inlined
def own_parties(s: Record, r: Record, a: Record) -> int:
    """An ally that scores nothing is a stranger."""
    has_ally = a.ally_worth[s.ally[s.seat]] != 0.0
    return 1 << s.main[s.seat] | has_ally << s.ally[s.seat]


@inlined
def _appraise_standings(s: Record, r: Record, a: Record, city: Record) -> float:
    """Returns the average party's standing."""
    for party in range(r.parties):
        city.standing[party] = s.representatives[party]
    total = float(size(s.represented))
    districts = s.represented if a.districts_differ else 0
    while districts:
        district = first(districts)
        districts &= districts - 1
        city.standing[s.representative[district]] += a.district_worth[district] - 1.0
        total += a.district_worth[district] - 1.0
    return total / r.parties


@inlined
def appraise_parties(s: Record, r: Record, a: Record, city: Record) -> None:
    average = _appraise_standings(s, r, a, city)
    for party in range(r.parties):
        # Players recruit for their own parties, so a drawn-down reserve gives a backer away.
        backed = min(r.supply - r.starting_militants - s.reserve[party], 2) * 0.5
        lead = a.leader * (city.standing[party] - average)
        city.backed[party] = backed
        city.utility[party] = -a.rival - a.threat * backed - lead * (0.5 + 0.5 * backed)
    main, ally = s.main[s.seat], s.ally[s.seat]
    city.utility[main], city.backed[main] = a.main_worth[main] / a.points_unit, 0.0
    if a.ally_worth[ally]:
        own = a.ally * a.ally_worth[ally] / a.points_unit
        lead = a.leader * (city.standing[ally] - city.standing[main])
        city.utility[ally] = own - city.backed[ally] * (
            a.shared_ally * a.main_worth[ally] / a.points_unit + 0.5 * lead
        )
    city.exposure = a.secrecy * s.deck_size / r.districts if a.secrecy else 0.0
    city.goes_on = 0.0 if is_last_round(s, r) else 1.0
    city.voting, city.chance = may_come_up(s, r)
    city.voting |= s.announced
    if r.open_goals and a.rivalry:
        read_open_goals(s, r, a, city)
    if r.majority:
        race_for_majority(s, r, a, city)
    if r.majority_bonus:
        race_for_bonus(s, r, a, city)


@inlined
def _power(a: Record, militants: int) -> float:
    return a.power[militants & 255]  # the mask keeps the index in range, which also makes it quick


@inlined
def strength(s: Record, a: Record, pull: float, district: int, party: int, n: int) -> float:
    """The strength of n militants of a party in a district."""
    return _power(a, n) * pull * a.vignette_pull[s.vignette[district, party] & 31]


@inlined
def doubt(s: Record, a: Record) -> float:
    return a.doubt * (1.0 + 0.25 * s.turns_left)


@inlined
def appraise_district(s: Record, r: Record, a: Record, city: Record, district: int) -> None:
    total, useful = doubt(s, a), 0.0
    for party in range(r.parties):
        own = strength(s, a, city.pull[party], district, party, s.militants[district, party])
        total += own
        useful += own * city.utility[party]
    city.strength[district], city.useful_strength[district] = total, useful
    city.value[district] = useful / total


@kernel
def appraise_city(s: Record, r: Record, a: Record, city: Record) -> None:
    for party in range(r.parties):
        city.pull[party] = 1.0 + a.rival_pull * city.backed[party]
    city.pull[s.main[s.seat]] = a.main_pull
    if a.ally_worth[s.ally[s.seat]]:
        city.pull[s.ally[s.seat]] *= a.ally_pull
    later = a.future * city.goes_on
    for district in range(r.districts):
        now = votes_now(s, city, district)
        soon = now + (1.0 - now) * later * has(s.in_deck, district)
        city.weight[district] = soon * a.district_worth[district]
        city.strength[district], city.useful_strength[district] = 1.0, 0.0
        city.value[district] = 0.0
    to_vote = s.announced | s.in_deck
    while to_vote:
        appraise_district(s, r, a, city, first(to_vote))
        to_vote &= to_vote - 1


@inlined
def value_with(s: Record, a: Record, city: Record, district: int, party: int, n: int) -> float:
    """A district's value with n more militants of a party; n may be negative."""
    now = s.militants[district, party]
    one = strength(s, a, city.pull[party], district, party, 1)
    more = (_power(a, now + n) - _power(a, now)) * one
    useful = city.useful_strength[district] + more * city.utility[party]
    return useful / max(city.strength[district] + more, 1e-9)


@inlined
def gain(s: Record, r: Record, a: Record, city: Record, district: int, party: int, n: int) -> float:
    """From those militants, weighted by how soon the district votes."""
    value = value_with(s, a, city, district, party, n)
    return city.weight[district] * (value - city.value[district])


@inlined
def value_alone(s: Record, r: Record, a: Record, city: Record, district: int, party: int) -> float:
    """A district's weighted value if every other party left it."""
    alone = strength(s, a, city.pull[party], district, party, s.militants[district, party])
    return city.weight[district] * city.utility[party] * alone / (alone + doubt(s, a))


@inlined
def is_contested(r: Record, parties: int) -> bool:
    """Whether cards can change an election between these candidates."""
    return size(parties) + r.positive_scores_only > 1


@inlined
def stake(s: Record, r: Record, a: Record, city: Record, districts: int) -> float:
    """How much a strong card could matter in these elections, from 0 to about 2."""
    main, ally, total = s.main[s.seat], s.ally[s.seat], 0.0
    while districts:
        district = first(districts)
        districts &= districts - 1
        parties = candidates(s, r, district)
        prize = max(
            has(parties, main) * city.utility[main], has(parties, ally) * city.utility[ally]
        )
        weight = votes_now(s, city, district) * a.district_worth[district]
        total += (max(prize, 0.0) + 0.1) * is_contested(r, parties) * weight
    return 2.0 * total / (1.0 + total)


@inlined
def edge(a: Record, value: int) -> float:
    """How much better a Joker of this value is than the ordinary card it would replace."""
    return max(abs(value) / a.typical_card - 0.75, 0.0)


@inlined
def exposure(s: Record, city: Record, party: int) -> float:
    """The cost of being seen to help a party."""
    return city.exposure * (party == s.main[s.seat])
