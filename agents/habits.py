"""Habits: any built-in agent can be made to keep to one, as in `greedy:habit=never_recruit`.

The agent chooses as usual, and is overruled only when its choice breaks the habit. It does not
plan around the habit.
"""

from collections.abc import Mapping

from agents.random_play import random_action
from agents.runtime.guide import LEVEL, score_actions
from agents.runtime.jit import call_at
from agents.runtime.layout import RANDOM
from sim.errors import InputError, unknown
from sim.kernels import kinds
from sim.kernels.announcing import may_vote
from sim.kernels.bits import has
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Key, Record
from sim.kernels.legality import next_legal
from sim.kernels.super_joker import plays_super_joker

ABSTAINING = "never_super_joker"  # what a use value is measured against
HABITS = ("never_recruit", "never_negative", "never_help_ally", "super_joker_at_once", ABSTAINING)
NEVER_RECRUIT, NEVER_NEGATIVE, NEVER_HELP_ALLY, SUPER_JOKER_AT_ONCE, NEVER_SUPER_JOKER = range(5)
AVOID, PREFER = len(HABITS), len(HABITS) + 1
ON_A_KIND = {"avoid_": AVOID, "prefer_": PREFER}  # as in `avoid_bribe`, for any kind of action
_OWN_STREAM = 1 << 40  # past any index that an agent draws with


def numbered(habit: str, known: Mapping[int, kinds.Kind]) -> tuple[int, int]:
    """A habit's number, and the full kind of action that it names, if any."""
    numbers = {name: (number, 0) for number, name in enumerate(HABITS)}
    for start, number in ON_A_KIND.items():
        numbers |= {start + kind.name: (number, code) for code, kind in known.items()}
    if habit not in numbers:
        raise InputError(unknown("habit", habit, numbers))
    return numbers[habit]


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
def _breaks(s: Record, r: Record, a: Record, action: int) -> bool:
    kind, habit = kinds.full_kind(action), a.habit
    if habit >= AVOID:
        return (kind == a.habit_kind) == (habit == AVOID)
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
def _best_offer(s: Record, r: Record, a: Record, offers: Record, key: Key) -> int:
    """The best offer that keeps the habit, or -1. Equal scores are settled by lot."""
    best, top, level = -1, 0.0, 0
    for i in range(offers.count):
        if _breaks(s, r, a, offers.action[i]):
            continue
        if level == 0 or offers.score[i] > top + LEVEL:
            top, level = offers.score[i], 0
        if offers.score[i] >= top - LEVEL:
            level += 1
            if below(draw(key, i), level) == 0:
                best = offers.action[i]
    return best


@kernel
def _any_allowed(s: Record, r: Record, a: Record, key: Key) -> int:
    """A uniform choice among the legal actions that keep the habit, or -1."""
    chosen, allowed, (action, n) = -1, 0, next_legal(s, r, 0)
    while action >= 0:
        if not _breaks(s, r, a, action):
            allowed += 1
            if below(draw(key, n - 1), allowed) == 0:
                chosen = action
        action, n = next_legal(s, r, n)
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
    if wanted < 0 or not _breaks(s, r, a, wanted):
        return wanted
    lots, action = draw(key, _OWN_STREAM), -1
    if a.scorer:
        score_actions(s, r, a, weights, pad)
        action = _best_offer(s, r, a, pad.offers, lots)
    if action < 0:
        action = _any_allowed(s, r, a, lots)
    return action if action >= 0 else wanted
