"""Teach seat 1 to beat a random player, with a linear policy and the plainest policy gradient.

The city is tiny, so that it learns in seconds. For a strong player, see `caid train`.
"""

import numpy as np

from sim import Batch, Board, District, Rules

CITY = Board([District("Docks", ("Market",)), District("Market")])
RULES = Rules(board=CITY, parties=["Elves", "Orcs"], players=2, movement_laps=0, ally_points=0)
GAMES, ROUNDS, RATE = 200, 30, 2.0
rng = np.random.default_rng(0)


def play(weights: np.ndarray, first: int) -> tuple[np.ndarray, list[tuple[np.ndarray, ...]]]:
    """Returns seat 1's share of each game's win, and how to make each game's choices likelier."""
    batch, slopes = Batch(RULES, games=GAMES, first=first), []
    while not batch.is_over.all():
        seen, ours = np.sign(batch.observations()), (batch.seats == 1)[:, None]
        scores = np.where(batch.action_masks(), seen @ weights * ours, -1e9)
        chosen = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)  # a draw from `odds`
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        slopes.append((seen * ours, np.eye(odds.shape[1])[chosen] - odds))
        batch.step_indices(chosen)
    return batch.wins[:, 0], slopes


def train() -> list[float]:
    """Returns the win rate in each round of training."""
    sample, rates = Batch(RULES, games=1), []
    weights = np.zeros((sample.observations().shape[1], sample.action_masks().shape[1]))
    for done in range(ROUNDS):
        wins, slopes = play(weights, first=1 + done * GAMES)
        surprise = (wins - wins.mean())[:, None]
        weights += RATE * sum(seen.T @ (slope * surprise) for seen, slope in slopes) / GAMES
        rates.append(wins.mean())
    return rates


if __name__ == "__main__":
    rates = train()
    print(f"Seat 1 won {rates[0]:.0%} of games at first, and {rates[-1]:.0%} after training.")
