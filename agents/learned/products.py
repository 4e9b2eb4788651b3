"""The backward pass's products of matrices, a block of rows at a time, with sums in registers.

Every sum runs in one order, with one rounding for each term, whatever the size of its block.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from agents.learned.lanes import LANES, VECTOR, address, fused, in_every_lane
from sim.kernels.jit import in_python, inlined
from sim.kernels.layout import Array

# Where a matrix starts in an array, and the steps to its next row and its next column.
Strides = tuple[int, int, int]
Shape = tuple[int, int, int]  # the result's rows, the terms of each sum, and the result's columns


def _block(rows: int, vectors: int) -> Any:
    """The function that adds `x` times `w` to a block of `out` of this size."""

    def plainly(arrays: Any, to: Strides, at: Strides, by: Strides, terms: int) -> None:
        out, x, w = (each._data for each in arrays)
        row, column = np.ogrid[:rows, : vectors * LANES]
        place = to[0] + row * to[1] + column
        for k in range(terms):
            factor = x[at[0] + row * at[1] + k * at[2]].astype(np.float64)
            out[place] += factor * w[by[0] + k * by[1] + column]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays, to, at, by = (cgutils.unpack_tuple(builder, each) for each in values[:4])

        def place(array: int, start: Any, step: Any, times: Any, count: int) -> Any:
            times = start.type(times) if isinstance(times, int) else times
            index = builder.add(start, builder.mul(step, times))
            return address(context, builder, signature.args[0][array], arrays[array], index, count)

        def vectors_at(array: int, strides: Any, row: Any) -> list[Any]:
            first = place(array, strides[0], strides[1], row, vectors * LANES)
            first = builder.bitcast(first, VECTOR.as_pointer())
            return [builder.gep(first, [strides[0].type(i)]) for i in range(vectors)]

        results = [vectors_at(0, to, row) for row in range(rows)]
        sums = [
            [cgutils.alloca_once_value(builder, builder.load(each, align=4)) for each in row]
            for row in results
        ]
        with cgutils.for_range(builder, values[4]) as term:
            line = [builder.load(each, align=4) for each in vectors_at(2, by, term.index)]
            start = builder.add(at[0], builder.mul(at[2], term.index))
            for row in range(rows):
                factor = in_every_lane(builder, builder.load(place(1, start, at[1], row, 1)))
                for total, weights in zip(sums[row], line, strict=True):
                    builder.store(fused(builder, builder.load(total), factor, weights), total)
        for row in range(rows):
            for total, result in zip(map(builder.load, sums[row]), results[row], strict=True):
                builder.store(total, result, align=4)
        return context.get_dummy_value()

    @in_python(plainly)
    @intrinsic
    def block(_c: Any, arrays: Any, _to: Any, _at: Any, _by: Any, _terms: Any) -> Any:
        strides = types.UniTuple(types.int64, 3)
        return types.none(arrays, strides, strides, strides, types.int64), generate

    return block


_SIX_ROWS, _FOUR_ROWS, _THREE_ROWS, _ONE_ROW = (_block(rows, 2) for rows in (6, 4, 3, 1))
_SIX_NARROW_ROWS, _THREE_NARROW_ROWS, _ONE_NARROW_ROW = (_block(rows, 1) for rows in (6, 3, 1))
_TWO_ROWS = _block(2, 2)


@inlined
def _rows_at_once(left: int, width: int) -> int:
    """A small block waits on its own sums, so none is left over that need not be."""
    if width == LANES:
        return 6 if left >= 6 else 3 if left >= 3 else 1
    if left == 5:
        return 3
    return 4 if left == 7 or left == 8 else min(left, 6)


@inlined
def multiply(
    arrays: tuple[Array, Array, Array], to: int, at: Strides, by: int, shape: Shape
) -> None:
    """Add the matrix `at` times the matrix `by` to the matrix `to`, each in its own array."""
    (rows, terms, width), row = shape, 0
    while row < rows:
        count, x = _rows_at_once(rows - row, width), (at[0] + row * at[1], at[1], at[2])
        for column in range(0, width, 2 * LANES):
            out, w = (to + row * width + column, width, 1), (by + column, width, 1)
            if width == LANES:
                if count == 6:
                    _SIX_NARROW_ROWS(arrays, out, x, w, terms)
                elif count == 3:
                    _THREE_NARROW_ROWS(arrays, out, x, w, terms)
                else:
                    _ONE_NARROW_ROW(arrays, out, x, w, terms)
            elif count == 6:
                _SIX_ROWS(arrays, out, x, w, terms)
            elif count == 4:
                _FOUR_ROWS(arrays, out, x, w, terms)
            elif count == 3:
                _THREE_ROWS(arrays, out, x, w, terms)
            elif count == 2:
                _TWO_ROWS(arrays, out, x, w, terms)
            else:
                _ONE_ROW(arrays, out, x, w, terms)
        row += count
