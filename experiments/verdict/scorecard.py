"""Every variant's own figures side by side: the rows of scorecard.csv."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from experiments.stats.analysis import Analysis
from experiments.stats.effects import tabulate
from experiments.stats.rows import Level, level_of
from experiments.stats.scan import Arm
from experiments.storage.folder import Folder
from experiments.verdict.measures import Measure, party_wins, rates_of, win_gap
from sim.rules import EFFECTS

FIGURES = (
    *("minutes", "seat_gap", "turn_gap", "party_gap", "shared_wins", "undecided"),
    *(f"{effect}_share" for effect in EFFECTS),
)
_SEATS, _TURNS, _SHARE = "seat_win_rate", "turn_win_rate", "effect_share"
_LEVELS = ("minutes", "shared_wins", "undecided")
METRICS = (*_LEVELS, _SEATS, _TURNS, "party_win_rate", "ally_win_rate", _SHARE)
_ENDS = ("low", "high")
COLUMNS = ("lineup", "variant", *FIGURES, "games", *(f"{f}_{e}" for f in FIGURES for e in _ENDS))


def _row(analysis: Analysis, lineup: str, variant: str) -> dict[str, float]:
    """A figure that was not measured is left out."""
    rules = analysis.outline.rules(variant)
    found: dict[str, Level | Measure | None] = {
        "seat_gap": win_gap(analysis, lineup, variant, _SEATS),
        "turn_gap": win_gap(analysis, lineup, variant, _TURNS),
        "party_gap": win_gap(analysis, lineup, variant, party_wins(rules)),
    }
    found |= {name: analysis.level(lineup, variant, name) for name in _LEVELS}
    if shares := rates_of(analysis, lineup, variant, _SHARE):
        # Where the card is played, an effect that it lacks has none of the plays.
        found |= {f"{effect}_share": shares.get(effect, level_of(0.0, 0, 0)) for effect in EFFECTS}
    row: dict[str, float] = {}
    for name, each in found.items():
        if each:
            row |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
    return row


def _rows(analysis: Analysis, folder: Folder) -> Iterator[dict[str, object]]:
    stored = {cell: games for cell, games in folder.stored().items() if games}
    # An analysis leaves out the members of a group that are not compared one by one.
    members = {c for c in stored if not analysis.level(c.lineup, c.variant, "minutes")}
    arms = [Arm(analysis.folder, *cell) for cell in stored if cell in members]
    levels = tabulate(arms, [], analysis.seconds, METRICS)[0]
    if fit := analysis.fit:
        levels = fit.widened(levels, tabulate(arms, [], fit.options_alone, ["minutes"])[0])
    rest = replace(analysis, levels=levels)
    for cell, games in stored.items():
        found = _row(rest if cell in members else analysis, cell.lineup, cell.variant)
        yield {**cell._asdict(), "games": games, **found}


def scorecard(analysis: Analysis, folder: Folder) -> pd.DataFrame:
    """Of the folder's own variants. The analysis may have its companions too."""
    return pd.DataFrame(_rows(analysis, folder), columns=COLUMNS)
