"""Compiling an agent's `choose`, and calling it by address.

Numba optimises all that a kernel calls again inside that kernel. Calling through an address
keeps each agent a unit of its own, which halves the first compile and needs no dispatch code.
"""

import functools
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from agents.jit import CACHE, entry
from agents.layout import EDGE, PAD, RANDOM
from agents.random_play import random_action
from agents.registry import AGENT
from sim.kernels.jit import OPTIONS, caching_in, inlined
from sim.kernels.layout import RULES, STATE, TURN, Array, Key, Record

_STATE, _RULES, _AGENT, _TURN, _PAD, _EDGE = map(
    numba.from_dtype, (STATE, RULES, AGENT, TURN, PAD, EDGE)
)
_ARGUMENTS = (_STATE, _RULES, _AGENT, _TURN[::1], _PAD, _STATE[::1], _EDGE[::1], numba.uint64)


@functools.cache
def _compiled(choose: Callable[..., int]) -> Any:
    with caching_in(CACHE) as cache:
        return numba.cfunc(numba.int64(*_ARGUMENTS), cache=cache, **OPTIONS)(choose)


def policy_address(choose: Callable[..., int] | None) -> int:
    """What an agent's record holds as its policy. It is valid in this process only."""
    return RANDOM if choose is None else _compiled(choose).address


@intrinsic
def _call(_context: Any, _address: Any, _arguments: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(64), map(context.get_value_type, _ARGUMENTS))
        function = builder.inttoptr(values[0], prototype.as_pointer())
        return builder.call(
            function, [builder.extract_value(values[1], i) for i in range(len(_ARGUMENTS))]
        )

    return numba.int64(numba.int64, numba.types.Tuple(_ARGUMENTS)), generate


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
    return _call(a.policy, (s, r, a, history, pad, worlds, tree, key))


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
