"""Sixteen single-precision numbers, worked on at once.

A fused product and sum is exactly rounded, so the bits are the same on every processor, whether it
takes the lanes together or one by one.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from sim.kernels.jit import in_python

LANES = 16
VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, VECTOR)


_lanes = _Lanes()


def address(context: Any, builder: Any, kind: Any, array: Any, at: Any, count: int) -> Any:
    fields = context.make_array(kind)(context, builder, array)
    for index in (at, builder.add(at, at.type(count - 1))) if numba.config.BOUNDSCHECK else ():
        cgutils.do_boundscheck(context, builder, index, fields.nitems)
    return builder.gep(fields.data, [at])


def _vector_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place = address(context, builder, signature.args[0], values[0], values[1], LANES)
    return builder.bitcast(place, VECTOR.as_pointer())


def in_every_lane(builder: Any, value: Any) -> Any:
    one = builder.insert_element(VECTOR(ir.Undefined), value, _INDEX(0))
    return builder.shuffle_vector(one, one, ir.VectorType(_INDEX, LANES)(None))


def fused(builder: Any, total: Any, x: Any, y: Any) -> Any:
    kind = ir.FunctionType(VECTOR, [VECTOR] * 3)
    fma = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{LANES}f32")
    return builder.call(fma, (x, y, total))


@in_python(lambda array, at: array[at : at + LANES]._data.copy())
@intrinsic
def load(_context: Any, array: Any, _at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_vector_at(context, builder, signature, values), align=4)

    return _lanes(array, types.int64), generate


@in_python(lambda array, at, lanes: array.__setitem__(slice(at, at + LANES), lanes))
@intrinsic
def store(_context: Any, array: Any, _at: Any, _value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _vector_at(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, _lanes), generate


@in_python(np.float32)
@intrinsic
def same(_context: Any, _value: Any) -> Any:
    """A number in every lane."""
    return _lanes(types.float32), lambda _c, builder, _s, values: in_every_lane(builder, values[0])


@in_python(lambda x, y: x + y)
@intrinsic
def add(_context: Any, _x: Any, _y: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda _c, builder, _s, values: builder.fadd(*values)


@in_python(lambda total, x, y: np.float32(total + np.float64(x) * y))
@intrinsic
def add_product(_context: Any, _total: Any, _x: Any, _y: Any) -> Any:
    return _lanes(_lanes, _lanes, _lanes), lambda _c, builder, _s, values: fused(builder, *values)


@in_python(lambda x, bar, then, otherwise: np.where(x > bar, then, otherwise))
@intrinsic
def if_above(_context: Any, _x: Any, _bar: Any, _then: Any, _otherwise: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", values[0], values[1]), *values[2:])

    return _lanes(_lanes, _lanes, _lanes, _lanes), generate


def _write(cells: Any, layer: Any, row: int, values: tuple[float, ...]) -> None:
    start = layer.at + row * layer.width
    assert len(values) == layer.width, f"{len(values)} inputs for a row of {layer.width}"
    cells[start : start + layer.width] = values


@in_python(_write)
@intrinsic
def write(_context: Any, cells: Any, layer: Any, _row: Any, numbers: Any) -> Any:
    """Fill a row of an input layer from a tuple of numbers and flags."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        start = builder.mul(values[2], values[2].type(len(numbers)))
        start = builder.add(start, builder.extract_value(values[1], 0))
        place = address(context, builder, cells, values[0], start, len(numbers))
        for i, kind in enumerate(numbers):
            number = context.cast(builder, builder.extract_value(values[3], i), kind, types.float32)
            builder.store(number, builder.gep(place, [_INDEX(i)]))
        return context.get_dummy_value()

    return types.none(cells, layer, types.int64, numbers), generate
