"""Running a part of the network. `net` is a NET record, with its inputs and links filled in."""

import numpy as np

from agents.learned.lanes import (
    LANES,
    add,
    add_product,
    if_above,
    larger,
    load,
    same,
    store,
    times,
)
from agents.learned.layers import BIAS, CLEAR, CLIP, LINEAR, SPREAD, SUM, Layer, Part
from agents.learned.network import STEP_TABLE
from agents.learned.products import NO_FLOOR, multiply
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Record

_LIMIT = 4.0  # on any input, so that unheard-of rules give odd play and not absurd play


@inlined
def cell(layer: Layer, row: int, column: int) -> int:
    return layer.at + row * layer.width + column


@inlined
def output(net: Record, layer: Layer, row: int, column: int) -> float:
    return np.float64(net.cells[cell(layer, row, column)])


@inlined
def _store_above(out: Array, at: int, lanes: Array, floor: Array) -> None:
    store(out, at, if_above(lanes, floor, lanes, floor))


@inlined
def _follow_link(net: Record, step: Record, rows: int) -> None:
    cells, at, source, width = net.cells, step.at, step.source, step.width
    parents, factors = net.parent[step.link], net.factor[step.factor]
    if step.operation == SPREAD:
        for row in range(rows):
            to, parent = at + row * width, source + parents[row] * width
            for column in range(0, width, LANES):
                total = add(load(cells, to + column), load(cells, parent + column))
                store(cells, to + column, total)
    elif step.operation == SUM:
        for row in range(rows):
            to, child, factor = at + parents[row] * width, source + row * width, same(factors[row])
            for column in range(0, width, LANES):
                total = add_product(load(cells, to + column), factor, load(cells, child + column))
                store(cells, to + column, total)
    else:
        for row in range(rows):
            # An orphan counts as zero, which is quicker than a branch that cannot be foreseen.
            to, counts = at + max(parents[row], 0) * width, same(parents[row] >= 0)
            for column in range(0, width, LANES):
                child = times(load(cells, source + row * width + column), counts)
                store(cells, to + column, larger(load(cells, to + column), child))


@kernel
def forward(net: Record, weights: Array, part: Part) -> None:
    cells = net.cells
    net.rows[0] = 1
    for i in range(part.first, part.end):
        step = STEP_TABLE[i]
        rows, at, width = net.rows[step.rows], step.at, step.width
        if step.operation == LINEAR:
            shape, floor = (rows, step.source_width, width), 0.0 if step.rectified else NO_FLOOR
            source = (step.source, step.source_width, 1)
            multiply((cells, cells, weights), at, source, step.weights, shape, floor)
        elif step.operation == BIAS:
            for column in range(0, width, LANES):
                bias = load(weights, step.weights + column)
                for row in range(rows):
                    store(cells, at + row * width + column, bias)
        elif step.operation == CLEAR:
            for to in range(at, at + rows * width, LANES):
                store(cells, to, same(0.0))
        elif step.operation == CLIP:
            for to in range(at, at + rows * width, LANES):
                lanes, high = load(cells, to), same(_LIMIT)
                _store_above(cells, to, if_above(lanes, high, high, lanes), same(-_LIMIT))
        else:
            _follow_link(net, step, rows)
