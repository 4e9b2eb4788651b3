"""Packing agents for the kernels, and calling their compiled `choose`."""

from collections.abc import Sequence
from typing import NamedTuple

import numba
import numpy as np

from agents import habits
from agents.random_play import random_action
from agents.registry import AGENT, REGISTRY
from agents.runtime.guide import score_actions
from agents.runtime.jit import address_of, call_at, entry
from agents.runtime.layout import EDGE, PAD, RANDOM, RECORDED
from agents.spec import AgentSpec
from sim.kernels.jit import inlined
from sim.kernels.layout import RULES, STATE, TURN, Array, Key, Record, records
from sim.rules import Rules

_STATE, _RULES, _AGENT, _TURN, _PAD, _EDGE = map(
    numba.from_dtype, (STATE, RULES, AGENT, TURN, PAD, EDGE)
)
_GUIDE = (_STATE, _RULES, _AGENT, numba.float32[::1], _PAD)
_CHOOSE = (*_GUIDE, _TURN[::1], _EDGE[::1], numba.uint64)


class Packed(NamedTuple):
    """Valid in this process only, since its records hold addresses."""

    agents: Array  # an AGENT record for each
    weights: Array  # theirs, end to end


def pack_agents(specs: Sequence[AgentSpec], rules: Rules) -> Packed:
    """Python bots are RECORDED: their actions come from outside."""
    agents, weights = records(AGENT, len(specs)), [np.zeros(0, np.float32)]
    for a, spec in zip(agents, specs, strict=True):
        a.first_weight = sum(map(len, weights))
        weights += [spec.weights.values] if spec.weights else []
        a.end_of_weights = sum(map(len, weights))
        _fill(a, spec, rules)
    return Packed(agents, np.concatenate(weights))


def _fill(a: Record, spec: AgentSpec, rules: Rules) -> None:
    if spec.options is None:
        a.policy = RECORDED
        return
    registration = REGISTRY[spec.name]
    guide = registration.guide
    for name, value in (*(guide.options if guide else ()), *spec.options):
        a[name] = value
    a.policy = address_of(registration.choose, _CHOOSE) if registration.choose else RANDOM
    if spec.habit:
        a.own_policy, a.policy = a.policy, address_of(habits.choose, _CHOOSE)
        a.habit = habits.HABITS.index(spec.habit)
    a.reads_history = registration.reads_history
    if guide:
        guide.prepare(a, rules)
        a.scorer = address_of(guide.scorer, _GUIDE)
        a.evaluator = address_of(guide.evaluator, _GUIDE) if guide.evaluator else 0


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
    return choose(states[0], rules[0], agents[0], weights, pads[0], history, tree, key)


@entry
def score(states: Array, rules: Array, agents: Array, weights: Array, pads: Array) -> None:
    """Fill the pad's offers, for a table of one agent that has a scorer."""
    score_actions(states[0], rules[0], agents[0], weights, pads[0])
