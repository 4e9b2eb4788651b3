"""Scoring cards and Jokers by how they shift each candidate's chance of winning the count."""

import math

from agents.runtime.guide import offer
from agents.runtime.maths import rough_exp2
from agents.scripted.appraisal import edge, exposure, own_parties, stake
from agents.scripted.readings import price
from sim.kernels.bits import first, has, size
from sim.kernels.election import (
    THE_JOKER,
    THE_SUPER_BALLOT,
    candidates,
    leaders,
    play_of,
    playable,
    score,
    value_of,
)
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import PASS, SUPER_BALLOT, encode
from sim.kernels.layout import P, Record
from sim.kernels.turns import may_pass, own_turns_to_come

_TIE_BREAK = 0.1  # what a militant adds to a score, where militants break ties
_VACANCY = 0.7  # as a rank
_EFFORT = 1e-4  # so that it passes when a card would change nothing


@inlined
def _rank(r: Record, forecast: Record, party: int, value: int) -> float:
    """A candidate's, with a card of this value more than is expected."""
    total = forecast.cards[party] + value
    return score(r, total, forecast.militants[party]) + forecast.tie_break[party]


@inlined
def _turns_to_come(s: Record, r: Record, a: Record) -> tuple[float, float]:
    """Its own, and the others'. Until all pass, a guess at the cards that will yet be played."""
    if not r.until_pass:
        own = own_turns_to_come(s, r)
        return float(own), float(s.turns_left - 1 - own)
    others = 0.0
    for seat in range(r.players):
        if seat != s.seat and not has(s.passed, seat):
            others += a.stamina * (s.hands.count[seat] + has(s.jokers, seat))
    return a.own_stamina * max(s.hands.count[s.seat] + has(s.jokers, s.seat) - 1, 0), others


@inlined
def _expect_cards(s: Record, r: Record, a: Record, pad: Record) -> tuple[float, float]:
    """Guess each candidate's final total. Returns the top rank, and how sharply ranks matter."""
    parties = standing = candidates(s, r, s.district)
    forecast, own = pad.forecast, own_parties(s, r, a)
    own_turns, other_turns = _turns_to_come(s, r, a)
    to_come = other_turns / size(standing)
    unknown, militants, top = other_turns, 0, -1e9
    while parties:
        party = first(parties)
        parties &= parties - 1
        hidden = -s.face_down[s.seat, party]
        for seat in range(P):
            hidden += s.face_down[seat, party]
        known = s.vignette[s.district, party] + s.face_up_total[party]
        known += s.face_down_total[s.seat, party]
        guessed = a.guess * hidden + (a.crowd + a.backing * pad.appraisal.backed[party]) * to_come
        guessed += a.follow_up * own_turns * has(own, party)
        crowd = s.militants[s.district, party]
        forecast.cards[party] = known + a.typical_card * guessed
        forecast.militants[party] = crowd
        forecast.tie_break[party] = _TIE_BREAK * r.militants_break_ties * crowd
        forecast.exposure[party] = exposure(s, pad.appraisal, party)
        top = max(top, _rank(r, forecast, party, 0))
        unknown += hidden
        militants += crowd
    blur = a.blur + a.blur_per_card * a.typical_card * math.sqrt(unknown)
    return top, size(standing) / (blur * max(militants, 1))


@inlined
def _cost(s: Record, r: Record, a: Record, city: Record, piece: int, later: float) -> float:
    """Of not having a card or a Joker for later elections, in which `later` is at stake."""
    value = value_of(r, piece)
    if piece == THE_JOKER:
        return 0.0 if r.joker_returns_at_once else a.keep_joker * later * edge(a, value)
    if piece == THE_SUPER_BALLOT:
        return a.keep_ballot * later * edge(a, value) + price(s, r, a, city, SUPER_BALLOT)
    if r.shared_pile:  # a card that is kept for the next round only saves drawing a typical one
        strength = abs(value) / a.typical_card
        return a.keep_drawn * later * strength + a.keep_best * max(strength - 1.0, 0.0) * (
            s.deck_size > 0
        )
    return r.cards_stay_out * a.keep_card * later * abs(value) / a.typical_card


@kernel
def _has_won(s: Record, r: Record) -> bool:
    """Whether the others have all passed, with no card face down, and its main party leads."""
    for seat in range(r.players):
        for party in range(r.parties * (seat != s.seat)):
            if s.face_down[seat, party] or not has(s.passed, seat):
                return False
    return leaders(s, r, True, True) == 1 << s.main[s.seat]


@inlined
def _weigh_candidates(
    s: Record, r: Record, a: Record, pad: Record
) -> tuple[float, float, float, float]:
    """Fill the forecast. Returns what `_expect_cards` does, and the sums of all and useful odds."""
    forecast = pad.forecast
    top, sharpness = _expect_cards(s, r, a, pad)
    all_odds = useful_odds = 0.0
    if r.positive_scores_only:  # a vacancy stands too, and beats any score up to 0
        top = max(top, _VACANCY)
        all_odds = rough_exp2((_VACANCY - top) * sharpness)
    parties = candidates(s, r, s.district)
    while parties:
        party = first(parties)
        parties &= parties - 1
        forecast.odds[party] = rough_exp2((_rank(r, forecast, party, 0) - top) * sharpness)
        all_odds += forecast.odds[party]
        useful_odds += forecast.odds[party] * pad.appraisal.utility[party]
    return top, sharpness, all_odds, useful_odds


@kernel
def forecast_odds(s: Record, r: Record, a: Record, pad: Record) -> None:
    """Leave each candidate's chance of winning in the forecast's `odds`."""
    scale = 1.0 / _weigh_candidates(s, r, a, pad)[2]
    for party in range(r.parties):
        pad.forecast.odds[party] *= scale


@kernel
def offer_election_plays(s: Record, r: Record, a: Record, pad: Record) -> None:
    city, forecast, standing = pad.appraisal, pad.forecast, candidates(s, r, s.district)
    if may_pass(s, r):
        offer(pad.offers, PASS, 0.0)
        if r.until_pass and _has_won(s, r):
            return
    top, sharpness, all_odds, useful_odds = _weigh_candidates(s, r, a, pad)
    now, worth = useful_odds / all_odds, a.district_worth[s.district]
    later = stake(s, r, a, city, s.announced & ~(1 << s.district))
    pieces = playable(s, r)
    while pieces:
        piece = first(pieces)
        pieces &= pieces - 1
        value, cost = value_of(r, piece), _cost(s, r, a, city, piece, later)
        # A ballot that takes no turn comes on top of the best card, not instead of it.
        free = piece == THE_SUPER_BALLOT and not r.super_joker_takes_turn
        parties, play = standing, play_of(r, piece, 0)  # the party is put in below
        while parties:
            party = first(parties)
            parties &= parties - 1
            rank = _rank(r, forecast, party, value)
            more = rough_exp2((rank - top) * sharpness) - forecast.odds[party]
            shift = (useful_odds + more * city.utility[party]) / (all_odds + more) - now
            net = worth * shift - cost - _EFFORT - (value > 0) * forecast.exposure[party]
            if free and net > 0.0:
                net += 2.0
            offer(pad.offers, play | encode(0, party, 0, 0), net)
