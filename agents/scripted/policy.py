"""`greedy` and the other styles: take the action that scores best.

The scorer reads only what its seat can see, so rollouts call it on a full state.
"""

from agents.random_play import random_action
from agents.runtime.guide import best_action, offer
from agents.scripted.appraisal import appraise_city, appraise_parties, is_contested
from agents.scripted.carrying import offer_carries, score_moves_as_groups
from agents.scripted.election import offer_election_plays
from agents.scripted.movement import offer_movements
from agents.scripted.super_joker import offer_places, offer_super_jokers
from sim.kernels.bits import has
from sim.kernels.chance import draw, fraction
from sim.kernels.election import candidates
from sim.kernels.kinds import PASS
from sim.kernels.layout import CARRYING, ELECTION, MOVEMENT, PLACING, Array, Key, Record
from sim.kernels.turns import may_pass


def script(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> int:
    city, offers = pad.appraisal, pad.offers
    idle = s.phase == ELECTION and not is_contested(r, candidates(s, r, s.district))
    if idle and may_pass(s, r):
        offer(offers, PASS, 0.0)
        return 0
    appraise_parties(s, r, a, city)
    if s.phase == ELECTION:
        offer_election_plays(s, r, a, pad)
        return 0
    appraise_city(s, r, a, city)
    if s.phase == MOVEMENT:
        offer_movements(s, r, a, city, offers)
        if r.militants_per_move > 1 and a.convoy:
            score_moves_as_groups(s, r, a, city, offers)
        if has(s.super_jokers, s.seat):
            offer_super_jokers(s, r, a, city, offers)
    elif s.phase == CARRYING:
        offer_carries(s, r, a, city, offers)
    elif s.phase == PLACING:
        offer_places(s, r, a, city, offers)
    return 0


def choose(
    s: Record,
    r: Record,
    a: Record,
    weights: Array,
    pad: Record,
    history: Array,
    tree: Array,
    key: Key,
) -> int:
    if a.error > 0.0 and fraction(draw(key, 0)) < a.error:
        return random_action(s, r, key)
    return best_action(s, r, a, weights, pad, key)
