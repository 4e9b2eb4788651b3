"""The report of `caid tune`. No figure from the search itself is given."""

from collections.abc import Iterator, Sequence

from experiments.analysis.gaps import DESIGNS, Improvement
from experiments.reporting import common, settings
from experiments.reporting.background import assumptions_section
from experiments.reporting.charts import forest, point
from experiments.reporting.content import Answer, Content, Section, Table, paragraph
from experiments.reporting.wording import Wording
from sim.board import vignette_label
from sim.rules import Rules


def _sentences(say: Wording, found: Improvement, metric: str) -> Iterator[str]:
    start, tuned = found.start, found.tuned
    yield paragraph(
        say(
            f"tune.gap.{metric}",
            players=say.players(tuned.lineup),
            count=tuned.games,
            before=say.number(100 * start.gap, 1),
            after=say.number(100 * tuned.gap, 1),
        ),
        say(f"tune.trend.{found.trend}"),
        say(
            f"tune.remainder.{found.remainder}",
            chance=say.number(100 * tuned.chance_gap, 1),
            most=say.number(100 * tuned.chance_gap_95, 1),
        ),
    )
    minutes = say(
        "tune.minutes",
        added=say.number(tuned.added_minutes, 1),
        low=say.number(tuned.added_low, 1),
        high=say.number(tuned.added_high, 1),
        before=say.number(start.added_minutes, 1),
    )
    if found.limit is not None:
        limit = say.significant(found.limit.minutes, 6)
        minutes = paragraph(minutes, say(f"tune.limit.{found.limit.fit}", limit=limit))
    yield minutes


def _changes(say: Wording, start: Rules, tuned: Rules) -> Table:
    def shown(rules: Rules, name: str) -> str:
        vignette = rules.board.vignettes.get(name)
        return vignette_label(*vignette) if vignette else say("tune.no_vignette")

    rows = [[name, shown(start, name), shown(tuned, name)] for name in start.board.names]
    rows += [
        [key, settings.rule(say, start, key), settings.rule(say, tuned, key)]
        for key, value in start
        if isinstance(value, int)
    ]
    rows = [row for row in rows if row[1] != row[2]]
    header = ["", say("column.start"), say("column.tuned")]
    return Table(say("tune.changes", count=len(rows)), header, rows)


def describe(say: Wording, improvements: Sequence[Improvement], metric: str) -> Content:
    analysis, charts = say.analysis, []
    start, tuned = (analysis.outline.rules(design) for design in DESIGNS)
    for i, lineup in enumerate(analysis.lineups, 1):
        series: dict[str, dict] = {
            say(f"tune.design.{design}"): {
                common.tick(say, row): point(row)
                for row in analysis.level_rows(lineup, design, metric)
            }
            for design in DESIGNS
        }
        caption, axis = say("tune.chart", lineup=lineup), say("column.win_rate")
        charts += forest(f"win-rates-{i}", caption, series, axis, zero=100 / start.players)
    sentences = [text for each in improvements for text in _sentences(say, each, metric)]
    return Content(
        [
            Answer(say("question.better"), sentences, len(sentences)),
            Answer(say("question.changed"), [], table=_changes(say, start, tuned)),
        ],
        [Section(say("tune.confirmation"), charts=charts), assumptions_section(say)],
    )
