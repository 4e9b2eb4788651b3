"""Quick ways from Python to the kernels and their records.

Numpy takes 10 µs to find a record's attribute, and copies a record field by field.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numba
import numpy as np

from sim.kernels.jit import INTERPRETED
from sim.kernels.layout import Array


def copied(array: Array) -> Array:
    return restored(array.tobytes(), array.dtype)


def field(array: Array, name: str) -> int:
    """A field of an array's only record."""
    return array[name].item()


def row(array: Array, name: str) -> list[Any]:
    """The same, for a field that is itself an array."""
    return array[name][0].tolist()


def restored(data: bytes, dtype: np.dtype) -> Array:
    """The records whose `tobytes` gave this."""
    return np.frombuffer(bytearray(data), np.dtype((np.record, dtype)))


def live(array: Array, names: Iterable[str]) -> dict[str, Any]:
    """For fields that are read at every decision: `[name][0]` is each one's value as it is now."""
    return {name: memoryview(array[name]) for name in names}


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
