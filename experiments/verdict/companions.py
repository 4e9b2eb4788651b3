"""Designs that hold all that a verdict on some versions needs. They play nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from experiments.plan.details import Seats
from experiments.plan.lineups import ranked
from experiments.plan.model import MOST_VERSIONS, Cell, Design, Need, label_of
from experiments.verdict.needs import Needs, sole_holder
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics import TOPICS
from experiments.verdict.topics.effects import STRENGTH, rival_effects
from sim.rules import Rules

_HOLDER_SHARE = 0.5  # of a version's games


class LineupGames(NamedTuple):
    """A lineup, and its games of each version."""

    seats: Seats
    games: int


def _add_companions(needs: Needs, versions: Collection[str], figures: Collection[str]) -> None:
    for version in versions:
        for topic in TOPICS:
            if topic.needs and any(figure.key in figures for figure in topic.figures):
                topic.needs(needs, version)


def with_companions(design: Design, versions: Sequence[str], games: Mapping[Cell, int]) -> Design:
    """A study's design, in which each version's main table also plays that version's companions.

    `games` are those that the study's cells have, or will have.
    """
    if not 0 < len(versions) <= MOST_VERSIONS:
        return design
    lineups, players = ranked(design, design.lineups), {}
    for version in versions:
        played = (each for each in lineups if games.get(Cell(version, each)))
        if main := next(played, None):
            players[version] = {main: games[Cell(version, main)]}
    needs = Needs(design, players)
    _add_companions(needs, players, FIGURES)
    return needs.design if len(needs.design.games) > len(design.games) else design


def of_versions(
    like: Design,
    versions: Mapping[str, Rules],
    tables: Sequence[LineupGames],
    figures: Collection[str] = FIGURES,
    *,
    holder_scale: float = 1,
    prices_card: bool = False,
) -> Design:
    """Other versions on the deals of `like`, with the companions that these figures need.

    Every table plays them all, and the first one leads. `prices_card` adds a sole holder of the
    whole card wherever its effects are priced.
    """
    design = like.beside(versions, (Need(name, *table) for table in tables for name in versions))
    games = {label_of(table.seats): table.games for table in tables}
    needs = Needs(design, dict.fromkeys(versions, games), holder_scale)
    _add_companions(needs, versions, figures)
    for name, rules in versions.items():
        if prices_card and STRENGTH.key in figures and rival_effects(rules):
            needs.add_sole_holder(sole_holder(name), rules)
            needs.play(sole_holder(name), name, _HOLDER_SHARE)
    return needs.design
