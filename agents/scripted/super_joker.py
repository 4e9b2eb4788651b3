"""Scoring the Super Joker's movement effects against each other and against keeping the card."""

from agents.scripted.appraisal import (
    appraise_district,
    doubt,
    edge,
    exposure,
    gain,
    offer,
    own_parties,
    stake,
    strength,
)
from sim.kernels.bits import first, has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    ASSASSINATE,
    CARRY,
    PLACE,
    STOP,
    SUPER_BALLOT,
    SUPER_MOVE,
    SUPER_RECRUIT,
    Record,
    encode,
)
from sim.kernels.super_joker import may_play, super_move_origins


@inlined
def _best_gain(
    s: Record, r: Record, a: Record, pad: Record, targets: int, party: int, n: int
) -> float:
    """The most that n militants of a party would gain in one of the target districts."""
    best = 0.0
    while targets:
        best = max(best, gain(s, r, a, pad, first(targets), party, n))
        targets &= targets - 1
    return best


@inlined
def _super_move_plan(s: Record, r: Record, a: Record, pad: Record, origin: int) -> float:
    """Empty the district, but for at most one own party, and send the rest of them to vote."""
    targets = r.super_move_targets[origin] & s.announced
    sent = staying = 0.0
    parties = s.present[origin] & own_parties(s)
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = s.militants[origin, party]
        away = _best_gain(s, r, a, pad, targets, party, n)
        alone = strength(r, a, pad, origin, party, n)
        here = pad.weight[origin] * pad.utility[party] * alone / (alone + doubt(s, a))
        sent += away
        staying = max(staying, here - away)
    return sent + staying - pad.weight[origin] * pad.value[origin]


@inlined
def _answers(s: Record, r: Record) -> int:
    """Opponents who hold their Super Joker and have a movement turn to come."""
    answers = 0
    for later in range(1, min(s.turns_left, r.players)):
        answers += has(s.super_jokers, (s.seat + later) % r.players)
    return answers


@inlined
def _super_recruit_plan(s: Record, r: Record, a: Record, pad: Record) -> float:
    """All the recruits in one district, or the first in the best and the rest in the next."""
    together = best = second = 0.0
    parties = own_parties(s) & s.in_reserve
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = min(r.super_recruit_count, s.reserve[party])
        districts = s.announced
        while districts:
            district = first(districts)
            districts &= districts - 1
            together = max(together, gain(s, r, a, pad, district, party, n))
            one = gain(s, r, a, pad, district, party, 1)
            best, second = max(best, one), max(second, min(best, one))
    return max(together, best + second * min(r.super_recruit_count - 1, 2))


@inlined
def _offer_assassinations(s: Record, r: Record, a: Record, pad: Record, start: float) -> None:
    rounds_left = (s.deck_size + r.districts_per_round - 1) // r.districts_per_round
    rounds_left = min(rounds_left, r.max_rounds - s.round_number)
    other_uses = r.super_joker_effects != 1 << ASSASSINATE
    start -= a.keep_super_joker * rounds_left * (1.0 if other_uses else 0.5)
    votes_again = not r.re_election_in_deck or s.round_number < r.max_rounds
    districts = s.represented
    while districts:
        district = first(districts)
        districts &= districts - 1
        victim = s.representative[district]
        if victim != s.main[s.seat]:
            appraise_district(s, r, a, pad, district)
            plan = votes_again * pad.value[district] - pad.utility[victim]
            offer(pad, encode(ASSASSINATE, victim, 0, district), start + a.assassination * plan)


@kernel
def offer_super_jokers(s: Record, r: Record, a: Record, pad: Record) -> None:
    """Call after the ordinary movements have been offered."""
    # If the card takes no turn, the best ordinary action is still to be had afterwards.
    start = 0.0 if r.super_joker_takes_turn else pad.best
    unopposed = r.super_joker_seats & ~s.super_jokers_lost == 1 << s.seat
    waiting = a.patience * (s.turns_left > r.players)
    if may_play(s, r, SUPER_BALLOT) and r.card_turns:
        ballot = a.save_for_ballot * (1.0 + a.free_ballot * unopposed)
        start -= ballot * edge(a, r.super_ballot_value) * stake(s, pad, s.announced)
    if may_play(s, r, SUPER_MOVE):
        trust = a.super_move * (1.0 + a.free_move * unopposed) / (1.0 + a.answered * _answers(s, r))
        origins = super_move_origins(s, r)
        while origins:
            origin = first(origins)
            origins &= origins - 1
            if has(s.announced, origin) or s.present[origin] & own_parties(s):
                plan = _super_move_plan(s, r, a, pad, origin)
                offer(pad, encode(SUPER_MOVE, 0, origin, 0), start - waiting + trust * plan)
    if may_play(s, r, SUPER_RECRUIT) and s.in_reserve:
        # Recruits gain nothing from coming late, so only a Super Move is worth waiting for.
        plan = a.super_recruit * _super_recruit_plan(s, r, a, pad)
        offer(pad, SUPER_RECRUIT, start - waiting * may_play(s, r, SUPER_MOVE) + plan)
    if may_play(s, r, ASSASSINATE):
        _offer_assassinations(s, r, a, pad, start - waiting)


@kernel
def offer_carries(s: Record, r: Record, a: Record, pad: Record) -> None:
    if s.steps:
        offer(pad, STOP, 1e-6)  # so as not to carry for nothing
    parties = s.present[s.district]
    while parties:
        party = first(parties)
        parties &= parties - 1
        leaving = gain(s, r, a, pad, s.district, party, -1)
        targets = r.super_move_targets[s.district]
        while targets:
            target = first(targets)
            targets &= targets - 1
            score = leaving + gain(s, r, a, pad, target, party, 1)
            offer(pad, encode(CARRY, party, s.district, target), score)


@kernel
def offer_places(s: Record, r: Record, a: Record, pad: Record) -> None:
    parties = s.in_reserve & own_parties(s)
    if size(parties) == 0:
        parties = s.in_reserve
    while parties:
        party = first(parties)
        parties &= parties - 1
        n = min(s.steps, s.reserve[party])
        for district in range(r.districts):
            # Several recruits may win a district where one would not.
            score = max(
                gain(s, r, a, pad, district, party, 1), gain(s, r, a, pad, district, party, n) / n
            )
            offer(pad, encode(PLACE, party, 0, district), score - exposure(s, r, a, party))
