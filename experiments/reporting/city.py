"""Maps of the city: of its vignettes' effects, and a plain one to play on."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from experiments.reporting.charts import WIDTH
from experiments.reporting.city_plan import BOX, Plan, plan_of
from experiments.reporting.content import Chart, Drawn
from sim.board import Board

_POINTS = 10  # text never shrinks: where names do not fit, boxes are numbered and a key names them
# In inches.
_LINE, _PADDING, _WIDEST_CELL, _TALLEST = 0.17, 0.03, 1.9, 8.5
_NARROWEST_CELL = 0.3  # for a number


@dataclass(frozen=True)
class _Sheet:
    """A plan, with the lines of text in each box."""

    plan: Plan
    texts: Sequence[Sequence[str]]

    @cached_property
    def box(self) -> np.ndarray:
        """No larger than the text needs, which leaves the most road in sight."""
        widest = max(_inches(line) for lines in self.texts for line in lines) + 4 * _PADDING
        height = max(map(len, self.texts)) * _LINE + 2 * _PADDING
        return np.array([min(widest, _cell_width(self.plan) * BOX), height])

    @property
    def cell(self) -> np.ndarray:
        width = _cell_width(self.plan)
        airy = min(self.box[1] + 0.3, width, WIDTH / self.plan.size[1])
        return np.array([width, max(self.box[1] / BOX, airy)])

    @property
    def height(self) -> float:
        return float(self.cell[1] * self.plan.size[1])


def _cell_width(plan: Plan) -> float:
    return min(WIDTH / plan.size[0], _WIDEST_CELL)


def _room(plan: Plan) -> float:
    return _cell_width(plan) * BOX - 2 * _PADDING


@lru_cache(maxsize=1024)
def _inches(text: str) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=_POINTS)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72


def _lines(text: str, room: float, split_words: bool = False) -> list[str]:
    """Wrapped by its drawn width, which a count of letters misjudges."""
    lines = [""]
    for word in re.split(r"(?<= )|(?<=\w-)", text):
        for piece in word if split_words and _inches(word.strip()) > room else [word]:
            if lines[-1] and _inches((lines[-1] + piece).strip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _named(plan: Plan, labels: Sequence[Sequence[str]]) -> _Sheet | None:
    """With every label whole, if the plan has the room."""
    room = _room(plan)
    sheet = _Sheet(plan, [[line for part in box for line in _lines(part, room)] for box in labels])
    fits = all(_inches(line) <= room for box in sheet.texts for line in box)
    return sheet if fits and sheet.height <= _TALLEST else None


def _numbered(plan: Plan, figures: Sequence[str]) -> _Sheet:
    if _cell_width(plan) < _NARROWEST_CELL:
        plan = max(plan, plan.turned(), key=_cell_width)
    sheet = _Sheet(plan, [[str(i), figure] for i, figure in enumerate(figures, 1)])
    if sheet.height <= WIDTH and max(map(_inches, figures)) <= _room(plan):
        return sheet
    return _Sheet(plan, [box[:1] for box in sheet.texts])


def _draw_boxes(axes: Any, sheet: _Sheet, colours: Sequence[Any]) -> None:
    from matplotlib.patches import FancyBboxPatch

    cell, plan, (width, height) = sheet.cell, sheet.plan, sheet.box
    margin = np.array([(WIDTH - cell[0] * plan.size[0]) / 2, 0])
    for road in plan.roads.values():
        axes.plot(*(road * cell + margin).T, color="#666666", linewidth=1.2, zorder=1)
    for middle, lines, colour in zip(
        plan.places * cell + margin, sheet.texts, colours, strict=True
    ):
        corner, style = middle - sheet.box / 2, "round,pad=0,rounding_size=0.05"
        axes.add_patch(
            FancyBboxPatch(corner, width, height, style, fc=colour, ec="#333333", zorder=2)
        )
        axes.text(*middle, "\n".join(lines).strip(), ha="center", va="center", size=_POINTS)


def _draw_key(axes: Any, names: Sequence[str], top: float) -> float:
    """In two columns. Returns where it ends."""
    bottom, half, indent = top, (len(names) + 1) // 2, 0.3
    for left, numbers in ((0.0, range(half)), (WIDTH / 2, range(half, len(names)))):
        y = top
        for i in numbers:
            axes.text(left + indent - 0.07, y, str(i + 1), ha="right", size=_POINTS, weight="bold")
            for line in _lines(names[i], WIDTH / 2 - indent - _PADDING, split_words=True):
                axes.text(left + indent, y, line, size=_POINTS)
                y += _LINE
        bottom = max(bottom, y)
    return bottom


def _draw(
    axes: Any,
    board: Board,
    labels: Sequence[Sequence[str]],
    key: Sequence[str],
    figures: Sequence[str],
    colours: Sequence[Any],
) -> Drawn:
    """Where the `labels` do not fit, boxes have a number and a figure, and the `key` names them."""
    plan = plan_of(board)
    named = _named(plan, labels)
    sheet = named or _numbered(plan, figures)
    _draw_boxes(axes, sheet, colours)
    height = sheet.height if named else _draw_key(axes, key, sheet.height + 2 * _LINE)
    axes.set(xlim=(0, WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    return Drawn(height)


def vignette_map(
    name: str,
    caption: str,
    board: Board,
    names: Mapping[str, str],
    labels: Mapping[str, Sequence[str]],
    changes: Mapping[str, float],
) -> Chart:
    """Each district has its name, any vignette and figure as its `labels`, and a sign to colour."""

    def draw(axes: Any) -> Drawn:
        from matplotlib import colormaps

        boxes = [[names[each], *labels.get(each, ())] for each in board.names]
        figures = [box[-1] if box[1:] else "" for box in boxes]
        colours = [colormaps["RdBu"](0.5 + 0.17 * changes.get(each, 0)) for each in board.names]
        return _draw(axes, board, boxes, [box[0] for box in boxes], figures, colours)

    return Chart(name, caption, draw)


def board_map(board: Board, labels: Mapping[str, Sequence[str]]) -> Chart:
    """The plain map, with some lines of text for each district."""

    def draw(axes: Any) -> Drawn:
        boxes = [labels[name] for name in board.names]
        key, white = [", ".join(box) for box in boxes], ["#ffffff"] * len(boxes)
        return _draw(axes, board, boxes, key, [""] * len(boxes), white)

    return Chart("map", "", draw)
