"""Who plays the games that confirm a tuned design, and what those games are asked."""

import pandas as pd

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES, Claims
from experiments.analysis.gaps import DESIGNS, TESTS, gap, improvements
from experiments.reporting.catalogue import ENGLISH
from experiments.reporting.content import Content
from experiments.reporting.studies import tuning
from experiments.reporting.wording import Wording
from experiments.tuning.goal import AIMS, Goal


def tables(searcher: Lineup, second: Lineup, games: int) -> list[tuple[Lineup, int]]:
    """`learned` first, unless one of the two already is, each with the games that it can afford."""

    def is_learned(lineup: Lineup) -> bool:
        return all(agent.name == "learned" for agent in lineup.agents)

    def afforded(lineup: Lineup) -> int:
        cost = max(agent.microseconds() for agent in lineup.agents)
        if lineup is searcher or cost < 5:  # `games` was chosen for the searcher
            return 8 * games
        return max(games // (2 if cost <= 10 else 3), FEWEST_GAMES)

    chosen = [searcher, second]
    if not any(map(is_learned, chosen)):
        chosen.append(Lineup.parse("learned"))
    return [(each, afforded(each)) for each in sorted(chosen, key=is_learned, reverse=True)]


def _metric(goal: Goal) -> str:
    return AIMS["seat_gap" if goal.aim == "seat_gap" else "party_gap"]


def figures(analysis: Analysis, goal: Goal) -> pd.DataFrame:
    return pd.DataFrame(
        gap(analysis, lineup, design, _metric(goal))
        for lineup in analysis.lineups
        for design in DESIGNS
    )


def describe(analysis: Analysis, goal: Goal, language: str = ENGLISH) -> Content:
    claims = Claims(analysis, others=TESTS * len(analysis.lineups))
    found = improvements(claims, _metric(goal), goal.max_added_minutes)
    return tuning.describe(Wording(claims, language), found, _metric(goal))
