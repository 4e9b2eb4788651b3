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
from experiments.tuning.search import Tables, is_quick, is_slow


def tables(searcher: Lineup, second: Lineup, games: int) -> Tables:
    """`learned` first, unless one of the two already is, each with the games that it can afford."""

    def is_learned(lineup: Lineup) -> bool:
        return all(agent.name == "learned" for agent in lineup.agents)

    def afforded(lineup: Lineup) -> int:
        if lineup is searcher or is_quick(lineup):  # `games` was chosen for the searcher
            return 8 * games
        return max(games // (3 if is_slow(lineup) else 2), FEWEST_GAMES)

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
