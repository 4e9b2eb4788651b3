"""Backpropagation through a part of the network whose forward pass has just run.

It follows the forward pass's steps in reverse, so there is no second copy of the network to keep.
`deltas` has a number for each cell of the net: the derivative of the loss with respect to it.
"""

import numpy as np
from numpy.typing import NDArray

from agents.learned.lanes import LANES, add, add_product, if_above, load, same, store
from agents.learned.layers import BIAS, CLEAR, CLIP, LINEAR, SPREAD, SUM, Part
from agents.learned.network import STEP_TABLE, STEPS
from agents.learned.products import multiply
from agents.runtime.records import aligned
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Record


def transposed(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each product's matrix, turned over in its own place."""
    turned = aligned(weights.dtype, len(weights))
    for step in (step for step in STEPS if step.operation == LINEAR):
        place = slice(step.weights, step.weights + step.source_width * step.width)
        turned[place] = weights[place].reshape(-1, step.width).T.ravel()
    return turned


@kernel
def clear_deltas(net: Record, deltas: Array, part: Part) -> None:
    for i in range(part.first, part.end):
        step = STEP_TABLE[i]
        if step.operation == BIAS or step.operation == CLEAR:
            for at in range(step.at, step.at + net.rows[step.rows] * step.width, LANES):
                store(deltas, at, same(0.0))


@inlined
def _follow_link_back(net: Record, deltas: Array, step: Record, rows: int) -> None:
    cells, at, source, width, link = net.cells, step.at, step.source, step.width, step.link
    for row in range(rows):
        for column in range(0, width * (net.parent[link, row] >= 0), LANES):
            child, parent = row * width + column, net.parent[link, row] * width + column
            if step.operation == SPREAD:
                to = source + parent
                store(deltas, to, add(load(deltas, to), load(deltas, at + child)))
                continue
            to, delta = source + child, load(deltas, at + parent)
            if step.operation == SUM:
                factor = same(net.factor[step.factor, row])
                store(deltas, to, add_product(load(deltas, to), factor, delta))
            else:  # the first of the largest children takes it all
                won = if_above(load(cells, at + parent), load(cells, to), same(0.0), delta)
                store(deltas, to, add(load(deltas, to), won))
                store(deltas, at + parent, add_product(delta, same(-1.0), won))


@kernel
def backward(net: Record, deltas: Array, turned: Array, gradient: Array, part: Part) -> None:
    """Add to `gradient`. `turned` is the `transposed` weights."""
    cells, zero = net.cells, same(0.0)
    for i in range(part.end - 1, part.first - 1, -1):
        step = STEP_TABLE[i]
        rows, at, width, depth = net.rows[step.rows], step.at, step.width, step.source_width
        if step.operation == LINEAR:
            for to in range(at, at + rows * width * step.rectified, LANES):
                store(deltas, to, if_above(load(cells, to), zero, load(deltas, to), zero))
            read, shape = (step.source, 1, depth), (depth, rows, width)
            multiply((gradient, cells, deltas), step.weights, read, at, shape)
            if not step.from_input:
                arrays, shape = (deltas, deltas, turned), (rows, width, depth)
                multiply(arrays, step.source, (at, width, 1), step.weights, shape)
        elif step.operation == BIAS:
            for column in range(0, width, LANES):
                total = load(gradient, step.weights + column)
                for row in range(rows):
                    total = add(total, load(deltas, at + row * width + column))
                store(gradient, step.weights + column, total)
        elif step.operation != CLEAR and step.operation != CLIP:
            _follow_link_back(net, deltas, step, rows)
