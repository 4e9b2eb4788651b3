"""What a tournament reports."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from experiments.reporting.charts import curves, forest, point
from experiments.reporting.content import Section, Table
from experiments.results.reading import Reading
from experiments.results.results import Results
from experiments.results.study import Study
from experiments.stats.analysis import Analysis
from experiments.tournaments.lineups import VARIANT, YARDSTICK, details_of
from experiments.tournaments.standings import Standing, duel, standings
from experiments.words.names import agent_name
from experiments.words.say import Words
from sim.messages import later


class Tournament(Results):
    """What `tournament` returns. It has all that `Results` has, and the members below.

    Example:
        tournament("greedy,spoiler,random").head_to_head
    """

    @property
    def standings(self) -> pd.DataFrame:
        """A row for each agent, over the evenly mixed lineups in which it sat.

        Columns:
            agent: Its name.
            win_share: Its share of the wins.
            low, high: The 95% interval of `win_share`.
            games: The deals behind it.
            seconds_per_decision: The time that it takes, on this machine.
        """
        return pd.DataFrame(standings(self._reading.analysis))

    @property
    def head_to_head(self) -> pd.DataFrame:
        """A row for each agent, alone among copies of each other one.

        Columns:
            agent: The one who sat alone.
            opponent: The one who filled the other seats.
            win_share: The lone agent's share of the wins.
            low, high: The 95% interval of `win_share`.
            games: The games that they played.
        """
        analysis = self._reading.analysis
        agents = details_of(analysis.outline).agents
        rows = [
            (agent, opponent, row.value, row.low, row.high, row.games)
            for agent in agents
            for opponent in agents
            if (row := duel(analysis, agent, opponent))
        ]
        columns = ["agent", "opponent", "win_share", "low", "high", "games"]
        return pd.DataFrame(rows, columns=columns)

    def _own_parts(self) -> dict[str, Any]:
        return {"standings": self.standings, "head_to_head": self.head_to_head}


def _winner(say: Words, ranked: list[Standing]) -> str:
    first, second = ranked[:2]
    names = {"first": agent_name(say, first.agent), "second": agent_name(say, second.agent)}
    shares = dict(zip("ab", say.percents(first.win_share, second.win_share), strict=True))
    if first.low > second.high:
        return say("{first} wins most ({a}), clearly ahead of {second} ({b}).", **names, **shares)
    return say("{first} ({a}) and {second} ({b}) are too close to call.", **names, **shares)


def _duels(say: Words, analysis: Analysis, agents: list[str]) -> Table:
    def wins(agent: str, opponent: str) -> str:
        row = duel(analysis, agent, opponent)
        return say.percent(row.value) if row else ""

    rows = [
        [agent_name(say, agent), *(wins(agent, opponent) for opponent in agents)]
        for agent in agents
    ]
    caption = say("Games won by each row's agent, alone at a table of each column's")
    return Table(caption, ["", *(agent_name(say, each) for each in agents)], rows, folded=False)


def _answers(reading: Reading) -> Iterator[Section]:
    say, analysis, ranked = reading.say, reading.analysis, standings(reading.analysis)
    fair = 100 / analysis.outline.rules(VARIANT).players
    rows = [
        [
            agent_name(say, row.agent),
            say.percent(row.win_share, 1),
            say.span(say.percent(row.low, 1), say.percent(row.high, 1)),
            say.whole(row.games),
            say.significant(1000 * row.seconds_per_decision, 2),
        ]
        for row in ranked
    ]
    header = ["", say("Games won"), say("Allowing for chance"), say("Games played")]
    overall = Table(say("At mixed tables"), [*header, say("Milliseconds a decision")], rows, False)
    shares = {
        agent_name(say, row.agent): (100 * row.win_share, 100 * row.low, 100 * row.high)
        for row in ranked
    }
    ladders = {
        agent_name(say, family): {n: point(duel(analysis, label, YARDSTICK)) for n, label in rungs}
        for family, rungs in details_of(analysis.outline).ladders.items()
    }
    caption, axis = say("Games won (dashes: a fair share)"), say("Percent")
    charts = forest("standings", caption, {"": shares}, axis, line=fair)
    caption = say(
        "Games won alone among {agent} bots (dashes: a fair share)",
        agent=agent_name(say, YARDSTICK),
    )
    budget = say("Rollouts for each decision")
    charts += curves(say, "rollouts", caption, ladders, budget, axis, line=fair, log=True)
    tables = [overall, _duels(say, analysis, [row.agent for row in ranked])]
    yield Section("", [_winner(say, ranked)], charts=charts, tables=tables)


STUDY = Study(VARIANT, later("Which agent plays best?"), answers=_answers, judges=False)
