"""The scorecard in the report: the variants' own figures side by side."""

from experiments.analysis.analysis import Analysis
from experiments.analysis.measures import Measure
from experiments.analysis.scorecard import FIGURES, figures
from experiments.reporting.content import Section, Table
from experiments.reporting.names import variant_name
from experiments.reporting.wording import Wording

_MOST_ROWS, _MOST_TABLES = 60, 8


def _cell(say: Wording, name: str, measure: Measure | None) -> str:
    if measure is None:
        return ""
    if name == "minutes":
        return say.number(measure.value, 1)
    if not name.endswith("_gap"):
        return say("number.percent", value=say.number(100 * measure.value, 1))
    if measure.exact:
        return say("scorecard.no_gap")
    value, low, high = (say.number(100 * x, 1) for x in (measure.value, measure.low, measure.high))
    return say("cell.interval", value=value, low=low, high=high)


def _table(say: Wording, analysis: Analysis, lineup: str, variants: list[str]) -> Table:
    rows, names = [], [variant_name(say, analysis.outline, variant) for variant in variants]
    for variant, name in zip(variants, names, strict=True):
        # Such as many layouts of the vignettes, which only their labels tell apart.
        label = variant if names.count(name) > 1 else name
        found = figures(analysis, lineup, variant)
        if minutes := found["minutes"]:
            cells = (_cell(say, figure, found[figure]) for figure in FIGURES)
            rows.append([label, *cells, say.whole(minutes.games)])
    header = [
        say("column.variant"),
        *(say(f"scorecard.column.{name}") for name in FIGURES),
        say("column.games"),
    ]
    return Table(say.with_players(lineup), header, rows, folded=lineup != analysis.main_table)


def scorecard_section(say: Wording, analysis: Analysis, early: bool) -> Section:
    outline = analysis.outline
    seats = {n for members in outline.groups.values() for n in members}
    variants = [name for name in outline.variants if name not in seats][:_MOST_ROWS]
    tables = [_table(say, analysis, each, variants) for each in analysis.main_first[:_MOST_TABLES]]
    tables = [each for each in tables if each.rows]
    return Section(say("scorecard.title"), [say("scorecard.key")], tables=tables, early=early)
