"""Who plays, and where they sit."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.spec import AgentSpec, parse_agent, split_lineup
from sim.errors import InputError

_SCRIPT_MICROSECONDS = 2.0  # the most that a script takes to decide
_SLOW_MICROSECONDS = 10.0


@dataclass(frozen=True)
class Lineup:
    """One agent a player, or a single agent that fills every seat."""

    agents: tuple[AgentSpec, ...]

    @classmethod
    def parse(cls, names: str | Sequence[str], folder: Path | None = None) -> "Lineup":
        return cls(tuple(parse_agent(name, folder) for name in split_agents(names)))

    def __post_init__(self) -> None:
        if not self.agents:
            raise InputError("a lineup needs an agent, such as greedy.")
        check_labels(self.agents)

    @property
    def label(self) -> str:
        return lineup_label([agent.label for agent in self.agents])

    @property
    def is_uniform(self) -> bool:
        return len({agent.label for agent in self.agents}) == 1

    @property
    def has_bot(self) -> bool:
        return any(agent.bot for agent in self.agents)

    @property
    def is_scripted(self) -> bool:
        """Whether it has only scripts, which are tens of times cheaper than `learned`."""
        return all(agent.microseconds() < _SCRIPT_MICROSECONDS for agent in self.agents)

    @property
    def is_slow(self) -> bool:
        """Whether it has a searcher or a Python bot, which cost many times more than `learned`."""
        return any(agent.microseconds() > _SLOW_MICROSECONDS for agent in self.agents)

    def fits(self, players: int) -> bool:
        return len(self.agents) in (1, players)

    def seated(self, players: int) -> tuple[AgentSpec, ...]:
        if not self.fits(players):
            raise InputError(
                "--agents {names} names {count} agents for {players} players. Name one for each "
                "player, or one for all, or --set players={count}.",
                names=",".join(agent.label for agent in self.agents),
                count=len(self.agents),
                players=players,
            )
        return self.agents * (players // len(self.agents))


def listed(names: Any) -> list[Any]:
    """One or several. What is neither text nor a list is kept, to be refused when it is parsed."""
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def split_agents(names: str | Sequence[str]) -> list[str]:
    return split_lineup(names) if isinstance(names, str) else listed(names)


def lineup_label(labels: Sequence[str]) -> str:
    return labels[0] if len(set(labels)) == 1 else ",".join(labels)


def check_labels(agents: Sequence[AgentSpec]) -> None:
    seen: dict[str, AgentSpec] = {}
    for agent in agents:
        first = seen.setdefault(agent.label, agent)
        # Equal code in two folders may still read different files as it plays.
        folders = {each.bot.code.folder for each in (first, agent) if each.bot}
        if first.identity() != agent.identity() or len(folders) > 1:
            raise InputError(
                "two different bots are both called {label}. Rename one file.", label=agent.label
            )


@functools.lru_cache(maxsize=64)
def _cycle(labels: tuple[str, ...]) -> NDArray[np.int8]:
    # The first agent anchors the circle; swapping two equal agents makes no new order.
    orders = dict.fromkeys(itertools.permutations(labels.index(label) for label in labels[1:]))
    turns = [np.roll((0, *order), shift) for order in orders for shift in range(len(labels))]
    return np.array(turns, np.int8)


def seatings(labels: Sequence[str], first: int, games: int) -> NDArray[np.int8]:
    """For each game and seat, the place in the lineup of the agent that sits there.

    Each block of `players` games turns one order round the table; the next takes the next order.
    """
    cycle = _cycle(tuple(labels))
    return cycle.take(np.arange(first - 1, first - 1 + games) % len(cycle), axis=0)
