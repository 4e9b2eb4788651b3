"""Every variant's own figures side by side: the rows of scorecard.csv."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from experiments.analysis import measures
from experiments.analysis.analysis import BRIEF_KINDS, Analysis
from experiments.analysis.effects import analyse, tabulate
from experiments.analysis.measures import Measure
from experiments.analysis.metrics import METRICS
from experiments.analysis.row_table import RowTable
from experiments.analysis.rows import Level
from experiments.analysis.scan import Arm
from sim.rules import EFFECTS

FIGURES = (
    *("minutes", "seat_gap", "party_gap", "shared_wins", "undecided"),
    *(f"{effect}_share" for effect in EFFECTS),
)
_METRICS = ("minutes", measures.SEAT, measures.PARTY, "shared_wins", "undecided", measures.SHARE)
_ENDS = ("low", "high")
COLUMNS = ("lineup", "variant", *FIGURES, "games", *(f"{f}_{e}" for f in FIGURES for e in _ENDS))


def completed(analysis: Analysis) -> Analysis:
    """With every metric that a verdict needs, some of which a run's brief analysis leaves out."""
    if not analysis.lineups or analysis.outline.kind not in BRIEF_KINDS:
        return analysis
    lacking = [name for name in measures.NEEDED if not METRICS[name].brief]
    more, _ = analyse(analysis.folder, analysis.seconds, lacking)
    rows = pd.concat([analysis.levels.frame(), more.frame()])
    return replace(analysis, levels=RowTable(Level, rows))


def figures(analysis: Analysis, lineup: str, variant: str) -> dict[str, Measure | None]:
    """By the names in `FIGURES`. An effect that the rules leave out has None."""
    shares = {
        row.subject: Measure(lineup, row.value, row.low, row.high, row.games)
        for row in analysis.level_rows(lineup, variant, measures.SHARE)
    }
    return {
        "minutes": measures.level(analysis, lineup, variant, "minutes"),
        "seat_gap": measures.win_gap(analysis, lineup, variant, measures.SEAT),
        "party_gap": measures.win_gap(analysis, lineup, variant, measures.PARTY),
        "shared_wins": measures.level(analysis, lineup, variant, "shared_wins"),
        "undecided": measures.level(analysis, lineup, variant, "undecided"),
        **{f"{effect}_share": shares.get(effect) for effect in EFFECTS},
    }


def _row(analysis: Analysis, lineup: str, variant: str) -> dict[str, object]:
    found, row = figures(analysis, lineup, variant), dict[str, object]()
    # Where the card is played, an effect that it lacks has none of the plays.
    played = any(found[f"{effect}_share"] for effect in EFFECTS)
    for name, each in found.items():
        absent = 0.0 if played and name.endswith("_share") else math.nan
        values = (each.value, each.low, each.high) if each else (absent,) * 3
        row |= zip((name, f"{name}_low", f"{name}_high"), values, strict=True)
    return row


def _rows(analysis: Analysis) -> Iterator[dict[str, object]]:
    stored = {cell: games for cell, games in analysis.folder.stored().items() if games}
    # An analysis leaves out the members of a group that are not compared one by one.
    members = {c for c in stored if not analysis.level(c.lineup, c.variant, "minutes")}
    arms = [Arm(analysis.folder, *cell) for cell in stored if cell in members]
    levels = tabulate(arms, [], analysis.seconds, _METRICS)[0]
    if fit := analysis.fit:
        levels = fit.widened(levels, tabulate(arms, [], fit.options_alone, ["minutes"])[0], Level)
    rest = replace(analysis, levels=levels)
    for cell, games in stored.items():
        found = _row(rest if cell in members else analysis, cell.lineup, cell.variant)
        yield {**cell._asdict(), "games": games, **found}


def scorecard(analysis: Analysis) -> pd.DataFrame:
    return pd.DataFrame(_rows(analysis), columns=COLUMNS)
