"""Compiling agent kernels, and calling them by address.

Numba optimises all that a kernel calls again inside that kernel. A call through an address keeps
the callee a unit of its own, which is compiled once, and needs no dispatch code.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from sim.kernels.jit import KERNEL_SOURCES, OPTIONS, cache_folder, caching_in, entry_point

# These kernels have the rules compiled into them, so an edit to `sim` must change the folder too.
SOURCES = (*KERNEL_SOURCES, Path(__file__).parent.parent)
CACHE = cache_folder(*SOURCES)
entry = entry_point(CACHE)


@functools.cache
def _compiled(function: Callable[..., int], arguments: tuple[Any, ...]) -> Any:
    with caching_in(CACHE) as cache:
        return numba.cfunc(numba.int64(*arguments), cache=cache, **OPTIONS)(function)


def address_of(function: Callable[..., int], arguments: tuple[Any, ...]) -> int:
    """Compile a function for these numba types. The address is valid in this process only."""
    return _compiled(function, arguments).address


@intrinsic
def call_at(_context: Any, _address: Any, arguments: Any) -> Any:
    """`call_at(address, (x, y))` in a kernel. Nothing checks the types against the callee's."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(64), map(context.get_value_type, arguments))
        function = builder.inttoptr(values[0], prototype.as_pointer())
        return builder.call(
            function, [builder.extract_value(values[1], i) for i in range(len(arguments))]
        )

    return numba.int64(numba.int64, arguments), generate
