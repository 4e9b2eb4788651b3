"""What each player was dealt, before anyone had played."""

import functools
from dataclasses import dataclass, field

import numpy as np

from sim.batch import dealt
from sim.packing import deal_key, pack
from sim.rules import Rules

TRAITS = ("main_is_ally", "ally_is_main", "ally_shared", "well_placed")
DEALT_AT_ONCE = 4_000  # games dealt again, so that their states stay small


def backers(mains: np.ndarray, allies: np.ndarray) -> np.ndarray:
    """How many rivals have each player's main party as their ally. All are [seat, game]."""
    return (mains[:, None] == allies[None]).sum(axis=1, dtype=np.int8)


def well_placed(militants: np.ndarray) -> np.ndarray:
    """[game, party]: it outnumbers every other in more districts than the average party does.

    `militants` is [game, district, party].
    """
    by_party = np.ascontiguousarray(militants.T)
    most = by_party == by_party.max(axis=0)
    leads = (most & (most.sum(axis=0, dtype=np.int8) == 1)).sum(axis=1, dtype=np.int8)
    return (leads > leads.mean(axis=0)).T


def traits(mains: np.ndarray, allies: np.ndarray, placed: np.ndarray) -> np.ndarray:
    """Whether each player has each of TRAITS, as [trait, seat, game]."""
    shared = (allies[:, None] == allies[None]).sum(axis=1, dtype=np.int8) > 1
    return np.array([backers(mains, allies) > 0, backers(allies, mains) > 0, shared, placed])


@dataclass(frozen=True)
class _Deal:
    """Rules that are equal if they deal the same games, so that variants share one dealing."""

    key: int
    rules: Rules = field(compare=False)


@functools.lru_cache(maxsize=16)
def _dealt_again(deal: _Deal, seed: int, first: int, games: int) -> tuple[np.ndarray, np.ndarray]:
    rules, mains, placed = deal.rules, [], []
    for start in range(0, games, DEALT_AT_ONCE):
        states = dealt(pack(rules), seed, first + start, min(DEALT_AT_ONCE, games - start))
        mains.append(states["main"][:, : rules.players].copy())
        militants = states["militants"][:, : len(rules.board.names), : len(rules.parties)]
        placed.append(np.take_along_axis(well_placed(militants), mains[-1], axis=1))
    return np.concatenate(mains).T, np.concatenate(placed).T


def placed_mains(rules: Rules, seed: int, first: int, mains: np.ndarray) -> np.ndarray | None:
    """Whether each player's main party starts well placed, as [seat, game].

    Militants are not stored, so the games are dealt again. None if another engine dealt them.
    """
    again, placed = _dealt_again(_Deal(deal_key(rules), rules), seed, first, mains.shape[1])
    return placed if np.array_equal(again, mains) else None
