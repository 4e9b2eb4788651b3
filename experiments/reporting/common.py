"""Tables and charts that several kinds of report share."""

from collections.abc import Iterable, Mapping, Sequence

from experiments.analysis.metrics import district_subject
from experiments.analysis.rows import Effect, Level
from experiments.reporting.charts import Series, forest, point
from experiments.reporting.city import vignette_map
from experiments.reporting.content import Answer, Chart, Section, Table, paragraph
from experiments.reporting.wording import Wording
from sim.board import Board, vignette_label

FEEL = (
    *("winning_margin", "shared_wins", "lead_changes", "comebacks", "settled_at"),
    *("vignette_decided", "ballot_decided"),
)
LENGTH = (
    *("rounds", "elections", "decisions"),
    *("minutes", "play_minutes", "handling_minutes", "truncated"),
)


def in_short(say: Wording, sentences: Iterable[str]) -> Answer:
    """A study's own answer, which opens its report."""
    said = list(filter(None, sentences))
    return Answer(say("question.short"), said, len(said))


def change_headings(say: Wording, variants: Sequence[str]) -> list[str]:
    return [say("column.change_with", variant=say.variant(variant)) for variant in variants]


def metric_table(
    say: Wording, lineup: str, variants: Sequence[str], metrics: Sequence[str]
) -> Table:
    analysis, baseline = say.analysis, say.analysis.outline.baseline
    rows = [
        [
            say(f"metric.{metric}"),
            say.level_cell(analysis.level(lineup, baseline, metric)),
            *(say.effect_cell(analysis.effect(lineup, variant, metric)) for variant in variants),
        ]
        for metric in metrics
    ]
    header = ["", say.variant(baseline), *change_headings(say, variants)]
    return Table(say.with_players(lineup), header, rows, folded=lineup != analysis.main_table)


def effect_chart(
    say: Wording,
    name: str,
    caption: str,
    metric: str,
    variants: Mapping[str, str],
    axis: str,
    band: tuple[float, float] | None = None,
) -> list[Chart]:
    """One metric for some variants (label: name), a series for each kind of table."""
    series = {
        say.table(lineup): {
            label: point(say.analysis.effect(lineup, variant, metric))
            for label, variant in variants.items()
        }
        for lineup in say.analysis.main_first
    }
    return forest(name, caption, series, axis, band=band)


def tick(say: Wording, row: Effect | Level) -> str:
    """Whose win rate it is, on an axis."""
    return say.subject(row) if row.metric == "seat_win_rate" else row.subject


def win_rate_charts(say: Wording, *charts: tuple[str, str, str, str]) -> list[Chart]:
    """Changes by party or seat, on one scale. Each has a name, caption, variant and metric."""
    analysis, axis = say.analysis, say("axis.win_rate_change")
    series: list[Series] = [
        {
            say.table(table): {tick(say, row): point(row) for row in analysis.rows(table, *figure)}
            for table in analysis.kinds_of_table
        }
        for figure in (chart[2:] for chart in charts)
    ]
    return [
        chart
        for (name, caption, *_), each in zip(charts, series, strict=True)
        for chart in forest(name, caption, each, axis, beside=series)
    ]


def city_chart(say: Wording, variant: str) -> list[Chart]:
    analysis = say.analysis
    board, lineup = analysis.outline.rules(variant).board, analysis.main_table
    effects = {
        district: analysis.effect(
            lineup, variant, "district_hold_rate", district_subject(district, party)
        )
        for district, (party, _) in board.vignettes.items()
    }
    changes = {
        district: (row.difference, _on_the_map(say, row))
        for district, row in effects.items()
        if row
    }
    caption = say("city.caption", lineup=lineup)
    table = _city_table(say, board, effects)
    return [vignette_map("city", caption, board, changes, table)] if changes else []


def _city_table(say: Wording, board: Board, effects: Mapping[str, Effect | None]) -> Table:
    header = [
        *(say("city.column.district"), say("city.column.vignette")),
        *(say("city.column.without"), say("city.column.with"), say("column.change")),
    ]
    rows = [
        [
            district,
            vignette_label(*board.vignettes[district]),
            say.level(row.reference_value, row.metric),
            say.level(row.value, row.metric),
            say.effect_cell(row),
        ]
        for district, row in effects.items()
        if row
    ]
    return Table(say("city.table"), header, rows)


def _on_the_map(say: Wording, row: Effect) -> str:
    if say.claims.detected(row):
        return say("city.detected", value=say.difference(row))
    return say.difference(row)


def feel_section(say: Wording, variants: Sequence[str]) -> Section:
    tables = say.analysis.kinds_of_table
    return Section(
        say("feel.title"),
        [paragraph(say("feel.decided"), say("table.key"))],
        tables=[metric_table(say, lineup, variants, FEEL) for lineup in tables],
    )
