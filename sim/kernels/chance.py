"""Counter-based random numbers (SplitMix64): a draw is a pure function of a key and an index."""

import numpy as np

from sim.kernels.jit import inlined
from sim.kernels.layout import Key

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)

# The independent streams of one game.
PARTIES_STREAM, BAG_STREAM, DECK_STREAM, LOTS_STREAM, AGENTS_STREAM = range(5)
TRAINING_STREAM, PILE_STREAM, HOUSE_STREAM = range(5, 8)


@inlined
def draw(key: Key, index: int) -> Key:
    """64 random bits, which can serve as a key in turn."""
    x = key + (np.uint64(index) + np.uint64(1)) * _GOLDEN
    x = (x ^ x >> np.uint64(30)) * _MIX_1
    x = (x ^ x >> np.uint64(27)) * _MIX_2
    return x ^ x >> np.uint64(31)


@inlined
def below(bits: Key, n: int) -> int:
    """Random bits as a whole number from 0 to n - 1."""
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(n) >> np.uint64(32)))


@inlined
def fraction(bits: Key) -> float:
    """Random bits as a number in [0, 1)."""
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@inlined
def game_key(deal_key: Key, seed: int, game: int) -> Key:
    return draw(draw(deal_key, seed), game)
