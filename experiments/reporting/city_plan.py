"""The plan that the report's map and the viewer's share: boxes, and roads that go round them.

Places are in cells, with y growing downwards. Each district has a cell of 1 by 1 to itself, so a
map may stretch or turn its cells as its text needs, and no two districts will overlap.
"""

import functools
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.board import Board

BOX = 0.8  # of a cell's width and height. The rest is for the roads.
_LANES = (0.46, 0.49, 0.435)  # from a box's middle. Detours take them in turn, so as not to merge.
_CORNERS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
_STARTS = 24  # angles from which a board without coordinates is laid out
_CROSSING = 3.0  # a crossing is as bad as this many of the shortest roads


@dataclass(frozen=True)
class Plan:
    """In cells, from the top left corner."""

    places: np.ndarray  # the middle of each district's box
    roads: dict[tuple[int, int], np.ndarray]  # the points of the road between two districts

    @property
    def size(self) -> np.ndarray:
        return self.places.max(axis=0) + 0.5

    def turned(self) -> "Plan":
        """A quarter turn clockwise."""

        def turn(points: np.ndarray) -> np.ndarray:
            return np.column_stack([self.size[1] - points[:, 1], points[:, 0]])

        return Plan(turn(self.places), {pair: turn(road) for pair, road in self.roads.items()})


@functools.lru_cache(maxsize=8)
def plan_of(board: Board) -> Plan:
    middles, roads = places(board), {}
    lanes, ways = itertools.cycle(_LANES), functools.cache(lambda lane: _ways(middles, lane))
    for pair in neighbours(board):
        road = middles[list(pair)]
        if _meets(road[:1], road[1:], np.delete(middles, pair, axis=0), min(_LANES)).any():
            road = _detour(*ways(next(lanes)), pair)
        roads[pair] = road
    return Plan(middles, roads)


def neighbours(board: Board) -> list[tuple[int, int]]:
    """Each pair of contiguous districts, once."""
    pairs = ((i, board.names.index(n)) for i, d in enumerate(board.districts) for n in d.neighbours)
    return [(i, j) for i, j in pairs if i < j]


def places(board: Board) -> np.ndarray:
    """The middle of each district's cell: from the board's `x` and `y`, if it gives them all."""
    given = np.array([(d.x, d.y) for d in board.districts], float) * (1, -1)
    usable = np.isfinite(given).all() and (given != given[0]).any()
    points = _spaced(given) if usable else _laid_out(board)
    return points - points.min(axis=0) + 0.5


def _spaced(given: np.ndarray) -> np.ndarray:
    """Close the gaps and part the crowds. What is left of or above another district stays so."""
    points = given / np.abs(given).max()
    points = (points - points.min(axis=0)) / np.ptp(points, axis=0).max()
    for i in range(len(points)):
        while (points[:i] == points[i]).all(axis=1).any():
            points[i, 0] += 1e-6
    across, down = np.abs(points[:, None] - points).transpose(2, 0, 1)
    # Of two districts, one is beside the other or else under it.
    apart = (across >= down, across < down)
    points *= (math.sqrt(len(points)) - 1) / 2  # enough of the distances to keep the outline
    packed = np.column_stack(
        [(_packed(x, far) - _packed(-x, far)) / 2 for x, far in zip(points.T, apart, strict=True)]
    )
    # Places that are already even, as on a grid, stay exactly as they are.
    gaps = np.abs(points[:, None] - points).max(axis=2)[np.triu_indices(len(points), 1)]
    is_even = (np.ptp(points, axis=0) <= gaps.min() * (np.ptp(packed, axis=0) + 0.5)).all()
    return points / gaps.min() if is_even else packed


def _packed(values: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """The lowest values that are no closer than these, and 1 from each other where `apart`."""
    packed = values.copy()
    for below, level in itertools.pairwise(np.unique(values)):
        here = values == level
        pushing = apart[here].any(axis=0) & (values < level)
        least = packed[values == below][0] + level - below
        packed[here] = np.max(packed[pushing] + 1, initial=least)
    return packed


def _laid_out(board: Board) -> np.ndarray:
    """networkx's shape, fitted to a honeycomb that is narrow enough for names."""
    import networkx  # slow to import, and a board with coordinates seldom needs it

    count, roads = len(board.districts), np.array(neighbours(board), int).reshape(-1, 2)
    columns = 2 if count <= 4 else 3 if count <= 12 else 4 if count <= 20 else 6
    rows = math.ceil(count / columns) + (count > 4)  # the spare cells let a shape through
    row, column = np.divmod(np.arange(rows * columns), columns)
    cells = np.column_stack([column, row + column % 2 / 2 * (count > 2)])
    lengths = (((cells[:, None] - cells) * (math.sqrt(0.75), 1)) ** 2).sum(axis=2)
    graph = networkx.empty_graph(count)
    graph.add_edges_from(roads.tolist())
    joined = np.pad(networkx.to_numpy_array(graph), (0, len(cells) - count))
    shape = np.array([complex(*place) for place in networkx.kamada_kawai_layout(graph).values()])
    tries = []
    for angle in np.linspace(0, 2 * math.pi, _STARTS, endpoint=False):
        turned = (shape * np.exp(1j * angle)).round(3)
        # Fill the rows from the top, and each from the left.
        rank = turned.imag.argsort(kind="stable").argsort()
        start = np.lexsort((turned.real, rank // columns)).argsort()
        tries.append(_shortened(np.r_[start, count : len(cells)], joined, lengths))

    def fault(chosen: np.ndarray) -> tuple[float, float]:
        ends = chosen[roads]
        cost = lengths[*ends.T].sum() + _CROSSING * _crossings(cells[ends])
        return round(cost, 6), np.ptp(cells[chosen[:count], 1])

    return cells[min(tries, key=fault)[:count]]


def _shortened(chosen: np.ndarray, joined: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Swap the contents of two cells for as long as that shortens the roads."""
    while True:
        between = lengths[np.ix_(chosen, chosen)]
        moved = joined @ between  # [i, j]: the length of i's roads, from j's cell
        change = moved - moved.diagonal()[:, None] + joined * between
        change = (change + change.T).round(6)
        i, j = np.unravel_index(change.argmin(), change.shape)
        if change[i, j] >= 0:
            return chosen
        chosen[[i, j]] = chosen[[j, i]]


def _crossings(ends: np.ndarray) -> int:
    """Among straight roads, given as [road, end, axis]."""
    start, stop = (ends[..., 0] + 1j * ends[..., 1]).T
    sides = [
        ((end - start[:, None]) * (stop - start).conj()[:, None]).imag for end in (start, stop)
    ]
    straddles = sides[0] * sides[1] < 0
    return int((straddles & straddles.T).sum()) // 2


def _meets(starts: np.ndarray, stops: np.ndarray, middles: np.ndarray, reach: float) -> np.ndarray:
    """As [line, box]: whether the line enters the square that reaches this far from the middle."""
    half, reach = (stops - starts)[:, None] / 2, reach - 1e-6
    offset = middles - (starts + stops)[:, None] / 2
    overlaps = (np.abs(offset) < np.abs(half) + reach).all(axis=2)
    sideways = np.abs(offset[..., 0] * half[..., 1] - offset[..., 1] * half[..., 0])
    return overlaps & (sideways < reach * np.abs(half).sum(axis=2))


def _ways(middles: np.ndarray, lane: float) -> tuple[Any, np.ndarray]:
    """A graph of the clear lines between middles and the lane's corners, and those points."""
    import networkx

    count = len(middles)
    points = np.concatenate([middles, (middles[:, None] + lane * _CORNERS).reshape(-1, 2)])
    a, b = np.triu_indices(len(points), 1)
    own = (a[:, None] == np.arange(count)) | (b[:, None] == np.arange(count))
    clear = ~(_meets(points[a], points[b], middles, lane) & ~own).any(axis=1)
    lengths = np.linalg.norm(points[a] - points[b], axis=1)
    lengths += 1000 * own.sum(axis=1)  # so that no road calls at a third district
    graph = networkx.Graph()
    graph.add_weighted_edges_from(zip(a[clear], b[clear], lengths[clear], strict=True))
    return graph, points


def _detour(graph: Any, points: np.ndarray, pair: tuple[int, int]) -> np.ndarray:
    import networkx

    return points[networkx.shortest_path(graph, *pair, weight="weight")]
