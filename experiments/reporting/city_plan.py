"""The plan that the report's map and the viewer's share: boxes, and roads that go round them."""

import functools
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from experiments.reporting.city_places import neighbours, places
from sim.board import Board

BOX = 0.8  # of a cell's width and height. The rest is for the roads.
_LANES = (0.46, 0.49, 0.435)  # from a box's middle. Detours take them in turn, so as not to merge.
_CORNERS = np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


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
