"""The sections that every report shares: the grid of versions, and one for each topic."""

import itertools
from collections.abc import Iterator

from experiments.reporting.charts import forest, point
from experiments.reporting.content import Chart, Section, Table
from experiments.reporting.richness import richness_section
from experiments.verdict.advice import advise
from experiments.verdict.cautions import is_provisional
from experiments.verdict.checks import Check, Status
from experiments.verdict.figures import Figure, Unit
from experiments.verdict.grid import Entry, Grid, Row, Version
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Role
from experiments.verdict.topic import Judgement, Topic
from experiments.verdict.topics import TOPICS, effects, length
from experiments.verdict.wording import Line, Verdict, range_of
from experiments.words.names import EFFECT_LABELS, lineup_name
from experiments.words.rules import new_rules
from experiments.words.say import Words, capital, paragraph
from sim.messages import later

MOST_ROWS = 120  # versions on a page; versions.csv has them all
_LINES_ABOVE, _LINES_BELOW = 2, 5
_MOST_CHARTED, _MOST_LINEUPS = 16, 6
_AXES = {
    Unit.MINUTES: later("Minutes"),
    Unit.POINTS: later("Percentage points"),
    Unit.PERCENT: later("Percent"),
    Unit.TIMES: later("In a game"),
}


def entry_text(say: Words, entry: Entry) -> str:
    if not (check := entry.check):
        return ""
    who, rules = check.figure.who, entry.judgement.case.rules
    subject = who(say, rules, check.subject) if who and check.subject else ""
    return say(check.figure.in_grid, n=check.amount(say, short=True), subject=subject)


def entry_mark(say: Words, entry: Entry) -> str:
    if not entry.change:
        return ""
    return say("better") if entry.change.is_better else say("worse")


def grid_key(say: Words, grid: Grid) -> Iterator[tuple[str, str]]:
    """For each topic, what the figures in its column are."""
    shown: dict[Topic, dict[Figure, Check]] = {}
    for entry in (entry for row in grid.rows for entry in row.entries):
        if entry.check:
            shown.setdefault(entry.judgement.topic, {})[entry.check.figure] = entry.check
    for topic, checks in shown.items():
        names = (
            say(figure.name)
            if check.threshold is None
            else say("{figure} (ok if {limit})", figure=say(figure.name), limit=check.limit(say))
            for figure, check in checks.items()
        )
        yield say(topic.title), say.one_of(names)


def grid_section(say: Words, grid: Grid, title: str = "", advises: bool = False) -> Section:
    """With `advises`, its versions are the designer's to choose from, and it says which to test."""
    lines, above = grid.lines(say)[:MOST_ROWS], list[str]()
    if advises and grid.rows[1:]:
        above = [grid.advice(say), *itertools.islice(grid.kills(say), _LINES_ABOVE)]
    else:
        above, lines = lines[:_LINES_ABOVE], lines[_LINES_ABOVE:]
    return Section(title, above, grid, notes=lines[:_LINES_BELOW], more=lines[_LINES_BELOW:])


def other_games_section(say: Words, judged: Judged) -> list[Section]:
    if not (cases := judged.case.other_games):
        return []
    versions = [Version(label, say(label), Judged(case), judged) for label, case in cases.items()]
    grid = Grid([Version("", say("These rules"), judged), *versions])
    rules = [
        say("“{name}”: {text}", name=say(label), text=new_rules(say, judged.case.rules, case.rules))
        for label, case in cases.items()
    ]
    title = say("What if the base game is another?")
    return [Section(title, [], grid, more=[*rules, *grid.lines(say)])]


def axis(say: Words, unit: Unit) -> str:
    return say(_AXES[unit])


def _heading(say: Words, topic: Topic) -> str:
    return say("{topic}: {question}", topic=say(topic.title), question=say(topic.question))


def _rates_chart(say: Words, judgement: Judgement, check: Check) -> list[Chart]:
    case, figure = judgement.case, check.figure
    if figure.picture is None:
        return []
    pictures = {}
    for each in [each for each in check.measures if each.role != Role.PANEL][:_MOST_LINEUPS]:
        lineup = lineup_name(say, case.analysis.design, each.lineup)
        pictures[lineup] = figure.picture(say, case.rules, each, check.threshold)
    lead = next(iter(pictures.values()))
    series = {
        lineup: {label: point(row, lead.unit.scale) for label, row in picture.rows.items()}
        for lineup, picture in pictures.items()
    }
    line = lead.line and lead.unit.scale * lead.line
    return forest(figure.key, lead.caption, series, axis(say, lead.unit), line=line)


def _opinions(say: Words, check: Check) -> str:
    if not check.range:
        return ""
    return say(
        "Over our {count} bots, {figure} is {range}.",
        count=len(check.voices),
        figure=check.name(say),
        range=range_of(say, check, *check.range),
    )


def _figures_table(say: Words, judgement: Judgement) -> list[Table]:
    analysis, rows = judgement.case.analysis, []
    for check in judgement.figures.values():
        for each in check.measures:
            judged = check.threshold is not None
            rows.append(
                [
                    capital(check.name(say)),
                    lineup_name(say, analysis.design, each.lineup),
                    check.amount(say, each.estimate),
                    range_of(say, check, each.low, each.high) if each.trusted else "",
                    say(check.says(each)) if judged else "",
                    say.whole(sum(analysis.played(each.lineup, check.arms))),
                ]
            )
    header = ["", say("Bots"), say("Found"), say("Allowing for chance"), say("Status")]
    return [Table(say("The figures"), [*header, say("Games played")], rows)] if rows else []


def _use_values_table(say: Words, judgement: Judgement) -> list[Table]:
    """Each use value, beside the holder's wins."""
    if judgement.topic is not effects.TOPIC:
        return []
    case, analysis, rows = judgement.case, judgement.case.analysis, []
    labels = {name: EFFECT_LABELS[name] for name in case.rules.effect} | {
        effects.WHOLE_CARD: later("The whole card")
    }
    for name, group in effects.sole_holders(case).items():
        gains = {
            lineup: row for lineup in case.listened_to if (row := analysis.use_value(lineup, group))
        }
        if not gains:
            continue
        wins = filter(None, (analysis.level(lineup, group, effects.WINS) for lineup in gains))
        gained = Unit.POINTS.span(say, (row.value for row in gains.values()), short=True)
        won = Unit.PERCENT.span(say, (row.value for row in wins))
        rows.append([say(labels[name]), gained, won])
    header = ["", say("Wins gained by playing it"), say("Games won")]
    return [Table(say("For whoever holds the only card"), header, rows)] if rows else []


def _details(say: Words, line: Line) -> Iterator[str]:
    """What the verdict's one page has no room for."""
    checks = line.judgement.figures.values()
    yield paragraph(*(_opinions(say, check) for check in checks))
    yield line.survival.text if line.survival else ""
    yield from (paragraph(say("Why:"), why.text) for why in line.why[1:])
    if line.cure and line.cure.is_first:
        yield paragraph(say("Worth trying:"), line.cure.text)


def topic_sections(say: Words, verdict: Verdict) -> Iterator[Section]:
    """The topics of one version, in every lineup that played it."""
    for line in (each for each in verdict.lines if each.judgement.figures):
        judgement = line.judgement
        checks, topic = list(judgement.figures.values()), judgement.topic
        examples = (why.name for why in line.why[1:] if why.example)
        yield Section(
            _heading(say, topic),
            charts=[chart for check in checks for chart in _rates_chart(say, judgement, check)],
            more=list(filter(None, _details(say, line))),
            links=[(say("See a game."), f"replays/{name}.html") for name in examples],
            tables=[*_figures_table(say, judgement), *_use_values_table(say, judgement)],
            anchor=topic.name,
        )


def _versions_chart(say: Words, rows: list[Row], figure: Figure) -> list[Chart]:
    checks = {
        row.version.label: check
        for row in rows
        if (check := row.version.judged.figures.get(figure.key))
    }
    points = {
        label: (0.0, 0.0, 0.0) if check.lead.exact else point(check.lead, figure.unit.scale)
        for label, check in checks.items()
    }
    caption, line = capital(say(figure.name)), None
    if checks and (threshold := next(iter(checks.values())).threshold) is not None:
        caption = say("{figure} (dashes: the limit)", figure=caption)
        line = figure.unit.scale * threshold
    return forest(figure.key, caption, {"": points}, axis(say, figure.unit), line=line)


def _finding(say: Words, row: Row, topic: Topic) -> list[str]:
    version, judgement = row.version, row.version.judged.topics[topic.name]
    text = topic.sentence(say, judgement) if judgement.case.listened_to else ""
    if version.commands and judgement.status == Status.UNCLEAR:
        provisional = is_provisional(judgement.case.analysis.folder)
        advice = advise(say, judgement, version.commands, provisional)
        command = say("`{command}`", command=advice.command) if advice.command else ""
        text = paragraph(text, advice.sentence, command)
    return [version.label, say(judgement.status), text]


def version_sections(say: Words, grid: Grid) -> Iterator[Section]:
    """Of several versions, each in its main lineup."""
    charted, listed = grid.most_changed(_MOST_CHARTED), grid.most_changed(MOST_ROWS)
    header = [say("Version"), say("Status"), say("Found")]
    yield from richness_section(say, grid)
    for topic in TOPICS:
        judged = (figure for figure in topic.figures if figure.limit or topic is length.TOPIC)
        charts = [c for figure in judged for c in _versions_chart(say, charted, figure)]
        table = Table(say("Each version"), header, [_finding(say, row, topic) for row in listed])
        yield Section(_heading(say, topic), charts=charts, tables=[table], anchor=topic.name)
