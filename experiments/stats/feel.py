"""The feel of a game, as one number for each game."""

from collections.abc import Callable

import numpy as np

from experiments.stats.block import Block


def winning_margin(block: Block) -> np.ndarray:
    """Points between the first and the second: 0 also when a tie-break names one winner."""
    points = block.players("points")
    first, second = points[:2].max(axis=0), points[:2].min(axis=0)
    for other in points[2:]:  # far quicker than sorting each game
        first, second = np.maximum(first, other), np.maximum(second, np.minimum(first, other))
    return first - second


def shared_win(block: Block) -> np.ndarray:
    return (block.players("win") > 0).sum(axis=0, dtype=np.int8) > 1


def _by_round(measure: Callable[[Block], np.ndarray]) -> Callable[[Block], np.ndarray]:
    """Points by round are rebuilt from the elections. Under another engine, give no figure."""

    def checked(block: Block) -> np.ndarray:
        agrees = np.array_equal(block.standings[-1], block.players("points"))
        return measure(block) if agrees else np.full(block.size, np.nan)

    return checked


@_by_round
def lead_changes(block: Block) -> np.ndarray:
    """Rounds that end with a sole leader other than the last sole leader."""
    changes, previous = np.zeros(block.size, np.int32), np.zeros(block.size, np.uint8)
    for leaders in block.leaders:
        alone = leaders & (leaders - 1) == 0
        changes += alone & (leaders != previous) & (previous != 0)
        previous = leaders * alone + previous * ~alone
    return changes


@_by_round
def comeback(block: Block) -> np.ndarray:
    """The share of the win that goes to players who were last at half time."""
    half_time = np.maximum(block.games("rounds") // 2, 1)
    points = np.ascontiguousarray(block.standings[half_time - 1, :, np.arange(block.size)].T)
    last = (points == points.min(axis=0)) & (points < points.max(axis=0))
    return (block.players("win") * last).sum(axis=0)


@_by_round
def settled_at(block: Block) -> np.ndarray:
    """The share of the rounds played by the time the lead on points stops changing."""
    unsettled = block.leaders != block.leaders[-1]
    rounds = np.arange(1, len(unsettled) + 1, dtype=np.int32)
    last_unsettled = (unsettled * rounds[:, None]).max(axis=0)
    return (last_unsettled + 1) / block.games("rounds")


def decided_by(block: Block, column: str) -> np.ndarray:
    """Elections whose count would have come out otherwise without that piece."""
    return block.count_elections(block.elections(column))
