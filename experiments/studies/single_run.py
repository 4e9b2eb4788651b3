"""One batch under one set of rules."""

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from experiments.reporting.content import Answer, Content, Section, Table
from experiments.reporting.lengths import length_chart
from experiments.reporting.wording import level_cell
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from sim.rules import Rules

GAMES = 10_000
_PREFIXES = {
    "party_win_rate": "wins, main party",
    "seat_win_rate": "wins, seat",
    "agent_win_rate": "wins, agent",
}


def propose(rules: Rules) -> Proposal:
    outline = Outline("run", "One batch of games", {"run": rules})
    return Proposal(outline, [(Lineup.parse("greedy"), GAMES)])


def describe(analysis: Analysis) -> Content:
    lineup, rules = analysis.main_table, analysis.outline.rules("run")
    rows = [
        [f"{_PREFIXES.get(row.metric, row.metric)} {row.subject}".strip(), level_cell(row)]
        for row in analysis.levels.itertuples()
        if rules.super_joker or row.metric not in SUPER_JOKER_COLUMNS
    ]
    games = analysis.levels["games"].max()
    table = Table(f"{games:,} games of {lineup}", ["", "Mean [95% interval]"], rows)
    return Content(
        [Answer("Summary", [], table=table)],
        [Section("Game length", charts=length_chart(analysis, "lengths", lineup, ["run"]))],
    )
