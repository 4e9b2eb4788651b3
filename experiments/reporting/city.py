"""Where districts are drawn, and the map of the vignettes' effects."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from experiments.reporting.charts import WIDTH, wrapped
from experiments.reporting.content import Chart
from sim.board import Board, vignette_label

_MOST_SPAN = 9.0  # in nearest-neighbour distances; a wider map is too small to read


def positions(board: Board) -> np.ndarray:
    """Each district's (x, y), scaled so that the two closest are 1 apart.

    The board's own are used if all are given and can be told apart.
    """
    given = np.array([(d.x, d.y) for d in board.districts], float)
    with np.errstate(all="ignore"):
        if (placed := _scaled(given)).max() <= max(_MOST_SPAN, len(given)):
            return placed
        if (placed := _scaled(_laid_out(board))).max() <= _MOST_SPAN:
            return placed
    columns = int(np.ceil(np.sqrt(len(given))))
    row, column = np.divmod(np.arange(len(given)), columns)
    return _scaled(np.column_stack([column + row % 2 / 2, -row]))


def _scaled(points: np.ndarray) -> np.ndarray:
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    return (points - points.min(axis=0)) / distances[np.triu_indices(len(points), 1)].min()


def _laid_out(board: Board) -> np.ndarray:
    import networkx

    graph = networkx.Graph({d.name: d.neighbours for d in board.districts})
    steps = dict(networkx.shortest_path_length(graph))
    apart = max(max(row.values()) for row in steps.values()) / 2 + 1  # for unconnected districts
    distances = {a: {b: steps[a].get(b, apart) for b in graph} for a in graph}
    placed = networkx.kamada_kawai_layout(graph, dist=distances)
    points = np.array([placed[name] for name in board.names])
    points -= points.mean(axis=0)
    return points @ np.linalg.svd(points)[2].T  # longest side across


def roads(board: Board) -> list[tuple[int, int]]:
    pairs = ((i, board.names.index(n)) for i, d in enumerate(board.districts) for n in d.neighbours)
    return [(i, j) for i, j in pairs if i < j]


def vignette_map(
    name: str, caption: str, board: Board, changes: Mapping[str, tuple[float, str]]
) -> Chart:
    """`changes` has, by district, the change in how often its party holds it, and its label."""

    def draw(canvas: Any) -> None:
        from matplotlib import colormaps

        points, axes = positions(board), canvas.subplots()
        width, height = points.max(axis=0) + 1
        canvas.set_figheight(float(np.clip(WIDTH * height / width, 1.5, 9)))
        size = float(np.clip(min(WIDTH / width, 9 / height) * 8.2, 4, 10))
        for road in roads(board):
            axes.plot(*points[list(road)].T, color="#aaaaaa", linewidth=1.2, zorder=1)
        largest = max([abs(change) for change, _ in changes.values()] + [1e-9])
        for district, place in zip(board.districts, points, strict=True):
            lines, shade = [wrapped(district.name, 12)], 0.5
            if district.name in changes:
                change, label = changes[district.name]
                lines += [wrapped(vignette_label(*board.vignettes[district.name]), 13), label]
                shade += 0.25 * change / largest
            box = {"boxstyle": "round,pad=0.35", "fc": colormaps["RdBu"](shade), "ec": "#666666"}
            axes.text(*place, "\n".join(lines), ha="center", va="center", size=size, bbox=box)
        axes.set(xlim=(-0.5, width - 0.5), ylim=(-0.5, height - 0.5))
        axes.set_axis_off()

    return Chart(name, caption, draw)
