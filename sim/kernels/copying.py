"""Copying one record over another. Numba's own assignment moves it a byte at a time."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.kernels.jit import in_python


def _copy(target: Any, source: Any) -> None:
    target._data[()] = source._data


@in_python(_copy)
@intrinsic
def copy_record(_context: Any, target: Any, source: Any) -> Any:
    """`copy_record(target, source)` in a kernel."""
    if target != source:
        return None

    def generate(context: Any, builder: Any, _signature: Any, records: Any) -> Any:
        size = context.get_constant(types.intp, target.size)
        cgutils.raw_memcpy(builder, records[0], records[1], size, 1)
        return context.get_dummy_value()

    return types.none(target, source), generate
