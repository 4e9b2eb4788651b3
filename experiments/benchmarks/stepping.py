"""Ways to step a game from Python, for `caid bench`. Each piece of work returns its steps."""

import random
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from experiments.benchmarks.engine import BOTH, HAS_PEER, Measure, Work, side_by_side
from experiments.rl import pettingzoo_env
from sim import Batch, Game

STEPPED_PEER = "the peer from Python"
_BOT = """
class Trivial:
    def choose(self, view, legal, rng):
        return legal[rng.integers(len(legal))]
"""


def _hearts() -> int:
    """Its only tensor is the information state's."""
    import pyspiel

    game, steps, rng = pyspiel.load_game("hearts"), 0, random.Random(0)
    for _ in range(30):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.information_state_tensor()
                steps += 1
            state.apply_action(rng.choice(state.legal_actions()))
    return steps


def _environment(env: Any) -> int:
    steps, rng = 0, random.Random(0)
    for seed in range(20):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, over, _, _ = env.last()
            env.step(None if over else rng.choice(seen["action_mask"].nonzero()[0]))
            steps += not over
    return steps


def _one_game() -> int:
    steps, rng = 0, random.Random(0)
    for number in range(1, 31):
        game = Game(BOTH, number=number)
        while not game.is_over:
            game.view()
            game.apply(rng.choice(game.legal_actions()))
            steps += 1
    return steps


def _batch(games: int = 256) -> Work:
    """Its random choices are drawn beforehand, since drawing them takes longer than a step."""
    first, rng, choices, steps = Batch(BOTH, games=games), np.random.default_rng(0), [], 0
    while playing := int((~first.is_over).sum()):
        masks = first.action_masks()
        choices.append((masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1))
        first.step_indices(choices[-1])
        steps += playing

    def work() -> int:
        again = Batch(BOTH, games=games)
        for indices in choices:
            again.observations(), again.action_masks()
            again.step_indices(indices)
        return steps

    return work


def _trivial_bots(scratch: Path) -> Work:
    (scratch / "trivial.py").write_text(_BOT, encoding="utf-8")
    seated = Lineup.parse("trivial.py:Trivial", scratch).seated(BOTH.players)
    return lambda: int(play(BOTH, seated, 0, 1, 40).outcomes["decisions_in"].sum())


def stepping(scratch: Path) -> Iterator[Measure]:
    ours = {
        "Game: view, legal_actions and apply": (_one_game, "3 x"),
        "Batch, with observations and masks": (_batch(), "30 x"),
        "a table of trivial Python bots": (_trivial_bots(scratch), "2.5 x"),
    }
    if find_spec("pettingzoo"):
        env = pettingzoo_env(BOTH)
        ours["PettingZoo, with observation and mask"] = (lambda: _environment(env), "1.5 x")
    return side_by_side("steps/s", STEPPED_PEER, _hearts if HAS_PEER else None, ours)
