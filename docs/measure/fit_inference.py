"""Fit the clues' coefficients: `python docs/measure/fit_inference.py`.

Maximum likelihood of each seat's true (main, ally) pair, given the clues at a random moment of
games between the scripted styles.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from agents import make_agent
from agents.options import STYLES
from agents.runtime.jit import entry
from agents.runtime.layout import CLUES, PAD
from agents.search.inference import gather_clues
from experiments.training.api import TRAINING_SEED
from sim import Game, Rules
from sim.kernels.layout import Array, records

BOTH = Rules(opinion=True, super_joker=True)
GAMES = 2000
RIDGE = 0.002  # keeps the odds modest, for opponents who play unlike any style


@entry
def _gather(states: Array, rules: Array, history: Array, pads: Array) -> None:
    gather_clues(states[0], rules[0], history, pads[0].beliefs)


def observations(games: int, seed: int, styles: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """For each seat of each game: root clue counts by party, and the true main and ally."""
    rng, pads = np.random.default_rng(seed), records(PAD)
    agents = [make_agent(style) for style in styles]
    clues, truth = [], []
    for number in range(1, games + 1):
        game = Game(BOTH, seed=seed, number=number)
        lineup = rng.integers(len(agents), size=BOTH.players)
        for _ in range(rng.integers(5, 150)):
            if game.seat is not None:
                agent = agents[lineup[game.seat - 1]]
                game.apply(agent.choose(game.view(), game.legal_actions(), rng))
        _gather(game._state, game._packed, game._turns, pads)
        clues.append(np.sqrt(pads[0].beliefs.clues[: BOTH.players, : len(BOTH.parties)]))
        truth += [[BOTH.parties.index(party) for party in pair] for pair in game.secret_parties]
    return np.concatenate(clues), np.array(truth)


def log_odds(coefficients: np.ndarray, clues: np.ndarray) -> np.ndarray:
    """Natural log odds, as [observation, main, ally]."""
    main, ally = clues @ coefficients[:CLUES], clues @ coefficients[CLUES:]
    pairs = np.log(2) * (main[:, :, None] + ally[:, None, :])
    return np.where(np.eye(clues.shape[1], dtype=bool), -np.inf, pairs)


def fit(clues: np.ndarray, truth: np.ndarray) -> np.ndarray:
    def loss(coefficients: np.ndarray) -> float:
        odds = log_odds(coefficients, clues)
        true = odds[np.arange(len(truth)), truth[:, 0], truth[:, 1]]
        return np.mean(logsumexp(odds, axis=(1, 2)) - true) + RIDGE * coefficients @ coefficients

    return minimize(loss, np.zeros(2 * CLUES), method="L-BFGS-B").x


def accuracy(coefficients: np.ndarray, clues: np.ndarray, truth: np.ndarray) -> float:
    """How often the likeliest main party is the true one."""
    guess = logsumexp(log_odds(coefficients, clues), axis=2).argmax(axis=1)
    return float(np.mean(guess == truth[:, 0]))


if __name__ == "__main__":
    fitted = fit(*observations(GAMES, TRAINING_SEED, ["greedy", "greedy", *STYLES]))
    print("MAIN_COEFFICIENTS =", fitted[:CLUES].round(2).tolist())
    print("ALLY_COEFFICIENTS =", fitted[CLUES:].round(2).tolist())
    for style in STYLES:
        held_out = observations(GAMES // 8, TRAINING_SEED + 1, [style])
        print(f"{style}: main party guessed {accuracy(fitted, *held_out):.0%} of the time")
