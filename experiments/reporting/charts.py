"""Charts, drawn narrow enough to read on a phone. Series differ by marker as well as colour."""

import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from experiments.reporting.backend import import_matplotlib
from experiments.reporting.content import Chart, Drawn
from experiments.stats.rows import Effect, Level
from experiments.verdict.measures import Measure
from experiments.words.say import Words

WIDTH = 5.2  # inches
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")  # Okabe-Ito
_TICK_LETTERS = 48  # that fit along an axis
_DASHES = {"color": "#333333", "linewidth": 0.9, "linestyle": "--"}
# There is one more marker than there are colours, so the first 56 series all differ.
_SERIES_STYLES = [
    {"color": colour, "marker": marker, "markersize": 5}
    for colour, marker in zip(COLOURS * 8, "osD^vPX*" * 7, strict=True)
]
_MOST_NUMBERED = 10  # cells along a side of a heat map
_PLAIN_TEXT: dict[Any, Any] = {"text.parse_math": False}  # a district may be called $x$
_STYLE: dict[Any, Any] = _PLAIN_TEXT | {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "svg.hashsalt": "caid",
}

Point = tuple[float, float, float]  # an estimate and its interval
Series = Mapping[str, Mapping[Any, Point | None]]  # series name, then label or x


def render(say: Words, chart: Chart) -> tuple[bytes, bytes]:
    """The chart as SVG and as PNG."""
    import_matplotlib()
    import matplotlib  # slow to import, and `caid run` draws nothing
    from matplotlib.figure import Figure

    svg, png = io.BytesIO(), io.BytesIO()
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # the user's own settings come back on leaving
        matplotlib.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", "Glyph .* missing")
        fill(figure := Figure(), chart)
        _mark_decimals(figure, say.decimal_mark)
        figure.savefig(png, format="png", dpi=150)
        figure.set_layout_engine("none")
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue(), png.getvalue()


def fill(figure: Any, chart: Chart) -> Any:
    """Give the chart a whole figure, with any legend beneath it. Returns its Axes."""
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    height, handles, names = chart.draw(axes)
    if any(names):
        columns = max(1, min(len(names), 52 // (max(map(len, names)) + 6)))
        rows, texts = math.ceil(len(names) / columns), [wrapped(name, 55) for name in names]
        figure.legend(
            handles, texts, loc="outside lower center", ncols=math.ceil(len(names) / rows)
        )
        height += 0.22 * rows
    figure.set_size_inches(WIDTH, height)
    if not axes.axison:  # a map, which is measured in inches
        figure.set_layout_engine("none")
        axes.set_position((0, 0, 1, 1))
    return axes


def plot(chart: Chart, axes: Any = None) -> Any:
    """On the user's Axes, or in a new pyplot figure under its caption."""
    import_matplotlib()
    from matplotlib import pyplot

    # A notebook's first figure turns on the showing of figures, which the context would undo.
    figure = pyplot.figure() if axes is None else None
    with pyplot.rc_context(_PLAIN_TEXT):
        if figure:
            axes = fill(figure, chart)
        elif any((drawn := chart.draw(axes)).names):
            axes.legend(drawn.handles, drawn.names)
        axes.set_title(wrapped(chart.caption, 46), fontsize="medium")
    return axes


def _mark_decimals(figure: Any, mark: str) -> None:
    """Matplotlib's own way, `locale.setlocale`, would change the whole process."""
    from matplotlib.ticker import ScalarFormatter

    class Marked(ScalarFormatter):
        def __call__(self, x: float, pos: int | None = None) -> str:
            return super().__call__(x, pos).replace(".", mark)

    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), ScalarFormatter):
            axis.set_major_formatter(Marked())


def point(row: Effect | Level | Measure | None, scale: float = 100) -> Point | None:
    """By default of a rate, in percent."""
    if row is None:
        return None
    value = row.difference if isinstance(row, Effect) else row.value
    return scale * value, scale * row.low, scale * row.high


def wrapped(text: str, width: int = 24) -> str:
    return "\n".join(textwrap.wrap(text, width, max_lines=3, placeholder="\u2026")) or text


def _known(series: Series) -> dict[str, dict[Any, Point]]:
    """Without the points that are missing, or the series that have no other."""
    found = {}
    for key, points in series.items():
        if known := {label: point for label, point in points.items() if point}:
            found[key] = known
    return found


def _error_bars(points: Sequence[Point]) -> tuple[np.ndarray, np.ndarray]:
    value, low, high = np.array(points, float).reshape(-1, 3).T
    return value, np.abs([value - low, high - value])


def forest(
    name: str,
    caption: str,
    series: Series,
    axis: str,
    *,
    line: float | None = 0.0,
    band: tuple[float, float] | None = None,
) -> list[Chart]:
    """Estimates with intervals, a row for each label. No chart if there is nothing to show."""
    shown = _known(series)
    labels = list(dict.fromkeys(label for points in shown.values() for label in points))

    def draw(axes: Any) -> Drawn:
        handles = []
        for i, (points, style) in enumerate(zip(shown.values(), itertools.cycle(_SERIES_STYLES))):
            offset = (i - (len(shown) - 1) / 2) * 0.7 / len(shown)
            value, bars = _error_bars(list(points.values()))
            rows = [labels.index(label) + offset for label in points]
            handles.append(axes.errorbar(value, rows, xerr=bars, linestyle="", **style))
        for row in range(0, len(labels), 2):
            axes.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", zorder=0, linewidth=0)
        if line is not None:
            axes.axvline(line, **_DASHES)
        if band:
            axes.axvspan(*band, color="#e69f00", alpha=0.2, linewidth=0)
        texts = [wrapped(label) for label in labels]
        axes.set_yticks(range(len(labels)), texts)
        axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=wrapped(axis, 44))
        axes.tick_params(axis="y", length=0)
        row_height = max(0.11 * len(shown) + 0.12, 0.17 * max(t.count("\n") + 1.4 for t in texts))
        return Drawn(0.9 + row_height * len(labels), handles, list(shown))

    return [Chart(name, caption, draw)] if labels else []


def _with_room(labels: Mapping[Any, str]) -> list[Any]:
    """As many of these ticks as fit along an axis."""
    room = sum(max(map(len, label.split("\n"))) + 2 for label in labels.values())
    return list(labels)[:: -math.ceil(room / _TICK_LETTERS)][::-1]


def curves(
    say: Words,
    name: str,
    caption: str,
    series: Series,
    x_axis: str,
    y_axis: str,
    *,
    line: float | None = None,
    log: bool = False,
    labels: Mapping[Any, str] | None = None,
) -> list[Chart]:
    """Estimates with intervals against a number, which `labels` may name."""
    label = labels.__getitem__ if labels else say.whole
    shown = {key: dict(sorted(points.items())) for key, points in _known(series).items()}

    def draw(axes: Any) -> Drawn:
        handles = []
        for points, style in zip(shown.values(), itertools.cycle(_SERIES_STYLES)):
            value, bars = _error_bars(list(points.values()))
            handles.append(axes.errorbar(list(points), value, yerr=bars, linewidth=1.2, **style))
        if line is not None:
            axes.axhline(line, **_DASHES)
        ticks = sorted({x for points in shown.values() for x in points})
        if log:
            axes.set_xscale("log")
            axes.minorticks_off()
            # Labels such as 31 and 32 would overlap.
            ticks = [x for x, above in itertools.pairwise([*ticks, math.inf]) if above > 1.4 * x]
        else:
            ticks = _with_room({x: label(x) for x in ticks})
        axes.set_xticks(ticks, [label(x) for x in ticks])
        axes.set(xlabel=x_axis, ylabel=wrapped(y_axis, 36))
        return Drawn(3.2, handles, list(shown))

    return [Chart(name, caption, draw)] if shown else []


def heat_map(
    say: Words,
    name: str,
    caption: str,
    points: np.ndarray,
    across: tuple[str, Sequence[str]],
    down: tuple[str, Sequence[str]],
    unit: str,
) -> Chart:
    """`points` is [down, across], with an interval in each. A side has its title and labels."""
    values, lows, highs = points.transpose(2, 0, 1)

    def draw(axes: Any) -> Drawn:
        image = axes.imshow(values, cmap="Oranges", aspect="auto", origin="lower")
        ends = np.concatenate([values, lows, highs])  # so that chance alone makes little colour
        image.set_clim(ends[np.isfinite(ends)].min(), ends[np.isfinite(ends)].max())
        axes.figure.colorbar(image, ax=axes, label=unit)
        for axis, (title, labels) in ((axes.xaxis, across), (axes.yaxis, down)):
            widths = labels if axis is axes.xaxis else [""] * len(labels)
            ticks = _with_room(dict(enumerate(widths)))
            axis.set_ticks(ticks, [labels[i] for i in ticks])
            axis.set_label_text(title)
        for row, column in np.argwhere(np.isfinite(values) & (max(values.shape) <= _MOST_NUMBERED)):
            value = values[row, column]
            colour = "white" if image.norm(value) > 0.7 else "black"
            axes.text(column, row, say.number(value, 1), ha="center", va="center", color=colour)
        return Drawn(min(1.6 + 0.45 * len(values), WIDTH))

    return Chart(name, caption, draw)
