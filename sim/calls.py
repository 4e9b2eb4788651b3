"""Calling a kernel from Python at every decision."""

from collections.abc import Callable
from typing import Any

import numba

from sim.kernels.jit import INTERPRETED


def direct(entry: Any) -> Callable[..., Any]:
    """Skips numba's look at the arguments' types, which takes longer than these kernels do.

    Every call must have the types of the first. Nothing checks that.
    """
    compiled = None

    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            compiled = entry.compile(tuple(map(numba.typeof, arguments)))
        return compiled(*arguments)

    return entry if INTERPRETED else call
