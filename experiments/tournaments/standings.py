"""How the agents of a tournament rank."""

from typing import NamedTuple

import numpy as np

from experiments.plan.lineups import alone
from experiments.plan.model import Cell
from experiments.stats.analysis import Analysis
from experiments.stats.block import Block
from experiments.stats.estimator import Moments, half_width
from experiments.stats.metrics import Sample, agent_win_rate
from experiments.stats.rows import Level
from experiments.stats.scan import block_size, segments
from experiments.storage import ranges
from experiments.tournaments.lineups import details_of
from experiments.verdict.challenges import lone_win


class Standing(NamedTuple):
    agent: str
    win_share: float
    low: float
    high: float
    games: int
    seconds_per_decision: float


def standings(analysis: Analysis) -> list[Standing]:
    """Each agent's share of the wins in the mixed lineups where it sat. The deal is the unit."""
    folder, variant = analysis.folder, analysis.outline.baseline
    details = details_of(analysis.outline)
    agents, cells = details.agents, [Cell(variant, lineup) for lineup in details.mixed]
    coverages, moments = [folder.coverage(cell) for cell in cells], Moments([1.0])
    games = np.zeros(len(agents), int)
    for span in segments(coverages, block_size(analysis.outline.rules(variant))):
        if all(ranges.common([span], coverage) for coverage in coverages):
            wins, seats = np.zeros((2, len(agents), span[1] - span[0] + 1))
            for cell in cells:
                sample = agent_win_rate(Block.of(folder, cell, *span, analysis.seconds))
                rows = [agents.index(agent) for agent in sample.subjects]
                wins[rows] += sample.values
                seats[rows] += np.asarray(sample.weights)
                games[rows] += wins.shape[1]
            moments.add([Sample(agents, wins, seats)])
    share = width = np.full(len(agents), np.nan)
    if estimate := moments.estimate(is_rate=True):
        share, width = estimate.means[0], half_width(estimate.error, estimate.games)
    low, high = (share - width).clip(0), (share + width).clip(max=1)
    seconds = [details.seconds_per_decision.get(agent, np.nan) for agent in agents]
    return [
        Standing(agents[i], share[i], low[i], high[i], int(games[i]), seconds[i])
        for i in np.argsort(-share, kind="stable")
    ]


def duel(analysis: Analysis, agent: str, opponent: str) -> Level | None:
    """One agent's win share among copies of another."""
    variant = analysis.outline.baseline
    players = analysis.outline.rules(variant).players
    seats = alone({"label": agent}, [{"label": opponent}], players)
    return lone_win(analysis, variant, seats) if agent != opponent else None
