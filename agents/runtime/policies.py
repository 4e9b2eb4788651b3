"""Putting an agent's compiled `choose` in its record, and calling it."""

from collections.abc import Callable

import numba

from agents.random_play import random_action
from agents.registry import AGENT
from agents.runtime.jit import address_of, call_at, entry
from agents.runtime.layout import EDGE, PAD, RANDOM
from agents.scripted.policy import script
from sim.kernels.jit import inlined
from sim.kernels.layout import RULES, STATE, TURN, Array, Key, Record

_STATE, _RULES, _AGENT, _TURN, _PAD, _EDGE = map(
    numba.from_dtype, (STATE, RULES, AGENT, TURN, PAD, EDGE)
)
_CHOOSE = (_STATE, _RULES, _AGENT, _TURN[::1], _PAD, _STATE[::1], _EDGE[::1], numba.uint64)


def set_policy(a: Record, choose: Callable[..., int] | None) -> None:
    if choose is None:
        a.policy = RANDOM
    else:
        a.policy = address_of(choose, _CHOOSE)
        a.script = address_of(script, (_STATE, _RULES, _AGENT, _PAD))


@inlined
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
    if a.policy == RANDOM:
        return random_action(s, r, key)
    return call_at(a.policy, (s, r, a, history, pad, worlds, tree, key))


@entry
def decide(
    states: Array,
    rules: Array,
    agents: Array,
    history: Array,
    pads: Array,
    worlds: Array,
    tree: Array,
    key: Key,
) -> int:
    """One decision, for Python."""
    return choose(states[0], rules[0], agents[0], history, pads[0], worlds, tree, key)
