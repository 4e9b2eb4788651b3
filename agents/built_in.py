"""The compiled agents behind the interface of a Python bot."""

import numpy as np

from agents.bots import Agent
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide
from agents.spec import AgentSpec, pack_agents, parse_agent
from sim.actions import Action, Codebook
from sim.errors import InputError
from sim.packing import pack
from sim.rules import Rules
from sim.view import View


class BuiltIn:
    def __init__(self, spec: AgentSpec) -> None:
        self._spec = spec
        self._rules: Rules | None = None

    def choose(self, view: View, legal: list[Action], rng: np.random.Generator) -> Action:
        if view.to_act != view.seat:
            raise InputError(f"it is not seat {view.seat}'s turn.")
        if view.rules is not self._rules:
            self._rules, self._codebook = view.rules, Codebook(view.rules)
            self._table = pack(view.rules), pack_agents((self._spec,), view.rules)
            self._workspace = Workspace.for_agents(self._table[1])
        key = rng.integers(2**64, dtype=np.uint64)
        return self._codebook[decide(view._state, *self._table, view._turns, *self._workspace, key)]

    def __repr__(self) -> str:
        return f"<Agent {self._spec.label}>"


def make_agent(name: str) -> Agent:
    """An agent as `--agents` names it: "greedy", "ismcts:rollouts=5000" or "my_bot.py:MyBot"."""
    spec = parse_agent(name)
    return BuiltIn(spec) if spec.bot is None else spec.bot.make()
