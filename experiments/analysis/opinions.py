"""How far a figure depends on who plays: its range over the trainings, and over all the tables."""

from dataclasses import dataclass

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.rows import Effect


@dataclass(frozen=True)
class Opinions:
    """The same effect elsewhere, each list from the lowest. Sampling error widens both ranges."""

    trainings: list[Effect]  # empty unless several trainings of `learned` have it
    tables: list[Effect]  # empty unless some other kind of table has it too


def opinions(analysis: Analysis, effect: Effect) -> Opinions:
    """Only the main table's figures are given a range."""
    if effect.lineup != analysis.main_table:
        return Opinions([], [])
    _, variant, reference, metric, subject = effect.key
    rows = (analysis.effect(each, variant, metric, subject, reference) for each in analysis.tables)
    tables = sorted(
        (row for row in rows if row and row.games >= FEWEST_GAMES), key=lambda row: row.difference
    )
    trainings = [row for row in tables if row.lineup in analysis.trainings]
    return Opinions(
        trainings if len(trainings) > 1 else [],
        tables if len(tables) > max(len(trainings), 1) else [],
    )
