"""The summary of one batch."""

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.rows import Level
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.lengths import length_chart
from experiments.reporting.wording import Wording
from experiments.storage.minutes import SUPER_JOKER_COLUMNS


def describe(analysis: Analysis, language: str) -> Content:
    say = Wording(Claims(analysis), language)
    lineup, rules = analysis.main_table, analysis.outline.rules("run")
    levels = list(map(Level._make, analysis.levels.frame().itertuples(index=False)))
    rows = [
        [say(f"row.{row.metric}", subject=row.subject), say.level_cell(row)]
        for row in levels
        if rules.super_joker or row.metric not in SUPER_JOKER_COLUMNS
    ]
    caption = say("run.games", count=max(row.games for row in levels), lineup=lineup)
    table = Table(caption, ["", say("column.mean")], rows)
    return Content(
        [Answer(say("question.summary"), [], table=table)],
        [Section(say("length.title"), charts=length_chart(say, "lengths", lineup, ["run"]))],
    )
