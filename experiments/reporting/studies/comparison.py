"""The report of `caid compare`: two results folders side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.analysis.analysis import Analysis
from experiments.analysis.cautions import folder_cautions
from experiments.analysis.in_force import KEYS
from experiments.analysis.rows import PAR
from experiments.reporting import common, settings, wording
from experiments.reporting.background import assumptions_section
from experiments.reporting.catalogue import Words
from experiments.reporting.commands import Commands
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.variants import variant_sentences
from experiments.reporting.wording import Wording
from experiments.storage import manifest
from experiments.storage.folder import Folder
from experiments.studies.comparison import find

ROWS = ("decisions", "minutes", "holder_win_rate", "party_win_rate", "seat_win_rate")


def _other_rules(say: Words, old: Folder, new: Folder) -> Iterator[str]:
    """The assumptions section gives B's rules, so A's are given here where they differ."""
    a, b = (each.design.outline.rules(each.design.outline.baseline) for each in (old, new))
    for key in KEYS:
        if (was := settings.rule(say, a, key)) != (now := settings.rule(say, b, key)):
            yield say("compare.rule", a=was, b=now)


def warnings(say: Words, old: Folder, new: Folder) -> list[str]:
    lines: list[str] = [say("compare.sides", a=str(old.path), b=str(new.path))]
    if reason := manifest.difference(old.design, new.design):
        lines.append(say("compare.differs", reason=reason))
    lines += _other_rules(say, old, new)
    for side, folder in ((say("column.a"), old), (say("column.b"), new)):
        lines += [
            say("compare.warning", side=side, warning=line)
            for line in wording.warnings(say, folder_cautions(folder), Commands(folder))
        ]
    return lines


def _table(say: Wording, variant: str) -> Table:
    lineup = say.analysis.main_table
    effects = [row for metric in ROWS for row in say.analysis.rows(lineup, variant, metric)]
    rows = [
        [
            say(f"row.{row.metric}", subject=row.subject),
            say.level(row.reference_value, row.metric),
            say.level(row.value, row.metric),
            say.effect_cell(row),
        ]
        for row in effects
    ]
    across_sizes = any(row.reference == PAR for row in effects)
    before = say("column.a_par") if across_sizes else say("column.a")
    header = ["", before, say("column.b"), say("column.change")]
    caption = say("compare.table", variant=say.variant(variant), players=say.players(lineup))
    return Table(caption, header, rows)


def describe(analysis: Analysis, variants: Sequence[str], language: str) -> Content:
    found = find(analysis, variants)
    say, answers, charts = Wording(found.claims, language), [], []
    for i, (variant, changes) in enumerate(found.changes.items(), 1):
        sentences = [variant_sentences(say, each) for each in changes]
        question = say("question.compare", variant=say.variant(variant))
        answers.append(Answer(question, sentences, table=_table(say, variant)))
        caption = say("compare.chart", variant=say.variant(variant))
        charts.append((f"parties-{i}", caption, variant, "party_win_rate"))
    tables = [_table(say, variant) for variant in found.others]
    drawn = common.win_rate_charts(say, *charts)
    section = Section(say("compare.changes"), [say("table.key")], drawn, tables)
    assumptions = assumptions_section(say)
    assumptions = replace(assumptions, paragraphs=[say("compare.rules"), *assumptions.paragraphs])
    return Content(answers, [section, assumptions])
