"""`results.plot`. Each method takes `ax=`, and returns matplotlib's Axes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from experiments.reporting import charts
from experiments.reporting.content import Chart
from experiments.reporting.sections import axis
from experiments.reporting.slices import Points, Slice
from experiments.results.presentation import Presentation
from experiments.results.reading import Reading
from experiments.stats.metrics import METRICS
from experiments.verdict.thresholds import FIGURES
from experiments.watching.stored import pick_cell
from experiments.words.say import capital
from sim.errors import InputError, unknown


class Plotted(NamedTuple):
    name: str
    caption: str
    points: Points
    unit: str


def of_figure(reading: Reading, key: str, lineup: str | None = None) -> Plotted:
    """One that the verdict judges, by default at each version's main table."""
    say, figure = reading.say, FIGURES[key]

    def points(variant: str) -> dict[str, charts.Point]:
        check = reading.judge(variant).figures.get(key)
        for each in check.measures if check else ():
            if lineup in (None, each.lineup) and (found := charts.point(each, figure.unit.scale)):
                return {"": (0.0, 0.0, 0.0) if each.exact else found}
        return {}

    return Plotted(f"grid-{key}", capital(say(figure.name)), points, axis(say, figure.unit))


def _plotted(reading: Reading, metric: str, lineup: str | None, subject: object) -> Plotted:
    if lineup not in reading.folder.design.panels:
        lineup = lineup and pick_cell(reading.folder, None, lineup).lineup
    if metric not in reading.study.metrics:
        if metric in FIGURES:
            return of_figure(reading, metric, lineup)
        raise InputError(unknown("metric", metric, [*reading.study.metrics, *FIGURES]))
    analysis, is_rate = reading.analysis, METRICS[metric].is_rate

    def points(variant: str) -> dict[str, charts.Point]:
        rows = analysis.level_rows(lineup or analysis.main_table, variant, metric)
        wanted = (row for row in rows if subject is None or row.subject == str(subject))
        return {r.subject: p for r in wanted if (p := charts.point(r, 100 if is_rate else 1))}

    return Plotted(metric, metric, points, reading.say("Percent") if is_rate else metric)


def _draw(found: list[Chart], metric: str, ax: Any) -> Any:
    if not found:
        raise InputError(f"these games give no figure for {metric}, at that table or subject.")
    return charts.plot(found[0], ax)


class Plots:
    def __init__(self, reading: Presentation) -> None:
        self._reading = reading

    @property
    def _charts(self) -> dict[str, Chart]:
        report = self._reading.report()
        return {c.name: c for each in (*report.answers, *report.sections) for c in each.charts}

    @property
    def names(self) -> list[str]:
        """Of the report's charts."""
        return list(self._charts)

    def __call__(self, name: str | None = None, *, ax: Any = None) -> Any:
        """One of the report's charts, by default the first."""
        known = self._charts
        if (name := name or next(iter(known), "")) not in known:
            raise InputError(unknown("chart", name, known))
        return charts.plot(known[name], ax)

    def curve(
        self,
        metric: str,
        x: str,
        *,
        by: str | None = None,
        subject: str | int | None = None,
        lineup: str | None = None,
        where: Mapping[str, Any] | None = None,
        ax: Any = None,
    ) -> Any:
        """A metric or a verdict's figure along the setting `x`, with a line for each `by`.

        Other settings are held still, at the values in `where` if it has them.
        """
        plotted = _plotted(self._reading, metric, lineup, subject)
        return _draw(self._slice([x, by] if by else [x], where).curve(*plotted), metric, ax)

    def heatmap(
        self,
        metric: str,
        x: str,
        y: str,
        *,
        subject: str | int | None = None,
        lineup: str | None = None,
        where: Mapping[str, Any] | None = None,
        ax: Any = None,
    ) -> Any:
        """The same over two settings."""
        plotted = _plotted(self._reading, metric, lineup, subject)
        return _draw(self._slice([x, y], where).heat_map(*plotted), metric, ax)

    def _slice(self, keys: list[str], where: Mapping[str, Any] | None) -> Slice:
        return Slice(self._reading.say, self._reading.folder.design.outline, keys, where or {})

    def __repr__(self) -> str:
        return f"<Call it with one of {', '.join(self.names)}; or use .curve or .heatmap>"
