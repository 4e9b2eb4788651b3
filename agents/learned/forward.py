"""Running a part of the network. `net` is a NET record, with its inputs and links filled in."""

import numpy as np

from agents.learned.lanes import (
    LANES,
    add,
    add_product,
    if_above,
    lanes_not_zero,
    larger,
    load,
    load_one,
    same,
    store,
)
from agents.learned.layers import BIAS, CLEAR, CLIP, LINEAR, SPREAD, SUM, Layer, Part
from agents.learned.network import STEP_TABLE
from sim.kernels.bits import first
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Record

Shape = tuple[int, int, int]  # rows, and the widths that they are read and written at
NO_FLOOR = -3e38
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
def not_zero(cells: Array, at: int, width: int) -> int:
    """The set of a row's columns that are not zero. Most are, and cost nothing."""
    columns = 0
    for column in range(0, width, LANES):
        columns |= lanes_not_zero(load(cells, at + column)) << column
    return columns & (2 << width - 1) - 1


@inlined
def multiply(
    cells: Array, to: int, at: int, weights: Array, matrix: int, shape: Shape, floor: float
) -> None:
    """Add the rows `at`, times a matrix, to the rows `to`. No result goes under `floor`."""
    (rows, depth, width), lowest = shape, same(floor)
    for _ in range(rows):
        used = not_zero(cells, at, depth)
        for column in range(0, width, 2 * LANES):
            low, left = load(cells, to + column), used
            if width == LANES:
                while left:
                    k, left = first(left), left & left - 1
                    low = add_product(
                        low, load_one(cells, at + k), load(weights, matrix + k * LANES)
                    )
            else:
                high = load(cells, to + column + LANES)
                while left:
                    k, left = first(left), left & left - 1
                    factor, line = load_one(cells, at + k), matrix + column + k * width
                    low = add_product(low, factor, load(weights, line))
                    high = add_product(high, factor, load(weights, line + LANES))
                _store_above(cells, to + column + LANES, high, lowest)
            _store_above(cells, to + column, low, lowest)
        to, at = to + width, at + depth


@inlined
def _follow_link(net: Record, step: Record, rows: int) -> None:
    cells, at, source, width, link = net.cells, step.at, step.source, step.width, step.link
    for column in range(0, width, LANES):
        if step.operation == SPREAD:
            for row in range(rows):
                to, parent = at + row * width + column, source + net.parent[link, row] * width
                store(cells, to, add(load(cells, to), load(cells, parent + column)))
        elif step.operation == SUM:
            for row in range(rows):
                to = at + net.parent[link, row] * width + column
                child = load(cells, source + row * width + column)
                factor = same(net.factor[step.factor, row])
                store(cells, to, add_product(load(cells, to), factor, child))
        else:
            for row in range(rows):
                to = at + net.parent[link, row] * width + column
                if net.parent[link, row] >= 0:
                    child = load(cells, source + row * width + column)
                    store(cells, to, larger(load(cells, to), child))


@kernel
def forward(net: Record, weights: Array, part: Part) -> None:
    cells = net.cells
    net.rows[0] = 1
    for i in range(part.first, part.end):
        step = STEP_TABLE[i]
        rows, at, width = net.rows[step.rows], step.at, step.width
        if step.operation == LINEAR:
            shape, floor = (rows, step.source_width, width), 0.0 if step.rectified else NO_FLOOR
            multiply(cells, at, step.source, weights, step.weights, shape, floor)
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
