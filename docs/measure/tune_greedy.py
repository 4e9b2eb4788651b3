"""Tune greedy's weights by self-play: `python docs/measure/tune_greedy.py [GENERATIONS]`.

An evolution strategy on the weights' logarithms. Each candidate plays a lineup of copies of the
current weights, under several rule sets, on deals that its generation shares.
"""

import sys

import numpy as np

from agents.options import Weights
from agents.selfplay.playing import play
from agents.spec import AgentSpec
from experiments.training.api import TRAINING_SEED
from sim import Rules

TUNED = [name for name in Weights.model_fields if name not in ("secrecy", "error")]
PAIRS, SPREAD, RATE = 20, 0.3, 0.4
BOTH = Rules(opinion=True, super_joker=True)
GAMES = {
    BOTH: 1600,
    Rules(): 480,
    BOTH.replace(players=2): 200,
    BOTH.replace(players=6): 240,
    **{BOTH.replace(super_joker_seats=[seat]): 400 for seat in range(1, 5)},
    BOTH.replace(super_joker_effects=["ballot", "assassination"], cards_return="round"): 240,
}


def agent(label: str, logs: np.ndarray) -> AgentSpec:
    about = Weights.about()
    values = {
        name: float(np.clip(value, *about[name].bounds or (0, 1)))
        for name, value in zip(TUNED, np.exp(logs), strict=True)
    }
    return AgentSpec(label, "greedy", Weights(**values))


def win_share(candidate: AgentSpec, incumbent: AgentSpec, seed: int) -> float:
    wins = 0.0
    for rules, games in GAMES.items():
        played = play(rules, (candidate, *[incumbent] * (rules.players - 1)), seed, 1, games)
        wins += played.outcomes["win"][:, : rules.players][played.seatings == 0].sum()
    return wins / sum(GAMES.values())


def tune(generations: int) -> Weights:
    rng = np.random.default_rng(TRAINING_SEED)
    logs = start = np.log([getattr(Weights(), name) for name in TUNED])
    path = []
    for generation in range(generations):
        seed, incumbent = TRAINING_SEED + generation, agent("incumbent", logs)
        steps = SPREAD * rng.standard_normal((PAIRS, len(TUNED)))
        steps = np.concatenate([steps, -steps])
        shares = [win_share(agent("candidate", logs + step), incumbent, seed) for step in steps]
        ranks = np.argsort(np.argsort(shares)) / (len(steps) - 1) - 0.5
        logs = logs + RATE * 4 * ranks @ steps / PAIRS
        path.append(logs)
        progress = win_share(agent("candidate", logs), agent("start", start), seed)
        print(f"generation {generation + 1}: {progress:.1%} against the start", file=sys.stderr)
    # The last third is averaged, since each step is noisy.
    options = agent("tuned", np.mean(path[-max(generations // 3, 1) :], axis=0)).options
    assert isinstance(options, Weights)
    return options


if __name__ == "__main__":
    for name, value in tune(int(sys.argv[1]) if sys.argv[1:] else 45):
        print(f"{name} = {value:.3g}")
