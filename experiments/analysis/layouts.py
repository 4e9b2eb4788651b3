"""How much layouts of vignettes favour a party."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.estimator import half_width
from sim.rules import Rules

BACKER = "party_win_rate"


def net_vignettes(rules: Rules) -> dict[str, int]:
    """The sum of each party's vignettes."""
    vignettes = rules.board.vignettes.values()
    return {party: sum(v for p, v in vignettes if p == party) for party in rules.parties}


class Advantage(NamedTuple):
    """One party in one layout, as measured."""

    net_vignettes: int
    over_par: float


def advantages(analysis: Analysis, lineup: str, variants: Sequence[str]) -> list[Advantage]:
    found = []
    for variant in variants:
        rules = analysis.outline.rules(variant)
        net = net_vignettes(rules)
        for row in analysis.level_rows(lineup, variant, BACKER):
            found.append(Advantage(net[row.subject], row.value - 1 / rules.players))
    return found


def net_variances(analysis: Analysis, lineup: str, variants: Sequence[str]) -> np.ndarray:
    """For each layout, the parties' mean square distance from par, less that due to sampling."""
    par = 1 / analysis.outline.rules(variants[0]).players
    layouts = [analysis.level_rows(lineup, variant, BACKER) for variant in variants]
    variances = np.array(
        [np.mean([(r.value - par) ** 2 - r.error**2 for r in rows]) for rows in layouts if rows]
    )
    return variances[np.isfinite(variances)]


@dataclass(frozen=True)
class Spread:
    """A party's root mean square distance from par, with a 95% interval over the layouts."""

    layouts: int
    value: float
    low: float
    high: float


def spread(analysis: Analysis, lineup: str, variants: Sequence[str]) -> Spread | None:
    """None if the games are too few to measure it."""
    variances = net_variances(analysis, lineup, variants)
    games = min((r.games for r in analysis.level_rows(lineup, variants[0], BACKER)), default=0)
    if len(variances) < 2 or games < 10 * FEWEST_GAMES:
        return None
    width = half_width(variances.std(ddof=1) / np.sqrt(len(variances)), np.array(len(variances)))
    value, low, high = (float(np.sqrt(max(variances.mean() + w, 0))) for w in (0, -width, width))
    return Spread(len(variances), value, low, high)
