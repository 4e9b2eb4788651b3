"""Ways to step a game from Python, for `caid bench`. Each piece of work returns its steps."""

import importlib.util
import random
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from experiments.benchmarks.engine import BOTH
from experiments.benchmarks.measure import Measure, median_rates
from experiments.rl import pettingzoo_env
from sim import Batch, Game, Rules

STEPPED_PEER = "the peer from Python"
Work = Callable[[], int]
_BOT = """
class Trivial:
    def choose(self, view, legal, rng):
        return legal[rng.integers(len(legal))]
"""


def _hearts() -> Work | None:
    """Its only tensor is the information state's."""
    if not importlib.util.find_spec("pyspiel"):
        return None
    import pyspiel

    game = pyspiel.load_game("hearts")

    def work() -> int:
        steps, rng = 0, random.Random(0)
        for _ in range(30):
            state = game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    state.information_state_tensor()
                    steps += 1
                state.apply_action(rng.choice(state.legal_actions()))
        return steps

    return work


def _environment(rules: Rules) -> Work | None:
    if not importlib.util.find_spec("pettingzoo"):
        return None
    env = pettingzoo_env(rules)

    def work() -> int:
        steps, rng = 0, random.Random(0)
        for seed in range(20):
            env.reset(seed=seed)
            for _ in env.agent_iter():
                seen, _, over, _, _ = env.last()
                env.step(None if over else rng.choice(seen["action_mask"].nonzero()[0]))
                steps += not over
        return steps

    return work


def _one_game(rules: Rules) -> Work:
    def work() -> int:
        steps, rng = 0, random.Random(0)
        for number in range(1, 31):
            game = Game(rules, number=number)
            while not game.is_over:
                game.view()
                game.apply(rng.choice(game.legal_actions()))
                steps += 1
        return steps

    return work


def _batch(rules: Rules, games: int = 256) -> Work:
    """Its random choices are drawn beforehand, since drawing them takes longer than a step."""
    first, rng, choices, steps = Batch(rules, games=games), np.random.default_rng(0), [], 0
    while playing := int((~first.is_over).sum()):
        masks = first.action_masks()
        choices.append((masks * rng.uniform(1, 2, masks.shape)).argmax(axis=1))
        first.step_indices(choices[-1])
        steps += playing

    def work() -> int:
        again = Batch(rules, games=games)
        for indices in choices:
            again.observations(), again.action_masks()
            again.step_indices(indices)
        return steps

    return work


def _trivial_bots(rules: Rules, scratch: Path) -> Work:
    (scratch / "trivial.py").write_text(_BOT, encoding="utf-8")
    table = Lineup.parse("trivial.py:Trivial", scratch).seated(rules.players)
    return lambda: int(play(rules, table, 0, 1, 40).outcomes["decisions_in"].sum())


def stepping(scratch: Path) -> Iterator[Measure]:
    rows = {
        STEPPED_PEER: (_hearts(), ""),
        "PettingZoo, with observation and mask": (_environment(BOTH), "1.5 x"),
        "Game: view, legal_actions and apply": (_one_game(BOTH), "3 x"),
        "Batch, with observations and masks": (_batch(BOTH), "30 x"),
        "a table of trivial Python bots": (_trivial_bots(BOTH, scratch), "2.5 x"),
    }
    rates = median_rates({name: work for name, (work, _) in rows.items() if work})
    for name, rate in rates.items():
        measure = Measure(name, rate * 1e6, "steps/s")
        if STEPPED_PEER in rates and name != STEPPED_PEER:
            ratio, target = rate / rates[STEPPED_PEER], rows[name][1]
            measure = measure._replace(ratio=ratio, against=STEPPED_PEER, target=target)
        yield measure
