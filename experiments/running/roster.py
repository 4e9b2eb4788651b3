"""The agents that a command can seat, by the identities that a store knows them by."""

from collections.abc import Iterable
from pathlib import Path

from agents.registry import REGISTRY
from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import Identity, Seats
from experiments.plan.model import Design
from experiments.storage.agent_files import weights_path
from experiments.storage.claiming import another_experiment
from experiments.storage.stored_cell import AgentKey, agent_key


class Roster:
    """Those that the command was given, and any built-in one. A folder never runs a bot."""

    def __init__(self, path: Path, agents: Iterable[AgentSpec]) -> None:
        self._path = path
        self._agents: dict[AgentKey, AgentSpec | None] = {}
        for agent in agents:
            self.add(agent)

    def add(self, agent: AgentSpec) -> Identity:
        self._agents[agent_key(agent.identity())] = agent
        return agent.identity()

    def _built_in(self, identity: Identity) -> AgentSpec | None:
        label, own_weights = agent_key(identity)
        file = weights_path(self._path, identity)
        if label.partition(":")[0] not in REGISTRY or (own_weights and file is None):
            return None
        return parse_agent(label, file.parent if file else None)

    def agent(self, identity: Identity) -> AgentSpec | None:
        """None for a bot that was not given, or for weights that are lost."""
        key = agent_key(identity)
        if key not in self._agents:
            self._agents[key] = self._built_in(identity)
        agent = self._agents[key]
        if agent and agent.identity() != identity:
            reason = f"its lineup {agent.label} was played by another version of an agent"
            raise another_experiment(self._path, reason)
        return agent

    def lineup(self, seats: Seats) -> Lineup | None:
        agents = tuple(filter(None, map(self.agent, seats)))
        return Lineup(agents) if len(agents) == len(seats) else None

    def lineups_of(self, design: Design) -> dict[str, Lineup | None]:
        """A design's lineups by their labels, with None for each that cannot be seated."""
        return {label: self.lineup(seats) for label, seats in design.lineups.items()}

    def lineups(self, listed: Iterable[Seats]) -> list[Lineup]:
        """Each that can be seated, once."""
        different = {tuple(map(agent_key, seats)): seats for seats in listed}
        return list(filter(None, map(self.lineup, different.values())))
