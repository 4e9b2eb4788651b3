"""Running a part of the network. `net` is a NET record, with its inputs and links filled in."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from agents.learned import network
from agents.learned.layers import BIAS, CLEAR, CLIP, INPUT_LIMIT, LINEAR, SPREAD, SUM, Layer, Step
from agents.learned.unrolled import Unroller
from sim.kernels.jit import in_python, inlined, kernel
from sim.kernels.layout import Array, Record


@inlined
def cell(layer: Layer, row: int, column: int) -> int:
    return layer.at + row * layer.width + column


@inlined
def output(net: Record, layer: Layer, row: int, column: int) -> float:
    return np.float64(net.cells[cell(layer, row, column)])


def take_step(step: Step, arrays: tuple[Array, Array, Array, Array, Array]) -> None:
    """What a step means, in numpy. Products are in double precision, as fused ones are exact."""
    cells, counts, parents, factors, weights = arrays

    def rows_at(at: int, width: int, count: int) -> Array:
        return cells[at : at + count * width].reshape(count, width)

    count, width = counts[step.rows], step.width
    rows, links = rows_at(step.at, width, count), parents[step.link, :count]
    if step.operation == CLIP:
        rows[:] = rows.clip(-INPUT_LIMIT, INPUT_LIMIT)
    elif step.operation in (CLEAR, BIAS):
        rows[:] = weights[step.weights :][:width] if step.operation == BIAS else 0
    elif step.operation == SPREAD:
        rows += rows_at(step.source, width, links.max(initial=0) + 1)[links]
    elif step.operation == LINEAR:
        for term, column in enumerate(rows_at(step.source, step.source_width, count).T):
            rows += np.outer(column.astype(float), weights[step.weights + term * width :][:width])
        rows[:] = rows.clip(min=0) if step.rectified else rows
    else:
        for row in np.flatnonzero(links >= 0):
            total = cells[step.at + links[row] * width :][:width]
            child = cells[step.source + row * width :][:width]
            if step.operation == SUM:
                total += child.astype(float) * factors[step.factor, row]
            else:
                np.maximum(total, child, out=total)


def _pass(name: str) -> Callable[[Record, Array], None]:
    """The kernel that runs the part of this name."""
    steps = network.STEPS[slice(*getattr(network, name))]

    def plainly(arrays: Any) -> None:
        for step in steps:
            take_step(step, tuple(each._data for each in arrays))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arrays = cgutils.unpack_tuple(builder, values[0])
        unroller = Unroller(context, builder, signature.args[0], arrays)
        for _, layer in itertools.groupby(steps, lambda step: step.at):
            unroller.layer(list(layer))
        return context.get_dummy_value()

    @in_python(plainly)
    @intrinsic
    def run_steps(_context: Any, arrays: Any) -> Any:
        return types.none(arrays), generate

    def run(net: Record, weights: Array) -> None:
        net.rows[network.ONE] = 1
        run_steps((net.cells, net.rows, net.parent, net.factor, weights))

    run.__qualname__ = f"run_{name.lower()}"  # cached kernels link by name
    return kernel(run)


run_reader, run_trunk, run_voting, run_moving = map(_pass, ("READER", "TRUNK", "VOTING", "MOVING"))
run_critic_trunk, run_counting = _pass("CRITIC_TRUNK"), _pass("COUNTING")
run_outlook, run_contest = _pass("OUTLOOK"), _pass("CONTEST")
