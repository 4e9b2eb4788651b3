"""Compiling agent kernels, and calling them by address.

Numba optimises all that a kernel calls again inside that kernel. A call through an address keeps
the callee a unit of its own, which is compiled once, and needs no dispatch code.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic

from sim.kernels.cache import KERNEL_SOURCES, cache_folder
from sim.kernels.jit import AT_ADDRESS, address, entry_point, in_python

# These kernels have the rules compiled into them, so an edit to those must change the folder too.
CACHE = cache_folder(*KERNEL_SOURCES, Path(__file__).parent.parent)
entry = entry_point(CACHE)


@functools.cache
def address_of(function: Callable[..., int], arguments: tuple[Any, ...]) -> int:
    """That of an agent's function, compiled for these numba types."""
    return address(function, arguments, CACHE)


@in_python(lambda found, arguments: AT_ADDRESS[found](*arguments))
@intrinsic
def call_at(_context: Any, _address: Any, arguments: Any) -> Any:
    """`call_at(address, (x, y))` in a kernel. Nothing checks the types against the callee's."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, types = context.call_conv, list(arguments)
        prototype = convention.get_function_type(numba.int64, types)
        function = builder.inttoptr(values[0], prototype.as_pointer())
        passed = cgutils.unpack_tuple(builder, values[1], len(types))
        status, result = convention.call_function(builder, function, numba.int64, types, passed)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return numba.int64(numba.int64, arguments), generate
