"""The agents that a command can seat, by the identities that a store knows them by."""

from collections.abc import Iterable
from pathlib import Path

from agents.habits import ABSTAINING, ON_A_KIND
from agents.registry import REGISTRY
from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import Identity, Seats
from experiments.plan.model import Design
from experiments.storage.agent_files import weights_path
from experiments.storage.claiming import another_experiment
from experiments.storage.stored_cell import AgentKey, agent_key
from sim.language import say


class Roster:
    """Turns the identities in a store back into agents that can play.

    It knows the agents that the command was given, and every built-in one. A user's bot plays only
    if the command names it, so opening a folder never runs code that the folder names.
    """

    def __init__(self, path: Path, agents: Iterable[AgentSpec]) -> None:
        self._path = path
        self._agents: dict[AgentKey, AgentSpec | None] = {}
        for agent in agents:
            self.add(agent)

    def add(self, agent: AgentSpec) -> Identity:
        """Let this agent be seated, abstaining too, and return its identity in a store."""
        self._agents[agent_key(agent.identity())] = agent
        if not agent.habit:
            self.add(agent.with_habit(ABSTAINING))
        return agent.identity()

    def _built_in(self, identity: Identity) -> AgentSpec | None:
        label, own_weights = agent_key(identity)
        plain, _, habit = label.rpartition(":habit=")
        if habit.startswith(tuple(ON_A_KIND)) and (own := self._agents.get((plain, own_weights))):
            return own.with_habit(habit)
        file = weights_path(self._path, identity)
        if label.partition(":")[0] not in REGISTRY or (own_weights and file is None):
            return None
        return parse_agent(label, file.parent if file else None)

    def agent(self, identity: Identity) -> AgentSpec | None:
        """The agent with this identity.

        It is None for a bot that the command was not given, and for weights that are lost.
        """
        key = agent_key(identity)
        if key not in self._agents:
            self._agents[key] = self._built_in(identity)
        agent = self._agents[key]
        if agent and agent.identity() != identity:
            reason = say(
                "its lineup {label} was played by another version of an agent", label=agent.label
            )
            raise another_experiment(self._path, reason)
        return agent

    def lineup(self, seats: Seats) -> Lineup | None:
        """The lineup of these identities, or None if one of them cannot be seated."""
        agents = tuple(filter(None, map(self.agent, seats)))
        return Lineup(agents) if len(agents) == len(seats) else None

    def lineups_of(self, design: Design) -> dict[str, Lineup | None]:
        """A design's lineups by their labels, with None for each that cannot be seated."""
        return {label: self.lineup(seats) for label, seats in design.lineups.items()}

    def lineups(self, listed: Iterable[Seats]) -> list[Lineup]:
        """The listed lineups that can be seated, without repeats."""
        different = {tuple(map(agent_key, seats)): seats for seats in listed}
        return list(filter(None, map(self.lineup, different.values())))
