"""Machine code for a part of the network, with every size and offset as a constant.

A layer's sums stay in registers from its biases to its rectifier. Rows are taken in whole blocks,
so a few past the last may be worked out too, and nobody reads those. `forward` has the same
arithmetic in plain Python, and a test holds the two to the same bits.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from agents.learned.lanes import LANES, VECTOR, address, fused, in_every_lane
from agents.learned.layers import BIAS, CLIP, INPUT_LIMIT, LINEAR, SPREAD, SUM, Step
from agents.learned.network import BLOCK_ROWS, LINK_LENGTH, WHOLE

CELLS, ROWS, PARENTS, FACTORS, WEIGHTS = range(5)  # the arrays that the code is given
_INTEGER, _BITS = ir.IntType(64), ir.VectorType(ir.IntType(32), LANES)
_ZERO = VECTOR([0.0] * LANES)


class Unroller:
    """Writes the LLVM instructions of one layer after another."""

    def __init__(self, context: Any, builder: Any, kinds: Any, arrays: Sequence[Any]) -> None:
        self._context, self._builder, self._kinds, self._arrays = context, builder, kinds, arrays

    def _index(self, start: int, *terms: tuple[Any, int]) -> Any:
        """`start`, plus each value times its stride."""
        index = _INTEGER(start)
        for value, stride in terms:
            index = self._builder.add(index, self._builder.mul(value, _INTEGER(stride)))
        return index

    def _number(self, array: int, index: Any) -> Any:
        place = self._context, self._builder, self._kinds[array], self._arrays[array]
        return self._builder.load(address(*place, index, 1))

    def _vectors(self, array: int, index: Any, width: int) -> list[Any]:
        """The places of the vectors that make up one row."""
        place = self._context, self._builder, self._kinds[array], self._arrays[array]
        first = self._builder.bitcast(address(*place, index, width), VECTOR.as_pointer())
        return [self._builder.gep(first, [_INTEGER(i)]) for i in range(width // LANES)]

    def _load(self, array: int, index: Any, width: int) -> list[Any]:
        return [self._builder.load(each, align=4) for each in self._vectors(array, index, width)]

    def _store(self, index: Any, vectors: Sequence[Any]) -> None:
        places = self._vectors(CELLS, index, LANES * len(vectors))
        for vector, place in zip(vectors, places, strict=True):
            self._builder.store(vector, place, align=4)

    def _row_count(self, step: Step) -> Any:
        return self._number(ROWS, _INTEGER(step.rows)) if step.rows else _INTEGER(1)

    def _parent(self, step: Step, row: Any) -> Any:
        if step.link == WHOLE:
            return _INTEGER(0)
        parent = self._number(PARENTS, self._index(step.link * LINK_LENGTH, (row, 1)))
        return self._builder.sext(parent, _INTEGER)

    def _if(self, comparison: str, x: Any, bar: Any) -> Any:
        """`x` in the lanes where it compares so with `bar`, and `bar` in the others."""
        return self._builder.select(self._builder.fcmp_ordered(comparison, x, bar), x, bar)

    def _every(self, step: int, end: Any) -> Any:
        return cgutils.for_range_slice(self._builder, _INTEGER(0), end, _INTEGER(step))

    def layer(self, steps: Sequence[Step]) -> None:
        if steps[0].operation == CLIP:
            self._clip(steps[0])
        elif steps[0].operation == BIAS or steps[-1].operation == SPREAD:
            self._dense(steps)
        else:
            self._pool(*steps)

    def _clip(self, step: Step) -> None:
        high, low = (VECTOR([limit] * LANES) for limit in (INPUT_LIMIT, -INPUT_LIMIT))
        with self._every(LANES, self._index(0, (self._row_count(step), step.width))) as (at, _):
            (inputs,) = self._load(CELLS, self._index(step.at, (at, 1)), LANES)
            clipped = self._if(">", self._if("<", inputs, high), low)
            self._store(self._index(step.at, (at, 1)), [clipped])

    def _first_sums(self, steps: Sequence[Step], row: Any) -> list[Any]:
        """A row's biases, plus what its parents hand down."""
        first, builder = steps[0], self._builder
        sums = [_ZERO] * (first.width // LANES)
        if first.operation == BIAS:
            sums = self._load(WEIGHTS, _INTEGER(first.weights), first.width)
        for step in (each for each in steps if each.operation == SPREAD):
            at = self._index(step.source, (self._parent(step, row), step.width))
            sums = list(map(builder.fadd, sums, self._load(CELLS, at, step.width)))
        return [cgutils.alloca_once_value(builder, each) for each in sums]

    def _add_products(self, step: Step, rows: Sequence[Any], sums: Sequence[Any]) -> None:
        builder = self._builder
        with cgutils.for_range(builder, _INTEGER(step.source_width)) as term:
            line = self._index(step.weights, (term.index, step.width))
            weights = self._load(WEIGHTS, line, step.width)
            for row, own in zip(rows, sums, strict=True):
                at = self._index(step.source, (row, step.source_width), (term.index, 1))
                factor = in_every_lane(builder, self._number(CELLS, at))
                for total, weight in zip(own, weights, strict=True):
                    builder.store(fused(builder, builder.load(total), factor, weight), total)

    def _dense(self, steps: Sequence[Step]) -> None:
        first, block = steps[0], BLOCK_ROWS[steps[0].rows]
        with self._every(block, self._row_count(first)) as (first_row, _):
            rows = [self._index(i, (first_row, 1)) for i in range(block)]
            sums = [self._first_sums(steps, row) for row in rows]
            for step in (each for each in steps if each.operation == LINEAR):
                self._add_products(step, rows, sums)
            for row, own in zip(rows, sums, strict=True):
                results = list(map(self._builder.load, own))
                if steps[-1].rectified:
                    results = [self._if(">", each, _ZERO) for each in results]
                self._store(self._index(first.at, (row, first.width)), results)

    def _larger(self, x: Any, y: Any) -> Any:
        """Numbers that are not negative sort as their bits do, which is quicker."""
        builder = self._builder
        x, y = (builder.bitcast(each, _BITS) for each in (x, y))
        return builder.bitcast(builder.select(builder.icmp_signed(">", x, y), x, y), VECTOR)

    def _pool(self, clear: Step, step: Step) -> None:
        builder, width = self._builder, step.width
        with cgutils.for_range(builder, self._row_count(clear)) as row:
            self._store(self._index(clear.at, (row.index, width)), [_ZERO] * (width // LANES))
        with cgutils.for_range(builder, self._row_count(step)) as row:
            parent = self._parent(step, row.index)
            own = self._index(step.source, (row.index, width))
            # An orphan is pooled with itself, which is quicker than an unforeseeable branch.
            is_orphan = builder.icmp_signed("<", parent, _INTEGER(0))
            to = builder.select(is_orphan, own, self._index(step.at, (parent, width)))
            pairs = zip(self._load(CELLS, to, width), self._load(CELLS, own, width), strict=True)
            if step.operation == SUM:
                at = self._index(step.factor * LINK_LENGTH, (row.index, 1))
                factor = in_every_lane(builder, self._number(FACTORS, at))
                self._store(to, [fused(builder, total, factor, child) for total, child in pairs])
            else:
                self._store(to, [self._larger(total, child) for total, child in pairs])
