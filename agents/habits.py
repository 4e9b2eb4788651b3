"""Habits: any built-in agent can be made to keep to one, as in `greedy:habit=never_recruit`.

The agent chooses as usual, and is overruled only when its choice breaks the habit. It does not
plan around the habit.
"""

from agents.random_play import random_action
from agents.runtime.guide import LEVEL, score_actions
from agents.runtime.jit import call_at
from agents.runtime.layout import RANDOM
from sim.kernels import kinds
from sim.kernels.announcing import may_vote
from sim.kernels.bits import has
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Key, Record
from sim.kernels.rounds import BEYOND, legal_action
from sim.kernels.super_joker import plays_super_joker

ABSTAINING = "never_super_joker"  # what a use value is measured against
HABITS = ("never_recruit", "never_negative", "never_help_ally", "super_joker_at_once", ABSTAINING)
NEVER_RECRUIT, NEVER_NEGATIVE, NEVER_HELP_ALLY, SUPER_JOKER_AT_ONCE, NEVER_SUPER_JOKER = range(5)
_OWN_STREAM = 1 << 40  # past any index that an agent draws with


@inlined
def _value(r: Record, action: int) -> int:
    """What an action adds to a party's cards."""
    kind, _, _, _ = kinds.decode(action)
    if kind == kinds.CARD:
        return kinds.card_value(action)
    if kind == kinds.JOKER:
        return r.joker_value
    return r.super_ballot_value if kind == kinds.SUPER_BALLOT else 0


@inlined
def _helps_ally(s: Record, r: Record, action: int) -> bool:
    kind, party, _, target = kinds.decode(action)
    if party != s.ally[s.seat]:
        return False
    if kind == kinds.MOVE or kind == kinds.CARRY:
        return has(may_vote(s, r), target)
    return kind == kinds.RECRUIT or kind == kinds.PLACE or _value(r, action) > 0


@kernel
def _breaks(s: Record, r: Record, habit: int, action: int) -> bool:
    kind, _, _, _ = kinds.decode(action)
    if habit == NEVER_RECRUIT:
        return kind == kinds.RECRUIT or kind == kinds.SUPER_RECRUIT
    if habit == NEVER_NEGATIVE:
        return _value(r, action) < 0
    if habit == NEVER_HELP_ALLY:
        return _helps_ally(s, r, action)
    if habit == NEVER_SUPER_JOKER:
        return plays_super_joker(action)
    return has(s.super_jokers, s.seat) and not plays_super_joker(action)


@kernel
def _best_offer(s: Record, r: Record, habit: int, offers: Record, key: Key) -> int:
    """The best offer that keeps the habit, or -1. Equal scores are settled by lot."""
    best, top, level = -1, 0.0, 0
    for i in range(offers.count):
        if _breaks(s, r, habit, offers.action[i]):
            continue
        if level == 0 or offers.score[i] > top + LEVEL:
            top, level = offers.score[i], 0
        if offers.score[i] >= top - LEVEL:
            level += 1
            if below(draw(key, i), level) == 0:
                best = offers.action[i]
    return best


@kernel
def _any_allowed(s: Record, r: Record, habit: int, key: Key) -> int:
    """A uniform choice among the legal actions that keep the habit, or -1."""
    chosen, allowed = -1, 0
    for n in range(BEYOND):
        action = legal_action(s, r, n)
        if action < 0:
            break
        if not _breaks(s, r, habit, action):
            allowed += 1
            if below(draw(key, n), allowed) == 0:
                chosen = action
    return chosen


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
    if a.own_policy == RANDOM:
        wanted = random_action(s, r, key)
    else:
        wanted = call_at(a.own_policy, (s, r, a, weights, pad, history, tree, key))
    if wanted < 0 or not _breaks(s, r, a.habit, wanted):
        return wanted
    lots, action = draw(key, _OWN_STREAM), -1
    if a.scorer:
        score_actions(s, r, a, weights, pad)
        action = _best_offer(s, r, a.habit, pad.offers, lots)
    if action < 0:
        action = _any_allowed(s, r, a.habit, lots)
    return action if action >= 0 else wanted
