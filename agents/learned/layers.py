"""Declaring a network, as a table of steps that the forward and backward passes follow.

A layer has a row for each thing of some kind, such as each party, and all its rows share their
weights. That is why order cannot matter, nor the size of the board. Rows of one kind reach those
of another along a link, which names each child row's parent.
"""

from typing import Any, NamedTuple

import numpy as np

from agents.learned.lanes import LANES
from sim.kernels.jit import INTERPRETED

CLIP, CLEAR, BIAS, LINEAR, SPREAD, SUM, LARGEST = range(7)
INPUT_LIMIT = 4.0  # so that unheard-of rules give odd play and not absurd play


class Step(NamedTuple):
    operation: int
    rows: int  # their kind; for a link, the children's
    at: int  # the layer that it writes
    width: int
    source: int = 0  # the layer that it reads
    source_width: int = 0
    weights: int = 0
    link: int = 0
    factor: int = 0
    rectified: int = 0
    from_input: int = 0


class Layer(NamedTuple):
    at: int  # its first cell
    width: int
    rows: int  # their kind


class Part(NamedTuple):
    """A run of steps."""

    first: int
    end: int


class Matrix(NamedTuple):
    """One layer's weights: a row of biases, then a row for each number that it reads."""

    at: int
    height: int
    width: int
    is_output: bool


class Block(NamedTuple):
    """A run of weights: a layer's biases, or those for one layer that it reads."""

    height: int
    width: int
    inputs: Any = None  # the named tuple that its rows stand for, if it reads inputs


class Plan:
    def __init__(self, most_rows: list[int]) -> None:
        self._most_rows = most_rows
        self.steps: list[Step] = []
        self._inputs: dict[Layer, Any] = {}
        self.blocks: list[Block] = []
        self._part_begins = 0
        self.matrices: list[Matrix] = []
        self.cells = self.weights = 0

    def _new(self, rows: int, width: int, operation: int, **fields: int) -> Layer:
        layer = Layer(self.cells, width, rows)
        # Room to read past the end, in an odd number of cache lines so that layers do not clash.
        self.cells += (self._most_rows[rows] * width // LANES + 2 | 1) * LANES
        self._step(operation, layer, **fields)
        return layer

    def _step(self, operation: int, layer: Layer, **fields: int) -> None:
        self.steps.append(Step(operation, **layer._asdict() | fields))

    def input(self, rows: int, names: Any) -> Layer:
        layer = self._new(rows, len(names._fields), CLIP)
        self._inputs[layer] = names
        return layer

    def layer(
        self,
        rows: int,
        width: int,
        *sources: Layer,
        parents: tuple[tuple[Layer, int], ...] = (),
        rectified: bool = True,
    ) -> Layer:
        """Each row reads the same row of each source, and its parent's along each link."""
        shares = [
            (self.layer(parent.rows, width, parent, rectified=False), link)
            for parent, link in parents
        ]
        layer = self._new(rows, width, BIAS, weights=self.weights)
        height = 1 + sum(source.width for source in sources)
        self.matrices.append(Matrix(self.weights, height, width, False))
        self.blocks.append(Block(1, width))
        self.weights += width
        for share, link in shares:
            self._step(SPREAD, layer, source=share.at, link=link)
        for source in sources:
            self._step(
                LINEAR,
                layer,
                source=source.at,
                source_width=source.width,
                weights=self.weights,
                rectified=rectified and source == sources[-1],
                from_input=source in self._inputs,
            )
            self.blocks.append(Block(source.width, width, self._inputs.get(source)))
            self.weights += source.width * width
        return layer

    def output(self, source: Layer) -> Layer:
        layer = self.layer(source.rows, LANES, source, rectified=False)
        self.matrices[-1] = self.matrices[-1]._replace(is_output=True)
        return layer

    def spread(self, rows: int, parent: Layer, link: int) -> Layer:
        """Each row is a copy of its parent's."""
        layer = self._new(rows, parent.width, CLEAR)
        self._step(SPREAD, layer, source=parent.at, link=link)
        return layer

    def sum(self, rows: int, children: Layer, link: int, factor: int) -> Layer:
        layer = self._new(rows, children.width, CLEAR)
        self._step(SUM, layer, rows=children.rows, source=children.at, link=link, factor=factor)
        return layer

    def largest(self, rows: int, children: Layer, link: int) -> Layer:
        """Of each column, over a row's children. A child whose parent is negative has none."""
        layer = self._new(rows, children.width, CLEAR)
        self._step(LARGEST, layer, rows=children.rows, source=children.at, link=link)
        return layer

    def part(self) -> Part:
        """The steps since the last part."""
        part = Part(self._part_begins, len(self.steps))
        self._part_begins = part.end
        return part


def for_kernels(steps: list[Step]) -> Any:
    """Compiled code takes an array as a constant, and plain Python needs its own integers."""
    fields = np.dtype((np.record, [(name, "i8") for name in Step._fields]))
    return steps if INTERPRETED else np.array(steps, fields)
