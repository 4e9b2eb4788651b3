"""The script's evaluator: each seat's chance of winning, from the holdings that it expects."""

import math

from agents.runtime.maths import rough_exp2
from agents.scripted.appraisal import strength
from sim.kernels.bits import first, has, size
from sim.kernels.holding import rounds_of_rest, uses_left
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import GAME_OVER, Array, Record
from sim.kernels.scoring import hold, points, real_holdings, share_win, tie_breaker

_MAIN_BACKING, _ALLY_BACKING = 2.0, 0.8  # strength that a player lends their parties
_OPENNESS = 2.0  # strength left to chance in a district that has yet to be announced
_SPREAD = 0.3  # of final points, in main Representatives per root of the districts left
_TIE_BREAKER = 0.03  # worth of each militant that counts towards one, in main Representatives
_MARGIN = 0.15  # weight of the margin in a finished game, so that a lost one is still played well


@inlined
def _add_expected_holdings(w: Record, r: Record, a: Record, guess: Record, to_vote: int) -> None:
    for party in range(r.parties):
        guess.pull[party] = 1.0
    for seat in range(r.players):
        guess.pull[w.main[seat]] += _MAIN_BACKING
        guess.pull[w.ally[seat]] += _ALLY_BACKING
    while to_vote:
        district = first(to_vote)
        to_vote &= to_vote - 1
        total = _OPENNESS
        for party in range(r.parties):
            militants = w.militants[district, party]
            guess.strength[party] = strength(w, a, guess.pull[party], district, party, militants)
            total += guess.strength[party]
        for party in range(r.parties):
            hold(guess.held, r, district, party, guess.strength[party] / total)


@kernel
def expect_points(w: Record, r: Record, a: Record, guess: Record) -> None:
    """Fill `guess.lead`."""
    real_holdings(guess.held, w, r)
    to_vote = 0 if w.phase == GAME_OVER else w.announced | w.in_deck
    _add_expected_holdings(w, r, a, guess, to_vote)
    for seat in range(r.players):
        expected = points(guess.held, w, r, seat) / a.points_unit
        rounds = max(size(to_vote) / r.districts_per_round - rounds_of_rest(w, seat), 0.0)
        rounds = min(rounds, uses_left(w, r, seat))
        card = a.card_worth * rounds * has(r.super_joker_seats & ~w.super_jokers_lost, seat)
        guess.lead[seat] = expected + card + _TIE_BREAKER * tie_breaker(w, r, seat)


def judge(w: Record, r: Record, a: Record, weights: Array, pad: Record) -> int:
    guess, over = pad.judgement, w.phase == GAME_OVER
    if over:
        real_holdings(guess.held, w, r)
        share_win(guess.held, w, r, pad.result)
    expect_points(w, r, a, guess)
    to_vote, top = 0 if over else w.announced | w.in_deck, -math.inf
    for seat in range(r.players):
        top = max(top, guess.lead[seat])
    sharpness, total = 1.0 / (_SPREAD * math.sqrt(size(to_vote) + 2.0)), 0.0
    for seat in range(r.players):
        guess.odds[seat] = rough_exp2((guess.lead[seat] - top) * sharpness)
        total += guess.odds[seat]
    for seat in range(r.players):
        odds = guess.odds[seat] / total
        pad.result[seat] = pad.result[seat] + _MARGIN * (odds - pad.result[seat]) if over else odds
    return 0
