"""Packing agents for the kernels, and calling their compiled `choose`."""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from agents import habits
from agents.house import scoring
from agents.learned.nudges import nudge_table
from agents.random_play import random_action
from agents.registry import AGENT
from agents.runtime.guide import score_actions
from agents.runtime.jit import address_of, call_at, entry
from agents.runtime.layout import EDGE, PAD, RANDOM, RECORDED
from agents.runtime.records import aligned
from agents.runtime.weights import WeightArray
from agents.scripted.policy import script
from agents.spec import AgentSpec
from sim.kernels.jit import inlined
from sim.kernels.layout import RULES, STATE, TURN, Array, Key, Record, records
from sim.rules import Rules

_STATE, _RULES, _AGENT, _TURN, _PAD, _EDGE = map(
    numba.from_dtype, (STATE, RULES, AGENT, TURN, PAD, EDGE)
)
_GUIDE = (_STATE, _RULES, _AGENT, numba.float32[::1], _PAD)
_READER = (*_GUIDE, _TURN[::1])
_CHOOSE = (*_READER, _EDGE[::1], numba.uint64)


class Packed(NamedTuple):
    """Valid in this process only, since its records hold addresses."""

    agents: Array  # an AGENT record for each
    weights: Array  # theirs, end to end


def pack_agents(specs: Sequence[AgentSpec], rules: Rules) -> Packed:
    """Python bots are RECORDED: their actions come from outside."""
    agents, end = records(AGENT, len(specs)), 0
    # Equal weights are held once, or a table's would not fit in the processor's cache.
    places: dict[WeightArray, slice] = {}
    for i, spec in enumerate(specs):
        if i and spec is specs[i - 1]:
            agents[i] = agents[i - 1]
            continue
        _fill(agents[i], spec, rules)
        if spec.weights:
            place = places.setdefault(spec.weights, slice(end, end + len(spec.weights.values)))
            agents[i].first_weight, agents[i].end_of_weights = place.start, place.stop
            end = max(end, place.stop)
    weights = aligned(np.float32, end)
    for array, place in places.items():
        weights[place] = array.values
    return Packed(agents, weights)


def _fill(a: Record, spec: AgentSpec, rules: Rules) -> None:
    if spec.options is None:
        a.policy = RECORDED
        return
    registration = spec.registration
    guide = registration.guide
    for name, value in (*(guide.options if guide else ()), *spec.options):
        if isinstance(value, int | float):
            a[name] = value
    a.policy = address_of(registration.choose, _CHOOSE) if registration.choose else RANDOM
    if spec.habit:
        a.own_policy, a.policy = a.policy, address_of(habits.choose, _CHOOSE)
        a.habit, a.habit_kind = habits.numbered(spec.habit, rules.kinds)
    if spec.nudge:
        a.is_nudged, a.nudges = True, nudge_table(spec.nudge)
    a.reads_history = registration.reads_history
    if guide:
        guide.prepare(a, rules)
        a.scorer = address_of(guide.scorer, _GUIDE)
        a.evaluator = address_of(guide.evaluator, _GUIDE) if guide.evaluator else 0
        a.reader = address_of(guide.reader, _READER) if guide.reader else 0
        if rules.house_rules:
            a.own_scorer, a.scorer = a.scorer, address_of(scoring.score, _GUIDE)
            a.script = address_of(script, _GUIDE)


@inlined
def choose(
    s: Record,
    r: Record,
    a: Record,
    all_weights: Array,
    pad: Record,
    history: Array,
    tree: Array,
    key: Key,
) -> int:
    if a.policy == RANDOM:
        return random_action(s, r, key)
    weights = all_weights[a.first_weight : a.end_of_weights]
    return call_at(a.policy, (s, r, a, weights, pad, history, tree, key))


@entry
def decide(
    states: Array,
    rules: Array,
    agents: Array,
    weights: Array,
    history: Array,
    pads: Array,
    tree: Array,
    key: Key,
) -> int:
    """One decision of the first of `agents`, for Python."""
    pads[0].reading.noted = 0  # the last call may have been about another game
    return choose(states[0], rules[0], agents[0], weights, pads[0], history, tree, key)


@entry
def score(states: Array, rules: Array, agents: Array, weights: Array, pads: Array) -> None:
    """Fill the pad's offers, for a table of one agent that has a scorer."""
    score_actions(states[0], rules[0], agents[0], weights, pads[0])
