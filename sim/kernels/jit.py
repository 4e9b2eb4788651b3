"""Decorators that compile kernels, or leave them to Python under NUMBA_DISABLE_JIT=1."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.ccallback import CFunc

from sim.kernels.cache import KERNEL_SOURCES, cache_folder, cache_for
from sim.kernels.interpreted import interpreted

F = TypeVar("F", bound=Callable[..., Any])

INTERPRETED = bool(numba.config.DISABLE_JIT)
# Kernels allocate nothing, so they need no reference counting (_nrt), which costs more than a
# decision does. No fastmath: a game must come out the same on every processor.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
AT_ADDRESS: dict[int, Any] = {}  # keeps each function alive, and its address valid
_INTERNAL = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **OPTIONS}


def _widened(kind: Any) -> Any:
    kind = numba.types.unliteral(kind)
    return numba.int64 if isinstance(kind, numba.types.Integer) and kind != numba.uint64 else kind


def _internal(function: F, **options: bool) -> F:
    compiled = numba.njit(**_INTERNAL, **options)(function)
    if not INTERPRETED:
        # Numba would compile it again for each constant, and each width of integer, that it gets.
        template = compiled.get_call_template
        compiled.get_call_template = lambda args, named: template([*map(_widened, args)], named)
    return compiled


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return _internal(function)


def inlined(function: F) -> F:
    """A kernel on the hot path, merged into its callers."""
    return _internal(function, forceinline=True)


def in_python(stand_in: Callable[..., Any]) -> Callable[[Any], Any]:
    """Gives an intrinsic, which has no Python of its own, a function to run in its place."""
    return lambda intrinsic: stand_in if INTERPRETED else intrinsic


def entry_point(folder: Path | None) -> Callable[[F], F]:
    """A decorator for the kernels that Python calls, cached in `folder`."""

    def decorate(function: F) -> F:
        if INTERPRETED:
            return interpreted(function)
        # nogil lets a worker's watchdog thread run in the middle of a search.
        compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **OPTIONS)(function)
        compiled._cache = cache_for(function, folder)
        return compiled

    return decorate


def address(
    function: Callable[..., int], arguments: tuple[Any, ...], folder: Path | None, **options: Any
) -> int:
    """Compile a function for these numba types. The address is valid in this process only."""
    if INTERPRETED:
        AT_ADDRESS[id(function)] = function
        return id(function)
    compiled = CFunc(function, (arguments, numba.int64), {}, OPTIONS | options)
    compiled._cache = cache_for(function, folder)
    compiled.compile()
    # The function itself, since its C wrapper would only print an exception and return 0.
    found = compiled._library.get_pointer_to_function(compiled.native_name.removeprefix("cfunc."))
    AT_ADDRESS[found] = compiled
    return found


entry = entry_point(cache_folder(*KERNEL_SOURCES))
