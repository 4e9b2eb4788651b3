"""Weighing the legal actions that no scorer knows, such as a new effect of the Super Joker.

Each is tried in a few worlds that the agent could be in, beside the best action that its scorer
knows. The script's evaluator compares the positions that follow. Rollouts leave such actions out.
"""

from agents.runtime.guide import best_action, offer
from agents.runtime.jit import call_at
from agents.scripted.judgement import expect_points
from agents.search.worlds import sample_world
from sim.kernels.bits import has
from sim.kernels.chance import draw
from sim.kernels.copying import copy_record
from sim.kernels.holding import effects_left
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_EFFECT, SUPER_BALLOT
from sim.kernels.knowledge import hide
from sim.kernels.layout import CARRYING, ELECTION, PLACING, Array, Key, Record
from sim.kernels.rounds import BEYOND, apply, legal_action
from sim.kernels.super_joker import END_OF_KINDS, plays_super_joker
from sim.kernels.turns import own_turns_to_come

_WORLDS = 4
_EFFORT = 0.01  # so that it plays nothing that changes nothing
_OWN_STREAM = 1 << 41  # past any index that an agent or a habit draws with


@inlined
def _is_unsettled(w: Record, start: Record) -> bool:
    """Whether steps or cards are still to come before the action can be judged."""
    same_election = start.phase == ELECTION and w.face_down_since == start.face_down_since
    return not w.fault and (same_election or w.phase == CARRYING or w.phase == PLACING)


@inlined
def _forgone(s: Record, r: Record, a: Record) -> float:
    """The worth of what the card could still be played for in this round."""
    kinds, worth = effects_left(s, r, s.seat), 0.0
    if s.phase == ELECTION or own_turns_to_come(s, r) == 0:
        kinds &= 1 << SUPER_BALLOT
    for kind in range(FIRST_EFFECT, END_OF_KINDS):
        worth = max(worth, a.effect_worth[kind] * has(kinds, kind))
    return worth


@kernel
def _try(r: Record, a: Record, weights: Array, pad: Record, action: int, key: Key) -> float:
    """The seat's lead over its average rival after an action, in main Representatives."""
    view, w, total = pad.seen, pad.world, 0.0
    for world in range(_WORLDS):
        world_key = draw(key, world)
        sample_world(r, a, pad, world_key)
        apply(w, r, action)
        while _is_unsettled(w, view):
            apply(w, r, best_action(w, r, a, weights, pad, draw(world_key, 4 + w.decisions)))
        expect_points(w, r, a, pad.judgement)
        for seat in range(r.players):
            total += pad.judgement.lead[seat] * (r.players * (seat == view.seat) - 1)
    lead = total / (_WORLDS * (r.players - 1))
    return lead - _forgone(view, r, a) * plays_super_joker(action)


@kernel
def _make_trials(s: Record, r: Record, a: Record, weights: Array, pad: Record, key: Key) -> None:
    copy_record(pad.seen, s)
    hide(pad.seen, r, s.seat)
    for seat in range(r.players):
        for party in range(r.parties):
            pad.beliefs.main_odds[seat, party] = pad.beliefs.ally_odds[seat, party] = 1.0
    usual = _try(r, a, weights, pad, best_action(s, r, a, weights, pad, key), key)
    for i in range(pad.trials.count):
        lead = _try(r, a, weights, pad, pad.trials.action[i], key) - usual - _EFFORT
        pad.trials.score[i] = lead * a.score_unit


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
    """Stands in front of an agent's own policy, whose scorer then offers the trials too."""
    pad.trials_at = -1
    for n in range(BEYOND):
        action = legal_action(s, r, n)
        if action < 0:
            break
        if has(a.unscored, action & 15):
            offer(pad.trials, action, 0.0)
    if pad.trials.count:
        if a.reader:
            call_at(a.reader, (s, r, a, weights, pad, history))
        _make_trials(s, r, a, weights, pad, draw(key, _OWN_STREAM))
        pad.trials_at = s.decisions
    chosen = call_at(a.policy_after_trials, (s, r, a, weights, pad, history, tree, key))
    pad.trials.count = 0
    return chosen
