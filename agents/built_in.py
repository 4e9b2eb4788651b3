"""The compiled agents behind the interface of a Python bot."""

from typing import Any

import numpy as np

from agents.bot_loader import package_for_caller
from agents.bots import Agent, bots_not_run
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide, pack_agents, score
from agents.spec import AgentSpec, parse_agent
from sim.actions import Action, codebook
from sim.batch import legal_codes
from sim.errors import InputError
from sim.faults import fault_error
from sim.kernels.layout import ILLEGAL_ACTION, Array
from sim.packing import pack, without_idle_pieces, without_idle_settings
from sim.rules import Rules
from sim.view import View


class BuiltIn:
    def __init__(self, spec: AgentSpec) -> None:
        self._spec = spec
        self._rules: Rules | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """All else is scratch, and holds addresses that another process must not follow."""
        return BuiltIn, (self._spec,)

    def choose(self, view: View, legal: list[Action], rng: np.random.Generator) -> Action:
        """One of `legal`, which may be only some of the legal actions."""
        if view.to_act != view.seat:
            raise InputError(f"it is not seat {view.seat}'s turn.")
        if view.rules is not self._rules:
            rules = self._plain_rules = without_idle_settings(view.rules)
            self._codebook, self._packed = codebook(rules), pack(rules)
            self._agent = pack_agents((self._spec,), rules)
            self._workspace = Workspace.for_agents(self._agent.agents)
            self._rules = view.rules
        key = rng.integers(2**64, dtype=np.uint64)
        state = without_idle_pieces(view._state, self._plain_rules)
        code = decide(state, self._packed, *self._agent, view._turns, *self._workspace, key)
        if (action := self._codebook[code]) in legal:
            return action
        codes = legal_codes(state, self._packed)[0].tolist()
        if code not in codes:
            raise fault_error(ILLEGAL_ACTION, f"{self._spec.label} tried to {action}", view.rules)
        allowed = [each for each in codes if self._codebook[each] in legal]
        return self._next_best(state, allowed, rng)

    def _next_best(self, state: Array, allowed: list[int], rng: np.random.Generator) -> Action:
        """The best that its scorer offers among these; failing that, any of them."""
        if not allowed:
            raise InputError("`legal` must hold at least one action that is legal here.")
        scores = dict.fromkeys(allowed, -np.inf)
        if self._agent.agents[0].scorer:
            score(state, self._packed, *self._agent, self._workspace.pads)
            offers = self._workspace.pads[0].offers
            scores |= {offers.action[i]: offers.score[i] for i in range(offers.count)}
        top = max(scores[code] for code in allowed)
        best = [code for code in allowed if scores[code] == top]
        return self._codebook[best[rng.integers(len(best))]]

    def __repr__(self) -> str:
        return f"<Agent {self._spec.label}>"


def make_agent(name: str) -> Agent:
    """Return the `Agent` of that `name`, as in `--agents`, such as "greedy" or "bot.py:MyBot".

    Example:
        agent, game = make_agent("greedy"), Game()
        rng = numpy.random.default_rng(0)
        game.apply(agent.choose(game.view(), game.legal_actions(), rng))
    """
    with bots_not_run():
        spec = parse_agent(name)
    if spec.bot is None:
        return BuiltIn(spec)
    return spec.bot.make_checked(package_for_caller(spec.bot.code))
