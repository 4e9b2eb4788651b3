"""One batch under one set of rules."""

from collections.abc import Iterator

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Proposal
from experiments.reporting.content import Section, Table
from experiments.results.kind import BRIEF
from experiments.results.reading import Reading
from experiments.results.study import Study
from experiments.stats.metrics import METRICS
from experiments.stats.rows import Level
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.words.names import EFFECT_LABELS, agent_name, lineup_name, party_label
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules

_ROWS = {
    "rounds": later("Rounds"),
    "elections": later("Elections"),
    "decisions": later("Decisions"),
    "minutes": later("Minutes, estimated"),
    **dict(zip(SUPER_JOKER_COLUMNS, EFFECT_LABELS.values(), strict=True)),
    "seat_win_rate": later("Wins of seat {subject}"),
    "turn_win_rate": later("Wins from place {subject} in the last round"),
    "party_win_rate": later("Wins when backing {subject}"),
    "agent_win_rate": later("Wins of {subject}"),
}


def propose(rules: Rules) -> Proposal:
    outline = Outline("run", STUDY.title, {"run": rules})
    return Proposal(outline, [(Lineup.parse("greedy"), outline.each(10_000))])


def _row(say: Words, rules: Rules, row: Level) -> list[str]:
    write = say.percent if METRICS[row.metric].is_rate else say.number
    value, low, high = (write(each, 1) for each in (row.value, row.low, row.high))
    subject = party_label(say, rules, row.subject) if row.subject in rules.parties else row.subject
    subject = agent_name(say, subject) if row.metric == "agent_win_rate" else subject
    return [say(_ROWS[row.metric], subject=subject), value, say.span(low, high)]


def _sections(reading: Reading) -> Iterator[Section]:
    say, analysis, lineup = reading.say, reading.analysis, reading.analysis.main_lineup
    rules = analysis.outline.rules("run")
    metrics = [each for each in _ROWS if rules.holders or each not in SUPER_JOKER_COLUMNS]
    rows = [
        _row(say, rules, row)
        for each in metrics
        for row in analysis.level_rows(lineup, "run", each)
    ]
    caption = say(
        "{n} games by {lineup} bots",
        n=sum(analysis.played(lineup, ["run"])),
        lineup=lineup_name(say, analysis.design, lineup),
    )
    header = ["", say("In a game"), say("Allowing for chance")]
    yield Section(say("The games in short"), tables=[Table(caption, header, rows, folded=False)])


STUDY = Study("run", later("One batch of games"), sections=_sections, thorough=False, metrics=BRIEF)
