"""Calling the hooks of the house rules, which `sim.house` compiles apart from the engine.

The hooks of one name are chained into one function, whose address is in the rules. So a new house
rule compiles only itself. Each takes two numbers and the answer so far, and returns the answer.
"""

from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic

from sim.kernels.jit import AT_ADDRESS, in_python, inlined, kernel
from sim.kernels.layout import HOOK_FAILED, Record

SET_UP, ROUND_START, ALLOWS, AFTER, BONUS, SCORE, WINNER, AFTER_COUNT, ENDS, POINTS = range(10)
GUESS = 10
_FAILED = -(1 << 62)


def _call_in_python(address: int, arguments: tuple[Any, ...]) -> int:
    try:
        return AT_ADDRESS[address](*arguments)
    except Exception:
        return _FAILED


@in_python(_call_in_python)
@intrinsic
def _call(_context: Any, _address: Any, arguments: Any) -> Any:
    """An exception becomes `_FAILED`, since kernels cannot raise."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, types = context.call_conv, list(arguments)
        prototype = convention.get_function_type(numba.int64, types)
        function = builder.inttoptr(values[0], prototype.as_pointer())
        passed = cgutils.unpack_tuple(builder, values[1], len(types))
        status, result = convention.call_function(builder, function, numba.int64, types, passed)
        return builder.select(status.is_error, context.get_constant(numba.int64, _FAILED), result)

    return numba.int64(numba.int64, arguments), generate


@kernel
def _note_fault(s: Record, r: Record) -> None:
    if not s.fault:
        s.fault, s.house.fault_line = r.house.fault or HOOK_FAILED, r.house.line
    r.house.fault = 0


@inlined
def ask(s: Record, r: Record, hook: int, x: int, y: int, usual: int) -> int:
    """The hook's answer. It is the `usual` one if there is no such hook, or if that fails."""
    if r.house.hooks[hook]:
        answer = _call(r.house.hooks[hook], (s, r, x, y, usual))
        if answer != _FAILED:
            return answer
        _note_fault(s, r)
    return usual


@inlined
def tell(s: Record, r: Record, hook: int, x: int, y: int) -> None:
    """Call a hook that gives no answer."""
    ask(s, r, hook, x, y, 0)
