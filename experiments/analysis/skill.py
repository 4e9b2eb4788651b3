"""Whether an effect depends on the players, and whether an option rewards skill."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from experiments.analysis.claims import FEWEST_GAMES, Change, Claims
from experiments.analysis.estimator import ALPHA, holm, p_value
from experiments.analysis.rows import Effect

AGENT = "agent_win_rate"


class Figure(NamedTuple):
    """Names an effect, at whatever table."""

    variant: str
    metric: str
    subject: str = ""


@dataclass(frozen=True)
class Agreement:
    figure: Figure
    effects: tuple[Effect | None, ...]  # one for each of the analysis's tables
    differing: tuple[tuple[str, str], ...]  # the pairs of tables that disagree


def agreements(claims: Claims, figures: Sequence[Figure]) -> list[Agreement]:
    """Tables disagree by a test of the difference, never because only one detects an effect."""
    analysis = claims.analysis
    effects = {
        figure: found
        for figure in figures
        if any(found := tuple(analysis.effect(lineup, *figure) for lineup in analysis.tables))
    }
    if len(analysis.tables) < 2:
        return []
    pairs = [
        (figure, a, b)
        for figure, rows in effects.items()
        for a, b in itertools.combinations([r for r in rows if r and r.games >= FEWEST_GAMES], 2)
    ]
    p = p_value(
        np.array([a.difference - b.difference for _, a, b in pairs]),
        np.array([np.hypot(a.error, b.error) for _, a, b in pairs]),
        np.array([min(a.games, b.games) for _, a, b in pairs]),
    )
    differing = [pair for pair, adjusted in zip(pairs, holm(p), strict=True) if adjusted < ALPHA]
    return [
        Agreement(figure, rows, tuple((a.lineup, b.lineup) for f, a, b in differing if f == figure))
        for figure, rows in effects.items()
    ]


@dataclass(frozen=True)
class Skill:
    """What some variants do to the agent that wins most at a mixed table."""

    lineup: str
    agent: str
    clearly_strongest: bool
    changes: tuple[Change, ...]  # in its win rate: a rise rewards skill, and a fall adds luck


def skill_or_luck(claims: Claims, variants: Sequence[str]) -> list[Skill]:
    analysis, found = claims.analysis, []
    baseline = analysis.outline.baseline
    for lineup in analysis.lineups:
        before = analysis.level_rows(lineup, baseline, AGENT)
        if len(before) < 2:
            continue
        strong = max(before, key=lambda row: row.value)
        changes = [claims.change(lineup, variant, AGENT, strong.subject) for variant in variants]
        clearly = strong.low > 1 / analysis.outline.rules(baseline).players
        found.append(Skill(lineup, strong.subject, clearly, tuple(filter(None, changes))))
    return found
