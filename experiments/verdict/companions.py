"""Designs that hold all that a verdict on some versions needs. They play nothing."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from agents.registry import REGISTRY
from experiments.plan.details import Identity, Seats
from experiments.plan.lineups import leading_lineups, listened_to, ranked
from experiments.plan.model import MOST_VERSIONS, Cell, Design, Need, abstaining, label_of
from experiments.verdict.needs import Needs
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics import TOPICS
from experiments.verdict.topics.effects import STRENGTH, rival_effects
from experiments.verdict.twins import held_alone
from sim.rules import Rules

_HOLDER_SHARE = 0.25  # of a version's games
_MOST_ABSTAINING = 10_000  # games of each seat, which give a use value to within half a point


class LineupGames(NamedTuple):
    """A lineup, and its games of each version."""

    seats: Seats
    games: int


def _add_companions(needs: Needs, versions: Collection[str], figures: Collection[str]) -> None:
    for version in versions:
        for topic in TOPICS:
            if topic.needs and any(figure.key in figures for figure in topic.figures):
                topic.needs(needs, version)


def _add_whole_cards(needs: Needs, versions: Collection[str]) -> None:
    for version in versions:
        rules = needs.outline.rules(version)
        if rival_effects(rules):
            if not (group := needs.twins.alone(version, rules.super_joker_effects)):
                group = f"{version} sole holder"
                needs.add_sole_holder(group, held_alone(rules, rules.super_joker_effects))
            needs.play(group, version, _HOLDER_SHARE)


def _is_quick(agent: Identity) -> bool:
    return agent["name"] in REGISTRY and "rollouts" not in agent["options"]


def _add_abstainers(design: Design, games: Mapping[Cell, int]) -> None:
    """Have sole holders play their deals again without ever playing the card, for its use value.

    A searcher or a Python bot does so only if it leads. `games` are those that each cell has.
    """
    outline, lineups = design.outline, ranked(design, design.lineups)
    for group in filter(outline.is_sole_holder, outline.groups):
        first = outline.members(group)[0]
        labels = listened_to(design, [each for each in lineups if games.get(Cell(first, each))])
        for lineup in labels:
            agent, *others = design.lineups[lineup]
            may_abstain = not others and "habit" not in agent["options"]
            if may_abstain and (lineup == labels[0] or _is_quick(agent)):
                for cell in design.cells(group, lineup):
                    if count := min(games.get(cell, 0), _MOST_ABSTAINING):
                        design.add(Need(cell.variant, [abstaining(agent)], count))


def with_companions(design: Design, versions: Sequence[str], games: Mapping[Cell, int]) -> Design:
    """A study's design, in which each version's leading lineups also play its companions.

    `games` are those that the study's cells have, or will have.
    """
    if len(versions) > MOST_VERSIONS:
        return design
    lineups, players = ranked(design, design.lineups), {}
    for version in versions:
        if played := [each for each in lineups if games.get(Cell(version, each))]:
            leading = leading_lineups(design, played)
            players[version] = {lineup: games[Cell(version, lineup)] for lineup in leading}
    needs = Needs(design, players)
    _add_companions(needs, players, FIGURES)
    _add_whole_cards(needs, players)
    _add_abstainers(needs.design, needs.design.games | dict.fromkeys(design.games, 0) | dict(games))
    return needs.design if len(needs.design.games) > len(design.games) else design


def of_versions(
    like: Design,
    versions: Mapping[str, Rules],
    lineups: Sequence[LineupGames],
    figures: Collection[str] = FIGURES,
    *,
    holder_scale: float = 1,
    prices_card: bool = False,
) -> Design:
    """Other versions on the deals of `like`, with the companions that these figures need.

    Every lineup plays them all. The first one leads, with the rest of its panel. `prices_card` adds
    a sole holder of the whole card wherever its effects are priced.
    """
    design = like.beside(versions, (Need(name, *lineup) for lineup in lineups for name in versions))
    games = {label_of(lineup.seats): lineup.games for lineup in lineups}
    needs = Needs(design, dict.fromkeys(versions, games), holder_scale)
    _add_companions(needs, versions, figures)
    if prices_card and STRENGTH.key in figures:
        _add_whole_cards(needs, versions)
    _add_abstainers(needs.design, dict(needs.design.games))
    return needs.design
