"""What the script adds under rules other than the default ones."""

import math

from agents.runtime.maths import rough_exp2
from sim.kernels.bits import first, has, size
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Record
from sim.kernels.scoring import rounds_left
from sim.kernels.super_joker import uses_left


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


@inlined
def thrift(s: Record, r: Record, a: Record, city: Record) -> float:
    """The cost of playing a Super Joker that will not last for every round to come."""
    if not r.super_joker_uses:
        return 0.0
    uses = uses_left(s, r, s.seat)
    shortage = max(rounds_left(s, r) + 1 - uses, 0) / max(uses, 1)
    return a.thrift * a.card_worth * math.sqrt(shortage) * city.goes_on


@inlined
def muster(s: Record, r: Record, a: Record, party: int) -> float:
    """The worth of one more militant for breaking a tie on points."""
    return a.muster if r.militants_break_shared_wins and party == s.main[s.seat] else 0.0
