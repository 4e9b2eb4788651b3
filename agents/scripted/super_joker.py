"""Scoring the Super Joker's movement effects against each other and against keeping the card."""

from agents.runtime.guide import offer
from agents.scripted.appraisal import (
    appraise_district,
    edge,
    exposure,
    gain,
    own_parties,
    stake,
    value_alone,
    value_with,
)
from agents.scripted.carrying import is_limited, limited_super_move_plan
from agents.scripted.readings import muster, price
from sim.kernels import super_joker
from sim.kernels.bits import first, has, size
from sim.kernels.effects.assassination import militants_dismissed
from sim.kernels.effects.move import super_move_targets
from sim.kernels.effects.recruit import place_targets, placeable
from sim.kernels.holding import may_play
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import (
    ASSASSINATE,
    FIRST_EFFECT,
    PLACE,
    SUPER_BALLOT,
    SUPER_MOVE,
    SUPER_RECRUIT,
    encode,
)
from sim.kernels.layout import Record
from sim.kernels.scoring import is_last_round
from sim.kernels.turns import own_turns_to_come, seats_to_come


@inlined
def _best_gain(
    s: Record, r: Record, a: Record, city: Record, targets: int, party: int, n: int
) -> float:
    """The most that n militants of a party would gain in one of the target districts."""
    best = 0.0
    while targets:
        best = max(best, gain(s, r, a, city, first(targets), party, n))
        targets &= targets - 1
    return best


@kernel
def _least_harm(s: Record, r: Record, a: Record, city: Record, origin: int) -> float:
    """The value of a district that cannot be emptied, with the best party to leave behind."""
    best, parties = -1e9, s.present[origin]
    while parties:
        party, parties = first(parties), parties & parties - 1
        best = max(best, min(value_alone(s, r, a, city, origin, party), 0.0))
    return best


@inlined
def _super_move_plan(s: Record, r: Record, a: Record, city: Record, origin: int) -> float:
    """Empty the district, but for at most one own party, and send the rest of them to vote."""
    if is_limited(r) and a.limited_move:
        return limited_super_move_plan(s, r, a, city, origin)
    targets = super_move_targets(s, r, origin) & city.voting
    sent = staying = 0.0
    if r.last_militant_stays and has(s.announced, origin):
        staying = _least_harm(s, r, a, city, origin)
    parties = s.present[origin] & own_parties(s, r, a)
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = s.militants[origin, party]
        away = _best_gain(s, r, a, city, targets, party, n)
        sent += away
        staying = max(staying, value_alone(s, r, a, city, origin, party) - away)
    return sent + staying - city.weight[origin] * city.value[origin]


@inlined
def _super_recruit_plan(s: Record, r: Record, a: Record, city: Record) -> float:
    """All the recruits in one district, or the first in the best and the rest in the next."""
    together = best = second = 0.0
    parties = own_parties(s, r, a) & placeable(s, r)
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = min(r.super_recruit_count, s.reserve[party])
        districts = city.voting & place_targets(s, r)
        while districts:
            district = first(districts)
            districts &= districts - 1
            together = max(together, gain(s, r, a, city, district, party, n))
            one = gain(s, r, a, city, district, party, 1)
            best, second = max(best, one), max(second, min(best, one))
    return max(together, best + second * min(r.super_recruit_count - 1, 2))


@inlined
def _offer_assassinations(
    s: Record, r: Record, a: Record, city: Record, offers: Record, start: float
) -> None:
    start -= price(s, r, a, city, ASSASSINATE)
    votes_again = not r.re_election_in_deck or not is_last_round(s, r)
    districts = super_joker.targets(s, r, ASSASSINATE)
    while districts:
        district = first(districts)
        districts &= districts - 1
        victim = s.representative[district]
        if victim != s.main[s.seat]:
            appraise_district(s, r, a, city, district)
            value = city.value[district]
            if r.assassination_militants:
                value = value_with(
                    s, a, city, district, victim, -militants_dismissed(s, r, district)
                )
            plan = votes_again * value - city.utility[victim]
            plan *= a.district_worth[district]
            offer(offers, encode(ASSASSINATE, victim, 0, district), start + a.assassination * plan)


@kernel
def offer_super_jokers(s: Record, r: Record, a: Record, city: Record, offers: Record) -> None:
    """Call after the ordinary movements have been offered."""
    # If the card takes no turn, the best ordinary action is still to be had afterwards.
    start = 0.0 if r.super_joker_takes_turn else max(offers.best, 0.0)
    unopposed = r.super_joker_seats & ~s.super_jokers_lost == 1 << s.seat
    waiting = a.patience * (own_turns_to_come(s, r) > 0)
    if may_play(s, r, SUPER_BALLOT) and r.card_turns:
        ballot = a.save_for_ballot * (1.0 + a.free_ballot * unopposed)
        ballot *= edge(a, r.super_ballot_value) * stake(s, r, a, city, city.voting)
        start -= max(
            ballot - a.stinginess * r.cost[SUPER_BALLOT - FIRST_EFFECT] / a.points_unit, 0.0
        )
    if may_play(s, r, SUPER_MOVE):
        answers = size(seats_to_come(s, r) & s.super_jokers)
        trust = a.super_move * (1.0 + a.free_move * unopposed) / (1.0 + a.answered * answers)
        origins = super_joker.targets(s, r, SUPER_MOVE)
        net = start - waiting - price(s, r, a, city, SUPER_MOVE)
        while origins:
            origin = first(origins)
            origins &= origins - 1
            if has(city.voting, origin) or s.present[origin] & own_parties(s, r, a):
                plan = _super_move_plan(s, r, a, city, origin)
                offer(offers, encode(SUPER_MOVE, 0, origin, 0), net + trust * plan)
    if super_joker.targets(s, r, SUPER_RECRUIT):
        # Recruits gain nothing from coming late, so only a Super Move is worth waiting for.
        plan = a.super_recruit * _super_recruit_plan(s, r, a, city)
        plan -= price(s, r, a, city, SUPER_RECRUIT)
        offer(offers, SUPER_RECRUIT, start - waiting * may_play(s, r, SUPER_MOVE) + plan)
    if may_play(s, r, ASSASSINATE):
        _offer_assassinations(s, r, a, city, offers, start - waiting)


@kernel
def offer_places(s: Record, r: Record, a: Record, city: Record, offers: Record) -> None:
    parties = placeable(s, r) & own_parties(s, r, a) or placeable(s, r)
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = min(s.steps, s.reserve[party])
        districts = place_targets(s, r)
        while districts:
            district = first(districts)
            districts &= districts - 1
            # Several recruits may win a district where one would not.
            score = max(
                gain(s, r, a, city, district, party, 1), gain(s, r, a, city, district, party, n) / n
            )
            offer(
                offers,
                encode(PLACE, party, 0, district),
                score + muster(s, r, a, party) - exposure(s, city, party),
            )
