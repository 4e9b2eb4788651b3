"""Every variant's own figures side by side: the rows of scorecard.csv."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from experiments.stats.analysis import Analysis
from experiments.stats.effects import tabulate
from experiments.stats.rows import Level
from experiments.stats.scan import Arm
from experiments.storage.folder import Folder
from experiments.verdict.measures import Measure, level, win_gap
from sim.rules import EFFECTS

FIGURES = (
    *("minutes", "seat_gap", "party_gap", "shared_wins", "undecided"),
    *(f"{effect}_share" for effect in EFFECTS),
)
_SEATS, _PARTIES, _SHARE = "seat_win_rate", "party_win_rate", "effect_share"
METRICS = ("minutes", _SEATS, _PARTIES, "shared_wins", "undecided", _SHARE)
_ENDS = ("low", "high")
COLUMNS = ("lineup", "variant", *FIGURES, "games", *(f"{f}_{e}" for f in FIGURES for e in _ENDS))


def _figures(analysis: Analysis, lineup: str, variant: str) -> dict[str, Measure | None]:
    """By the names in `FIGURES`. An effect that the rules leave out has None."""
    shares = {
        row.subject: Measure(lineup, row.value, row.low, row.high, row.games)
        for row in analysis.level_rows(lineup, variant, _SHARE)
    }
    return {
        "minutes": level(analysis, lineup, variant, "minutes"),
        "seat_gap": win_gap(analysis, lineup, variant, _SEATS),
        "party_gap": win_gap(analysis, lineup, variant, _PARTIES),
        "shared_wins": level(analysis, lineup, variant, "shared_wins"),
        "undecided": level(analysis, lineup, variant, "undecided"),
        **{f"{effect}_share": shares.get(effect) for effect in EFFECTS},
    }


def _row(analysis: Analysis, lineup: str, variant: str) -> dict[str, object]:
    found, row = _figures(analysis, lineup, variant), dict[str, object]()
    # Where the card is played, an effect that it lacks has none of the plays.
    played = any(found[f"{effect}_share"] for effect in EFFECTS)
    for name, each in found.items():
        absent = 0.0 if played and name.endswith("_share") else math.nan
        values = (each.value, each.low, each.high) if each else (absent,) * 3
        row |= zip((name, f"{name}_low", f"{name}_high"), values, strict=True)
    return row


def _rows(analysis: Analysis, folder: Folder) -> Iterator[dict[str, object]]:
    stored = {cell: games for cell, games in folder.stored().items() if games}
    # An analysis leaves out the members of a group that are not compared one by one.
    members = {c for c in stored if not analysis.level(c.lineup, c.variant, "minutes")}
    arms = [Arm(analysis.folder, *cell) for cell in stored if cell in members]
    levels = tabulate(arms, [], analysis.seconds, METRICS)[0]
    if fit := analysis.fit:
        levels = fit.widened(levels, tabulate(arms, [], fit.options_alone, ["minutes"])[0], Level)
    rest = replace(analysis, levels=levels)
    for cell, games in stored.items():
        found = _row(rest if cell in members else analysis, cell.lineup, cell.variant)
        yield {**cell._asdict(), "games": games, **found}


def scorecard(analysis: Analysis, folder: Folder) -> pd.DataFrame:
    """Of the folder's own variants. The analysis may have its companions too."""
    return pd.DataFrame(_rows(analysis, folder), columns=COLUMNS)
