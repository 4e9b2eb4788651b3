"""The PettingZoo AEC environment."""

import secrets
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from experiments.watching.narration import Narrator
from experiments.words.say import Words
from sim import Game, IllegalActionError, InputError, Rules
from sim.limits import MAX_HOUSE_NUMBER, MAX_SEED, MAX_VALUE
from sim.observations import all_actions
from sim.sizes import many_decisions


class CaidEnv(AECEnv):
    """`reset(seed=s)` deals game 1 of that seed, and each plain `reset()` the next game.

    An environment that is never given a seed draws one.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "caid_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules | None, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode must be None, 'ansi' or 'human', not {render_mode!r}.")
        self._game = Game(rules)
        self.rules, self.render_mode = self._game.rules, render_mode
        self.actions = all_actions(self.rules)  # what each index means
        self._seed = self._number = self._told = 0
        self.possible_agents = [f"seat_{seat}" for seat in range(1, self.rules.players + 1)]
        shape = self._game._observation(1).shape
        bound = MAX_VALUE * many_decisions(self.rules) + (
            MAX_HOUSE_NUMBER if self.rules.house_rules else 99
        )
        self.action_spaces = {
            agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-bound, bound, shape, np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is None and not self._number:
            seed = secrets.randbelow(MAX_SEED)
        number = self._number + 1 if seed is None else 1
        self._game = Game(self.rules, seed=self._seed if seed is None else seed, number=number)
        self._seed, self._number, self._told = self._game.seed, number, 0
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._catch_up()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None or not 0 <= action < len(self.actions):
            raise IllegalActionError(f"{action!r} is not the index of an action.")
        self._game._apply_index(int(action), self.actions[int(action)])
        self._catch_up()

    def _catch_up(self) -> None:
        game = self._game
        self.agent_selection = self.possible_agents[(game.seat or 1) - 1]
        self.rewards = dict(zip(self.agents, game.wins, strict=True))
        # `max_rounds` is a rule, and the game is scored there, so it ends the episode for good.
        self.terminations = dict.fromkeys(self.agents, game.is_over)
        self.truncations = dict.fromkeys(self.agents, False)
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        game, seat = self._game, self.possible_agents.index(agent) + 1
        mask = game._action_mask() if seat == game.seat else np.zeros(len(self.actions), np.int8)
        return {"observation": game._observation(seat), "action_mask": mask}

    def render(self) -> str | None:
        """The game so far, with the value of every card. "human" prints what is new instead."""
        narrator = Narrator(Words(), self._game.rules)
        lines = [line for event in self._game.events for line in narrator.event_lines(event)]
        if self.render_mode == "human":
            for line in lines[self._told :]:
                print(line)
            self._told = len(lines)
        return "\n".join(lines) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


class InOrder(OrderEnforcingWrapper):
    def last(self, observe: bool = True) -> Any:
        """The wrapper's own looks up each attribute by a slow detour."""
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)
