"""`results.plot`. Each method takes `ax=`, and returns matplotlib's Axes."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from experiments.reporting import charts
from experiments.reporting.content import Chart
from experiments.reporting.sections import axis
from experiments.reporting.slices import Points, Slice
from experiments.results.presentation import Presentation
from experiments.results.reading import Reading
from experiments.stats.analysis import Analysis
from experiments.stats.intervals import LEVEL_COLUMNS
from experiments.stats.metrics import METRICS
from experiments.stats.use_values import USE_VALUE
from experiments.verdict.thresholds import FIGURES
from experiments.watching.stored import pick_cell
from experiments.words.say import capital
from sim.errors import InputError, unknown

Drawable: TypeAlias = str | pd.DataFrame


class Plotted(NamedTuple):
    name: str
    caption: str
    points: Points
    unit: str


def of_figure(reading: Reading, key: str, lineup: str | None = None) -> Plotted:
    """One that the verdict judges, by default for each version's main lineup."""
    say, figure = reading.say, FIGURES[key]

    def points(variant: str) -> dict[str, charts.Point]:
        check = reading.judge(variant).figures.get(key)
        for each in check.measures if check else ():
            if lineup in (None, each.lineup) and (found := charts.point(each, figure.unit.scale)):
                return {"": (0.0, 0.0, 0.0) if each.exact else found}
        return {}

    return Plotted(f"grid-{key}", capital(say(figure.name)), points, axis(say, figure.unit))


def _metric_rows(reading: Reading, metric: str) -> pd.DataFrame:
    """Rows like those of summary.csv, whether or not this kind of study reports the metric."""
    if metric == USE_VALUE:
        # A row with no subject belongs to a group of sole holders, and repeats a version's row.
        named = [row for row in reading.use_values if row.subject]
        return pd.DataFrame(named or reading.use_values, columns=LEVEL_COLUMNS)
    if metric not in METRICS:
        raise InputError(unknown("metric", metric, [*METRICS, USE_VALUE, *FIGURES]))
    analysis = reading.analysis
    if metric not in reading.study.metrics:
        analysis = Analysis.of(reading.folder, reading.seconds, [metric])
    return pd.concat(part[part["metric"] == metric] for part in analysis.levels.parts())


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    if missing := [each for each in LEVEL_COLUMNS[:7] if each not in rows]:
        raise InputError(f"the rows to draw lack the columns {', '.join(missing)}.")
    rows = rows.assign(subject=rows["subject"].fillna("").astype(str))
    if rows["metric"].nunique() > 1:
        raise InputError("the rows to draw have several metrics. Choose one, as with .query().")
    if "reference" in rows and rows.duplicated(["lineup", "variant", "subject"]).any():
        return rows.assign(variant=rows["variant"] + " against " + rows["reference"])
    return rows


def _of_rows(
    reading: Reading, rows: pd.DataFrame, lineup: str | None, subject: object
) -> tuple[Plotted, list[str]]:
    lineups, main = list(dict.fromkeys(rows["lineup"])), reading.analysis.main_lineup
    lineup = lineup or (main if main in lineups else next(iter(lineups), ""))
    name, figure = next(iter(rows["metric"]), ""), "difference" if "difference" in rows else "value"
    is_rate = name == USE_VALUE or (name in METRICS and METRICS[name].is_rate)
    rows = rows[(rows["lineup"] == lineup) & (subject is None or rows["subject"] == str(subject))]
    found: dict[str, dict[str, charts.Point]] = defaultdict(dict)
    for row in rows.itertuples():
        value, scale = getattr(row, figure), 100 if is_rate else 1
        found[row.variant][row.subject] = scale * value, scale * row.low, scale * row.high
    unit = reading.say("Percent") if is_rate else name
    if name in METRICS and METRICS[name].is_count:
        unit = reading.say("In a game")
    if figure == "difference":
        unit = reading.say("Difference from the reference")
        unit += f" ({reading.say('percentage points')})" if is_rate else ""
    return Plotted(name, name, found.__getitem__, unit), list(found)


def _plotted(
    reading: Reading, what: Drawable, lineup: str | None, subject: object
) -> tuple[Plotted, list[str]]:
    """With the variants that may have points."""
    if lineup not in reading.folder.design.panels:
        lineup = lineup and pick_cell(reading.folder, None, lineup).lineup
    if isinstance(what, pd.DataFrame):
        return _of_rows(reading, _checked(what), lineup, subject)
    if not isinstance(what, str):
        raise InputError("give a metric's name to draw, or the rows that `estimate` returns.")
    if what in FIGURES and what not in METRICS:
        return of_figure(reading, what, lineup), list(reading.folder.design.outline.ungrouped())
    return _of_rows(reading, _metric_rows(reading, what), lineup, subject)


def _draw(found: list[Chart], metric: str, ax: Any) -> Any:
    if not found:
        raise InputError(
            f"these games give no figure for {metric.removeprefix('grid-') or 'that'}, with that "
            "lineup or subject."
        )
    return charts.plot(found[0], ax)


class Plots:
    """What `Results.plot` gives. Each way to draw returns matplotlib's Axes, and takes `ax`.

    Example:
        results.plot.names
    """

    def __init__(self, reading: Presentation) -> None:
        self._reading = reading

    @property
    def _charts(self) -> dict[str, Chart]:
        report = self._reading.report()
        return {c.name: c for each in (*report.answers, *report.sections) for c in each.charts}

    @property
    def names(self) -> list[str]:
        """The names of the report's charts."""
        return list(self._charts)

    def __call__(
        self,
        name: Drawable | None = None,
        *,
        subject: str | int | None = None,
        lineup: str | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw one of the report's charts by its `name`, or each variant's figure and interval.

        The figure is a metric's name or a limit's key. It may also be rows from `estimate`,
        `summary` or `effects`. It is drawn for one `lineup`, by default the main one, and for one
        `subject` or all. With no argument, this draws the report's first chart on `ax`.

        Example:
            results.plot("turn_win_rate")
            results.plot(results.estimate(lambda tables: tables.games.rounds))
        """
        if (name is None or isinstance(name, str)) and subject is None and lineup is None:
            known = self._charts
            if (name := name or next(iter(known), "")) in known:
                return charts.plot(known[name], ax)
            if name not in (names := [*known, *METRICS, USE_VALUE, *FIGURES]):
                raise InputError(unknown("chart", name, names))
        plotted, variants = _plotted(self._reading, name, lineup, subject)
        series = {variant: plotted.points(variant) for variant in variants}
        if len({each for points in series.values() for each in points}) == 1:
            series = {"": {key: each for key in series for each in series[key].values()}}
        line = 0.0 if isinstance(name, pd.DataFrame) and "difference" in name else None
        drawn = charts.forest(plotted.name, plotted.caption, series, plotted.unit, line=line)
        return _draw(drawn, plotted.name, ax)

    def curve(
        self,
        metric: Drawable,
        x: str,
        *,
        by: str | None = None,
        subject: str | int | None = None,
        lineup: str | None = None,
        where: Mapping[str, Any] | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw a `metric` along the setting `x`, with a line for each value of the setting `by`.

        The metric, `subject`, `lineup` and `ax` are as for `plot` itself. Other settings are held
        still, at the values in `where` if it has them.

        Example:
            results.plot.curve("minutes", x="super_joker", by="opinion")
        """
        plotted, _ = _plotted(self._reading, metric, lineup, subject)
        return _draw(self._slice([x, by] if by else [x], where).curve(*plotted), plotted.name, ax)

    def heatmap(
        self,
        metric: Drawable,
        x: str,
        y: str,
        *,
        subject: str | int | None = None,
        lineup: str | None = None,
        where: Mapping[str, Any] | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw a `metric` over the settings `x` and `y`.

        `subject`, `lineup`, `where` and `ax` are as for `curve`.

        Example:
            results.plot.heatmap("shared_wins", x="super_joker", y="opinion")
        """
        plotted, _ = _plotted(self._reading, metric, lineup, subject)
        return _draw(self._slice([x, y], where).heat_map(*plotted), plotted.name, ax)

    def _slice(self, keys: list[str], where: Mapping[str, Any] | None) -> Slice:
        return Slice(self._reading.say, self._reading.folder.design.outline, keys, where or {})

    def __repr__(self) -> str:
        return f"<Call it with one of {', '.join(self.names)}; or use .curve or .heatmap>"
