"""Where districts are drawn.

Places are in cells, with y growing downwards. Each district has a cell of 1 by 1 to itself, so a
map may stretch or turn its cells as its text needs, and no two districts will overlap.
"""

import itertools
import math

import numpy as np

from sim.board import Board

_STARTS = 24  # angles from which a board without coordinates is laid out
_CROSSING = 3.0  # a crossing is as bad as this many of the shortest roads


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
