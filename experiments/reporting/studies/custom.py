"""The report of a study file, whose variants could be anything."""

from collections.abc import Iterator, Sequence

from experiments.analysis.analysis import Analysis
from experiments.analysis.skill import Figure
from experiments.reporting import common, skill
from experiments.reporting.content import Answer, Chart, Content, Section, Table, paragraph
from experiments.reporting.lengths import length_chart
from experiments.reporting.variants import variant_sentences
from experiments.reporting.wording import Wording
from experiments.studies.custom import Findings, find, largest

_MOST_CHARTED, _MOST_ROWS = 30, 500


def _moves_most(say: Wording, lineup: str, variant: str, metric: str) -> str:
    if not (rows := say.analysis.rows(lineup, variant, metric)):
        return ""
    most = max(rows, key=lambda row: abs(row.difference))
    return say("cell.subject", subject=most.subject, change=say.effect_cell(most))


def _overview(say: Wording, lineup: str, variants: Sequence[str]) -> Table:
    analysis = say.analysis
    rows = [
        [
            variant,
            minutes.reference,
            say("custom.paired") if minutes.paired else say("custom.unpaired"),
            say.effect_cell(analysis.effect(lineup, variant, "decisions")),
            say.effect_cell(minutes),
            _moves_most(say, lineup, variant, "party_win_rate"),
            _moves_most(say, lineup, variant, "seat_win_rate"),
        ]
        for variant in variants[:_MOST_ROWS]
        if (minutes := analysis.effect(lineup, variant, "minutes"))
    ]
    header = [
        say("column.variant"),
        say("column.against"),
        say("column.deals"),
        say("column.decisions_change"),
        say("column.minutes_change"),
        say("column.party_moved"),
        say("column.seat_moved"),
    ]
    return Table(say.with_players(lineup), header, rows, folded=lineup != analysis.main_table)


def _charts(say: Wording, ranked: list[str]) -> list[Chart]:
    analysis, outline, charts = say.analysis, say.analysis.outline, []
    labels = {variant: variant for variant in largest(analysis, ranked, _MOST_CHARTED)}
    for name, metric, caption, axis in (
        ("decisions", "decisions", say("custom.decisions_chart"), say("axis.decisions_added")),
        ("minutes", "minutes", say("custom.minutes_chart"), say("axis.minutes_added")),
        ("holder", "holder_win_rate", say("custom.holder_chart"), say("axis.win_rate_change")),
    ):
        charts += common.effect_chart(say, name, caption, metric, labels, axis)
    longest = [outline.baseline, *largest(analysis, ranked, 3)]
    charts += length_chart(say, "lengths", analysis.main_table, longest)
    references = dict(outline.comparisons)
    for variant in labels:
        if outline.rules(variant).opinion and not outline.rules(references[variant]).opinion:
            return charts + common.city_chart(say, variant)
    return charts


def _in_short(say: Wording, found: Findings) -> Iterator[str]:
    main = {
        variant: each
        for variant, changes in found.changes.items()
        for each in changes
        if each.length.lineup == say.analysis.main_table
    }
    lengths = [m.effect for each in main.values() if (m := each.length.minutes) and m.moved]
    if lengths:
        most = max(lengths, key=lambda row: abs(row.difference))
        minutes = say.difference(most)
        sentence = say("custom.short.length", variant=most.variant, minutes=minutes)
        yield paragraph(sentence, say.elsewhere_briefly(most))
    else:
        yield say("custom.short.no_length")
    changes = [change for each in main.values() for change in (each.holder, *each.win_rates)]
    if moved := [change.effect for change in changes if change and change.moved]:
        most = max(moved, key=lambda row: abs(row.difference))
        sentence = say(
            "custom.short.wins",
            variant=most.variant,
            subject=say.subject(most) or say("name.holder"),
            before=say.rough(most.reference_value),
            after=say.rough(most.value),
        )
        yield paragraph(sentence, say.elsewhere_briefly(most))
    else:
        yield say("custom.short.no_wins")


def _label(say: Wording, figure: Figure) -> str:
    if figure.metric == "minutes":
        return say("custom.minutes_with", variant=figure.variant)
    return say("custom.holder_with", variant=figure.variant)


def describe(analysis: Analysis, language: str) -> Content:
    found = find(analysis)
    say, content = Wording(found.claims, language), Content()
    content.answers.append(common.in_short(say, _in_short(say, found)))
    if len(found.ranked) > len(found.changes):
        note = say("custom.shown", count=len(found.ranked), shown=len(found.changes))
        content.answers.append(Answer(say("question.shown"), [note]))
    references = dict(analysis.outline.comparisons)
    for variant, changes in found.changes.items():
        question = say("question.variant", variant=variant, reference=references[variant])
        content.answers.append(Answer(question, [variant_sentences(say, c) for c in changes]))
    listed = largest(analysis, found.ranked, _MOST_ROWS)
    tables = [_overview(say, lineup, listed) for lineup in analysis.lineups]
    content.sections += [
        Section(say("custom.title"), [say("table.key")], _charts(say, found.ranked), tables),
        common.feel_section(say, largest(analysis, found.ranked, 4)),
    ]
    skill.add_skill_or_luck(say, content, found.skill)
    labels = {each.figure: _label(say, each.figure) for each in found.agreements}
    skill.add_tables_side_by_side(say, content, found.agreements, labels)
    return content
