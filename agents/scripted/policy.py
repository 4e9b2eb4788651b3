"""`greedy` and the other styles: take the action that scores best.

The policy reads only what its seat can see, so rollouts call it on a full state.
"""

from agents.random_play import random_action
from agents.runtime.jit import call_at
from agents.scripted.appraisal import appraise_city, appraise_parties
from agents.scripted.election import offer_election_plays
from agents.scripted.movement import offer_movements
from agents.scripted.super_joker import offer_carries, offer_places, offer_super_jokers
from sim.kernels.bits import has
from sim.kernels.chance import below, draw, fraction
from sim.kernels.jit import inlined
from sim.kernels.layout import CARRYING, ELECTION, MOVEMENT, Array, Key, Record

LEVEL = 1e-9  # scores this close are equal


def script(s: Record, r: Record, a: Record, pad: Record) -> int:
    pad.offers, pad.best = 0, -1e9
    appraise_parties(s, r, a, pad)
    if s.phase == ELECTION:
        offer_election_plays(s, r, a, pad)
        return pad.offers
    appraise_city(s, r, a, pad)
    if s.phase == MOVEMENT:
        offer_movements(s, r, a, pad)
        if has(s.super_jokers, s.seat):
            offer_super_jokers(s, r, a, pad)
    elif s.phase == CARRYING:
        offer_carries(s, r, a, pad)
    else:
        offer_places(s, r, a, pad)
    return pad.offers


@inlined
def score_actions(s: Record, r: Record, a: Record, pad: Record) -> int:
    """Fill the pad with the legal actions worth a thought and their scores. Returns how many."""
    return call_at(a.script, (s, r, a, pad))


@inlined
def best_action(s: Record, r: Record, a: Record, pad: Record, key: Key) -> int:
    """Equal scores are settled by lot, so that no party or district is favoured."""
    score_actions(s, r, a, pad)
    level, bar = 0, pad.best - LEVEL
    for i in range(pad.offers):
        pad.action[level] = pad.action[i]
        level += pad.score[i] >= bar
    return pad.action[below(key, level)]


def choose(
    s: Record,
    r: Record,
    a: Record,
    history: Array,
    pad: Record,
    worlds: Array,
    tree: Array,
    key: Key,
) -> int:
    if a.error > 0.0 and fraction(draw(key, 0)) < a.error:
        return random_action(s, r, key)
    return best_action(s, r, a, pad, key)
