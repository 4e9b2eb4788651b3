"""`learned` as the main table of a shipped study, with its other trainings beside it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from agents.learned.weights_file import TRAININGS
from agents.selfplay.lineup import Lineup
from experiments.design.model import OTHER_TRAINING, Cell, Outline
from experiments.design.plan import Proposal

MAIN = "learned"
OTHER_TRAININGS = [f"{OTHER_TRAINING}{number}" for number in range(2, TRAININGS + 1)]
Games = Mapping[str, int]  # by variant; one that is left out is not played


def each(outline: Outline, arms: Iterable[str], games: int) -> dict[str, int]:
    """That many games of every variant of these arms."""
    return {variant: games for arm in arms for variant in outline.members(arm)}


def led_by_learned(
    proposal: Proposal, main: Games, others: Games, mixed: Mapping[str, Games] | None = None
) -> Proposal:
    """The proposal's own lineups stay as second opinions, and its folders are extended."""
    tables = {MAIN: main} | dict.fromkeys(OTHER_TRAININGS if others else (), others)
    lineups, shares = [], dict(proposal.shares)
    for names, games in (tables | dict(mixed or {})).items():
        lineup, most = Lineup.parse(names), max(games.values())
        lineups.append((lineup, most))
        for variant in proposal.outline.variants:
            shares[Cell(variant, lineup.label)] = games.get(variant, 0) / most
    return replace(
        proposal,
        lineups=[*lineups[: len(tables)], *proposal.lineups, *lineups[len(tables) :]],
        shares=shares,
        added=tuple(lineup.label for lineup, _ in lineups),
    )
