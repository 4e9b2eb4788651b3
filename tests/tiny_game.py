"""A game small enough to solve exactly. Run this file for the agents' distance from the truth.

It has no secret, so alpha-beta over the kernels finds what perfect play gives each seat. A drawn
lot counts as the average of its results.
"""

import sys

import numba
import numpy as np

from agents.selfplay.table import play
from agents.spec import parse_agent
from sim import Board, District, Game, Rules
from sim.kernels.bits import has, size
from sim.kernels.copying import copy_record
from sim.kernels.election import leaders
from sim.kernels.layout import COUNT, GAME_OVER, HOLDINGS, STATE, P, records
from sim.kernels.rounds import BEYOND, act, is_automatic, legal_action, proceed
from sim.kernels.scoring import real_holdings, share_win

TINY = Rules(
    players=2,
    parties=("Elves", "Dwarves", "Orcs", "Goblins"),
    board=Board([District("A", ("B",)), District("B", ("C",)), District("C")]),
    starting_militants=4,
    goals="open",
    card_faces="up",
    movement_laps=1,
    card_laps=1,
    postponements=0,
)
CARDS = {"the whole card": TINY.super_joker_effects, "the Super Move": ("move",)}
PLAYED_DEALS = 2000
KNOWN = np.dtype([("key", "u8"), ("low", "f8"), ("high", "f8")])


@numba.njit(_nrt=False)
def _key(words):
    key = np.uint64(0)
    for word in words:
        key = (key ^ word) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return key


@numba.njit(_nrt=False)
def _value(states, words, depth, r, alpha, beta, known, held, shares):
    """Seat 1's share of the win, exactly if that lies between alpha and beta."""
    s, after = states[depth], states[depth + 1]
    while is_automatic(s):
        level = leaders(s, r, True, True) if s.phase == COUNT else 0
        if size(level) < 2:
            proceed(s, r)
            continue
        total, left, district = 0.0, level, s.district
        while left:
            s.chance += np.uint64(1)
            copy_record(after, s)
            proceed(after, r)
            if has(left, after.representative[district]):
                left ^= 1 << after.representative[district]
                total += _value(states, words, depth + 1, r, 0.0, 1.0, known, held, shares)
        return total / size(level)
    if s.phase == GAME_OVER:
        real_holdings(held, s, r)
        share_win(held, s, r, shares)
        return shares[0]
    s.chance, s.decisions, s.face_down_since = 0, 0, 0  # none of them matters to the result
    key = _key(words[depth])
    entry = known[key % np.uint64(len(known))]
    low, high = (entry.low, entry.high) if entry.key == key else (0.0, 1.0)
    if low >= beta or high <= alpha or low == high:
        return low if low >= beta else high
    alpha, beta = max(alpha, low), min(beta, high)
    best, floor, ceiling = 0.0 if s.seat == 0 else 1.0, alpha, beta
    for n in range(BEYOND):
        action = legal_action(s, r, n)
        if action < 0 or floor >= ceiling:
            break
        copy_record(after, s)
        act(after, r, action)
        value = _value(states, words, depth + 1, r, floor, ceiling, known, held, shares)
        if s.seat == 0:
            best, floor = max(best, value), max(floor, value)
        else:
            best, ceiling = min(best, value), min(ceiling, value)
    entry.key = key
    entry.low, entry.high = best if best > alpha else low, best if best < beta else high
    return best


def solve(game, remembered=1 << 20):
    """Seat 1's share of the win with perfect play, in a last round that has no secret."""
    states = records(STATE, 100)
    states[0] = game._state[0]
    words = states.view(np.ndarray).view(np.uint64).reshape(len(states), -1)
    scratch = np.zeros(remembered, KNOWN), records(HOLDINGS)[0], np.zeros(P)
    return _value(states, words, 0, game._packed[0], 0.0, 1.0, *scratch)


def sole_holder(effects, seat):
    return TINY.replace(super_joker=True, super_joker_effects=effects, super_joker_seats=[seat])


def exact_gains(effects, deals):
    """For each deal, a sole holder's share of the win above a half, over the two seats."""
    first, second = (
        np.array([solve(Game(sole_holder(effects, seat), number=n + 1)) for n in range(deals)])
        for seat in (1, 2)
    )
    return (first - second) / 2


def played_gains(agent, effects, deals):
    table = (parse_agent(agent),) * 2
    first, second = (
        play(sole_holder(effects, seat), table, 0, 1, deals).outcomes["win"][:, 0]
        for seat in (1, 2)
    )
    return (first - second) / 2


def _points(gains):
    return f"{100 * gains.mean():+.1f} ± {196 * gains.std(ddof=1) / np.sqrt(len(gains)):.1f}"


if __name__ == "__main__":
    deals = int(sys.argv[1])
    for card, effects in CARDS.items():
        exact = exact_gains(effects, deals)
        print(f"A sole holder of {card} gains {_points(exact)} percentage points.")
        for agent in sys.argv[2:]:
            print(f"  {agent}: {_points(played_gains(agent, effects, PLAYED_DEALS))}")
