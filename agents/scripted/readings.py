"""What the script adds under rules other than the default ones."""

import math

from agents.runtime.maths import rough_exp2
from sim.kernels.bits import first, has, size
from sim.kernels.election import candidates
from sim.kernels.holding import effect_uses_left, effects_left, uses_left
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_EFFECT
from sim.kernels.layout import FOR_GOOD, Record
from sim.kernels.scoring import lead, rounds_left


@inlined
def votes_now(s: Record, city: Record, district: int) -> float:
    """The chance that a district has yet to vote in this round."""
    if not city.chance:
        return 1.0 * has(s.announced, district)
    return 1.0 if has(s.announced, district) else city.chance * has(city.voting, district)


@kernel
def read_open_goals(s: Record, r: Record, a: Record, city: Record) -> None:
    """A win is worth its points, less what it gives to rivals, and most to those in front."""
    top = total = 0.0
    for seat in range(r.players):
        main, ally = s.main[seat], s.ally[seat]
        points = a.main_worth[main] * city.standing[main] + a.ally_worth[ally] * city.standing[ally]
        city.danger[seat] = points / a.points_unit
        top = max(top, city.danger[seat])
    for seat in range(r.players):
        city.danger[seat] = rough_exp2((city.danger[seat] - top) * a.envy) * (seat != s.seat)
        total += city.danger[seat]
    for party in range(r.parties):
        city.utility[party], city.backed[party] = -a.rival, 0.0
    for seat in range(r.players):
        main, ally = s.main[seat], s.ally[seat]
        care = -a.rivalry * city.danger[seat] / total if seat != s.seat else 1.0
        city.utility[main] += care * a.main_worth[main] / a.points_unit
        city.utility[ally] += min(care, a.open_ally) * a.ally_worth[ally] / a.points_unit
        if seat != s.seat:
            city.backed[main] = 1.0
            city.backed[ally] = max(city.backed[ally], 0.5 * (a.ally_worth[ally] > 0.0))
    city.backed[s.main[s.seat]] = city.exposure = 0.0


@inlined
def _chance_of_majority(s: Record, r: Record, city: Record, party: int) -> float:
    """In this round, roughly, with all the candidates of a district taken as equal."""
    wins, districts = 0.0, city.voting
    while districts:
        district = first(districts)
        districts &= districts - 1
        parties = candidates(s, r, district)
        wins += votes_now(s, city, district) * has(parties, party) / max(size(parties), 1)
    chance = 1.0
    for needed in range(1, r.majority - s.representatives[party] + 1):
        chance *= wins / needed
    return min(chance, 1.0)


@kernel
def race_for_majority(s: Record, r: Record, a: Record, city: Record) -> None:
    """As a party nears the majority, all effort goes into the round that may be the last."""
    ends = 0.0
    for party in range(r.parties):
        ends += _chance_of_majority(s, r, city, party)
    city.goes_on *= 1.0 - min(a.haste * min(ends * ends, 1.0), 1.0)


@kernel
def race_for_bonus(s: Record, r: Record, a: Record, city: Record) -> None:
    """A win counts for more, or against, the nearer its party is to taking or losing the lead."""
    main, doubt = s.main[s.seat], 1.0 + size(s.announced | s.in_deck) / r.parties
    prize = a.bonus * r.majority_bonus / a.points_unit / doubt
    own = rough_exp2(-abs(lead(s.representatives, r, main)) / doubt)
    for party in range(r.parties):
        if party == main:
            city.utility[party] += prize * own
        else:
            nearness = rough_exp2(min(lead(s.representatives, r, party), 0.0))
            city.utility[party] -= 0.5 * prize * nearness * (own + city.backed[party]) / 2.0


@inlined
def _shortage(s: Record, r: Record, uses: int) -> float:
    return math.sqrt(max(rounds_left(s, r) + 1 - uses, 0) / max(uses, 1))


@kernel
def _price(s: Record, r: Record, a: Record, city: Record, kind: int) -> float:
    effect, uses = kind - FIRST_EFFECT, uses_left(s, r, s.seat)
    # A use that is spent now cannot be had at a better moment.
    own_uses = effect_uses_left(s, r, s.seat, kind)
    kept = a.thrift * a.card_worth * _shortage(s, r, uses)
    kept = max(kept, a.thrift * a.effect_worth[kind] * _shortage(s, r, own_uses))
    rounds_lost = min(r.rest[effect], rounds_left(s, r), uses - 1)
    if r.rest[effect] == FOR_GOOD:
        has_others = effects_left(s, r, s.seat) != 1 << kind
        kept += a.keep_super_joker * rounds_lost * (1.0 if has_others else 0.5)
    else:
        kept += a.resting * a.card_worth * rounds_lost
    return a.stinginess * r.cost[effect] / a.points_unit + kept * city.goes_on


@inlined
def price(s: Record, r: Record, a: Record, city: Record, kind: int) -> float:
    """Of playing an effect: its points, its use and the rounds without the card."""
    effect = kind - FIRST_EFFECT
    is_free = not (r.super_joker_uses | r.uses[effect] | r.cost[effect] | r.rest[effect])
    return 0.0 if is_free else _price(s, r, a, city, kind)


@inlined
def muster(s: Record, r: Record, a: Record, party: int) -> float:
    """The worth of one more militant for breaking a tie on points."""
    return a.muster if r.militants_break_shared_wins and party == s.main[s.seat] else 0.0
