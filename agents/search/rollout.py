"""Short, guided rollouts: everyone plays greedily to the horizon, and the position is judged."""

import math

from agents.runtime.maths import rough_exp2
from agents.scripted.appraisal import strength
from agents.scripted.policy import best_action
from sim.kernels.bits import first, has, size
from sim.kernels.chance import draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import GAME_OVER, Key, Record
from sim.kernels.rounds import apply
from sim.kernels.scoring import share_win

_MAIN_BACKING, _ALLY_BACKING = 2.0, 0.8  # strength that a player lends their parties
_OPENNESS = 2.0  # strength left to chance in a district that has yet to be announced
_SPREAD = 0.3  # of final points, in main Representatives per root of the districts left
_MARGIN = 0.15  # weight of the margin in a finished game, so that a lost one is still played well


@inlined
def _expect_representatives(w: Record, r: Record, a: Record, pad: Record, to_vote: int) -> None:
    for party in range(r.parties):
        pad.total[party], pad.pull[party] = w.representatives[party], 1.0
    for seat in range(r.players):
        pad.pull[w.main[seat]] += _MAIN_BACKING
        pad.pull[w.ally[seat]] += _ALLY_BACKING
    while to_vote:
        district = first(to_vote)
        to_vote &= to_vote - 1
        total = _OPENNESS
        for party in range(r.parties):
            pad.odds[party] = strength(r, a, pad, district, party, w.militants[district, party])
            total += pad.odds[party]
        for party in range(r.parties):
            pad.total[party] += pad.odds[party] / total


@kernel
def _judge(w: Record, r: Record, a: Record, pad: Record) -> None:
    """Estimate each seat's share of the win, into `pad.result`."""
    over = w.phase == GAME_OVER
    to_vote = 0 if over else w.announced | w.in_deck
    _expect_representatives(w, r, a, pad, to_vote)
    card_worth = a.card_worth * size(to_vote) / r.districts_per_round
    top = 0.0
    for seat in range(r.players):
        points = r.main_points * pad.total[w.main[seat]] + r.ally_points * pad.total[w.ally[seat]]
        pad.odds[seat] = points / a.points_unit + card_worth * has(w.super_jokers, seat)
        top = max(top, pad.odds[seat])
    sharpness, total = 1.0 / (_SPREAD * math.sqrt(size(to_vote) + 2.0)), 0.0
    for seat in range(r.players):
        pad.odds[seat] = rough_exp2((pad.odds[seat] - top) * sharpness)
        total += pad.odds[seat]
    share_win(w, r, pad.result)
    estimated = _MARGIN if over else 1.0
    for seat in range(r.players):
        pad.result[seat] += estimated * (pad.odds[seat] / total - pad.result[seat])


@inlined
def within_horizon(w: Record, a: Record, start_round: int) -> bool:
    return w.phase != GAME_OVER and w.round_number < start_round + a.horizon


@kernel
def roll_out(w: Record, r: Record, a: Record, pad: Record, start_round: int, key: Key) -> None:
    """Play a sampled world on, and leave each seat's outcome in `pad.result`."""
    while within_horizon(w, a, start_round):
        apply(w, r, best_action(w, r, a, pad, draw(key, w.decisions)))
    _judge(w, r, a, pad)
