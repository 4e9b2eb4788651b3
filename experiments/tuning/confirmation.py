"""What the confirming games are asked, for a goal."""

import pandas as pd

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.gaps import DESIGNS, TESTS, gap, improvements
from experiments.reporting.catalogue import ENGLISH
from experiments.reporting.content import Content
from experiments.reporting.studies import tuning
from experiments.reporting.wording import Wording
from experiments.tuning.search import AIMS, Goal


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
