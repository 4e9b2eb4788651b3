"""Sets held as bit masks."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.kernels.jit import in_python, inlined

_NTH_OF_BYTE = np.array(
    [([bit for bit in range(8) if byte >> bit & 1] + [0] * 8)[:8] for byte in range(256)], np.uint8
)


@in_python(lambda mask: mask.bit_count())
@intrinsic
def _popcount(_context: Any, _mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@in_python(lambda mask: (mask & -mask).bit_length() - 1)
@intrinsic
def _trailing_zeros(_context: Any, _mask: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@in_python(bool)
@intrinsic
def seldom(_context: Any, _flag: Any) -> Any:
    """The flag as it is. The compiler then keeps what depends on it out of the usual path."""

    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        bit = args[0].type
        expect = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(bit, [bit, bit]), "llvm.expect.i1"
        )
        return builder.call(expect, [args[0], bit(0)])

    return types.boolean(types.boolean), generate


@inlined
def size(mask: int) -> int:
    return _popcount(mask)


@inlined
def first(mask: int) -> int:
    return _trailing_zeros(mask)


@inlined
def has(mask: int, member: int) -> bool:
    return mask >> member & 1 != 0


@inlined
def nth(mask: int, n: int) -> int:
    """The n-th member, from 0, of a set that has more than n."""
    base = 0
    while mask > 255 and n >= size(mask & 255):
        n -= size(mask & 255)
        mask >>= 8
        base += 8
    return base + int(_NTH_OF_BYTE[mask & 255, n & 7])
