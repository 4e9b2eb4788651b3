"""Which of a study's lineups are listened to, and in what order."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from agents.spec import parse_agent
from experiments.plan.details import Identity
from experiments.plan.model import Cell, Design

LEARNED, GREEDY, NOVICE, RANDOM = "learned", "greedy", "novice", "random"


Agent = TypeVar("Agent")


@functools.cache
def identity_of(name: str) -> Identity:
    """Of a built-in agent."""
    return parse_agent(name).identity()


def alone(challenger: Agent, opponents: Sequence[Agent], players: int) -> list[Agent]:
    """The lineup of a challenger among these opponents. The challenger comes first."""
    return [challenger, *(list(opponents) * players)[: players - 1]]


def competent_agents(design: Design, lineup: str) -> list[str]:
    """Those that do not err on purpose."""
    labels = (
        agent["label"]
        for agent in design.seats(lineup)
        if agent["name"] not in (NOVICE, RANDOM) and "habit" not in agent["options"]
    )
    return list(dict.fromkeys(labels))


def is_mixed(design: Design, lineup: str) -> bool:
    return len(design.agent_labels(lineup)) > 1


def listened_to(design: Design, lineups: Sequence[str]) -> list[str]:
    """The competent lineups of one kind of agent, or else the first of these."""
    alike = [each for each in lineups if not is_mixed(design, each)]
    return [each for each in alike if competent_agents(design, each)] or list(lineups[:1])


def judging_lineups(design: Design, games: Mapping[Cell, int], variant: str) -> list[str]:
    """The lineups with `games` of a variant that a verdict listens to. The first leads."""
    played = [each for each in ranked(design, design.lineups) if games.get(Cell(variant, each))]
    return listened_to(design, played)


def leading_lineups(design: Design, lineups: Sequence[str]) -> list[str]:
    """The first of some lineups, with the rest of its panel if they are all among them."""
    panel = design.unpooled(design.pooled(lineups[0])) if lineups else []
    return panel if set(panel) <= set(lineups) else [lineups[0]]


def ranked(design: Design, lineups: Iterable[str]) -> list[str]:
    """The main lineup comes first: `learned`, after its latest practice, or else `greedy`."""
    practices = design.outline.details.practices
    # Networks that practised the same variants come one after another, and get the same number.
    practised = {each.agent: number - each.network for number, each in enumerate(practices, 2)}

    def rank(lineup: str) -> tuple[int, ...]:
        agents, able = design.lineups[lineup], competent_agents(design, lineup)
        return (
            is_mixed(design, lineup),
            sum(agent["label"] not in able for agent in agents),
            lineup == RANDOM,
            agents[0]["name"] != LEARNED,
            -practised.get(lineup, 0),
            agents[0]["options"].get("training", 1),
            lineup != GREEDY,
        )

    return sorted(lineups, key=rank)
