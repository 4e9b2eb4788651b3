"""The feel of a game, as one number for each game."""

from collections.abc import Callable

import numpy as np

from experiments.analysis.block import Block


def winning_margin(block: Block) -> np.ndarray:
    """Points between the first and the second: 0 also when a tie-break names one winner."""
    points = np.sort(block.players("points"), axis=0)
    return points[-1] - points[-2]


def shared_win(block: Block) -> np.ndarray:
    return np.count_nonzero(block.players("win"), axis=0) > 1


def _by_round(measure: Callable[[Block], np.ndarray]) -> Callable[[Block], np.ndarray]:
    """Points by round are rebuilt from the elections. Under another engine, give no figure."""

    def checked(block: Block) -> np.ndarray:
        agrees = np.array_equal(block.standings[-1], block.players("points"))
        return measure(block) if agrees else np.full(block.size, np.nan)

    return checked


def _leading(block: Block) -> np.ndarray:
    return block.standings == block.standings.max(axis=1, keepdims=True)


@_by_round
def lead_changes(block: Block) -> np.ndarray:
    """Rounds that end with a sole leader other than the last sole leader."""
    changes, previous = np.zeros(block.size, np.int32), np.full(block.size, -1)
    for leading in _leading(block):
        leader = np.where(leading.sum(axis=0) == 1, leading.argmax(axis=0), previous)
        changes += (leader != previous) & (previous >= 0)
        previous = leader
    return changes


@_by_round
def comeback(block: Block) -> np.ndarray:
    """The share of the win that goes to players who were last at half time."""
    half_time = np.maximum(block.games("rounds") // 2, 1)
    points = block.standings[half_time - 1, :, np.arange(block.size)].T
    last = (points == points.min(axis=0)) & (points < points.max(axis=0))
    return (block.players("win") * last).sum(axis=0)


@_by_round
def settled_at(block: Block) -> np.ndarray:
    """The share of the rounds played by the time the lead on points stops changing."""
    leading = _leading(block)
    unsettled = (leading != leading[-1]).any(axis=1)
    last_unsettled = (unsettled * np.arange(1, len(leading) + 1)[:, None]).max(axis=0)
    return (last_unsettled + 1) / block.games("rounds")


def decided_by(block: Block, column: str) -> np.ndarray:
    """Elections whose count would have come out otherwise without that piece."""
    return np.bincount(block.election_game, block.elections(column), block.size)
