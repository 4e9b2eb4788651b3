"""How the lead passes from player to player. Points by round are rebuilt from the elections."""

import numpy as np

from experiments.stats.block import Block

MOST_ROUNDS = 12  # after which the leader's chance is given

Shares = tuple[np.ndarray, np.ndarray]  # wins, and chances to win, each as [subject, game]


def is_rebuilt(block: Block) -> bool:
    """Whether this engine scores the stored elections as the engine that played them did."""
    return np.array_equal(block.standings[-1], block.players("points"))


def _points_after(block: Block, rounds: np.ndarray) -> np.ndarray:
    """Each seat's points after one round of each game, as [seat, game]."""
    return np.ascontiguousarray(block.standings[rounds - 1, :, np.arange(block.size)].T)


def _sides(points: np.ndarray, goes_on: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Who leads and who trails, in the games that go on. If all are level, nobody does either."""
    trailing = (points < points.max(axis=0)) & goes_on
    return ~trailing & trailing.any(axis=0), trailing


def _before_the_last_round(block: Block) -> tuple[np.ndarray, np.ndarray]:
    rounds = block.games("rounds")
    return _sides(_points_after(block, np.maximum(rounds - 1, 1)), rounds > 1)


def standing_wins(block: Block) -> Shares:
    """The wins of the players who lead before the last round, and then of those who trail."""
    return block.wins_of(np.array(_before_the_last_round(block)))


def leads_held(block: Block) -> Shares:
    """The share of the win that goes to those who led before the last round, if anyone did."""
    wins, leaders = block.wins_of(_before_the_last_round(block)[0][None])
    return wins, leaders > 0


def leader_wins(block: Block) -> Shares:
    """The wins of the players who lead after each round, in the games that have another."""
    rounds = block.games("rounds")
    leading = np.zeros((MOST_ROUNDS, block.rules.players, block.size), bool)
    for number, points in enumerate(block.standings[:MOST_ROUNDS], 1):
        leading[number - 1] = _sides(points, rounds > number)[0]
    return block.wins_of(leading)


def lead_changes(block: Block) -> np.ndarray:
    """Rounds that end with a sole leader other than the last sole leader."""
    changes, previous = np.zeros(block.size, np.int32), np.zeros(block.size, np.uint8)
    for leaders in block.leaders:
        alone = leaders & (leaders - 1) == 0
        changes += alone & (leaders != previous) & (previous != 0)
        previous = leaders * alone + previous * ~alone
    return changes


def comeback(block: Block) -> np.ndarray:
    """The share of the win that goes to players who were last at half time."""
    points = _points_after(block, np.maximum(block.games("rounds") // 2, 1))
    last = (points == points.min(axis=0)) & (points < points.max(axis=0))
    return (block.players("win") * last).sum(axis=0)


def settled_at(block: Block) -> np.ndarray:
    """The share of the rounds played by the time the lead on points stops changing."""
    unsettled = block.leaders != block.leaders[-1]
    rounds = np.arange(1, len(unsettled) + 1, dtype=np.int32)
    last_unsettled = (unsettled * rounds[:, None]).max(axis=0)
    return (last_unsettled + 1) / block.games("rounds")
