"""Whether an effect depends on the players, and whether an option rewards skill."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES, Change, Claims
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


def _side_by_side(analysis: Analysis, figure: Figure) -> tuple[Effect | None, ...]:
    return tuple(analysis.effect(lineup, *figure) for lineup in analysis.tables)


def _pairs(effects: Sequence[Effect | None]) -> list[tuple[Effect, Effect]]:
    return list(itertools.combinations([e for e in effects if e and e.games >= FEWEST_GAMES], 2))


def agreement_tests(analysis: Analysis, figures: Sequence[Figure]) -> int:
    """How many tests `agreements` makes."""
    return sum(len(_pairs(_side_by_side(analysis, figure))) for figure in figures)


def agreements(claims: Claims, figures: Sequence[Figure]) -> list[Agreement]:
    """Tables disagree by a test of the difference, never because only one detects an effect."""
    found = []
    for figure in figures:
        effects = _side_by_side(claims.analysis, figure)
        if len(effects) > 1 and any(effects):
            pairs = tuple((a.lineup, b.lineup) for a, b in _pairs(effects) if _differ(claims, a, b))
            found.append(Agreement(figure, effects, pairs))
    return found


def _differ(claims: Claims, a: Effect, b: Effect) -> bool:
    margin = claims.margin(math.hypot(a.error, b.error), min(a.games, b.games))
    return abs(a.difference - b.difference) > max(margin, 1e-12)


@dataclass(frozen=True)
class Skill:
    """What some variants do to the agent that wins most at a mixed table."""

    lineup: str
    agent: str
    clearly_strongest: bool
    changes: tuple[Change, ...]  # in its win rate: a rise rewards skill, and a fall adds luck


def strength_tests(analysis: Analysis) -> int:
    """How many agents `skill_or_luck` could call the strongest."""
    sizes = [len(analysis.design.agent_labels(lineup)) for lineup in analysis.lineups]
    return sum(size for size in sizes if size > 1)


def skill_or_luck(claims: Claims, variants: Sequence[str]) -> list[Skill]:
    analysis, found = claims.analysis, []
    baseline = analysis.outline.baseline
    for lineup in analysis.lineups:
        before = analysis.level_rows(lineup, baseline, AGENT)
        if len(before) < 2:
            continue
        strong = max(before, key=lambda row: row.value)
        changes = [claims.change(lineup, variant, AGENT, strong.subject) for variant in variants]
        lead = strong.value - 1 / analysis.outline.rules(baseline).players
        clearly = lead > claims.margin(strong.error, strong.games)
        found.append(Skill(lineup, strong.subject, clearly, tuple(filter(None, changes))))
    return found
