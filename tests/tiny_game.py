"""A game small enough to solve exactly. Run this file for the agents' distance from the truth.

`python tests/tiny_game.py [AGENT ...]` gives each agent's use values, or by default those of a
study's practised panel. With `--solve` it first writes `tiny_game.json` again, in a few minutes.

It has no secret, so alpha-beta over the kernels finds what perfect play gives each seat. A drawn
lot counts as the average of its results.
"""

import json
import sys
import tempfile
from pathlib import Path

import numba
import numpy as np

import experiments
from sim import Board, District, Game, Rules
from sim.kernels.bits import has, size
from sim.kernels.copying import copy_record
from sim.kernels.election import leaders
from sim.kernels.layout import COUNT, GAME_OVER, HOLDINGS, STATE, P, records
from sim.kernels.legality import BEYOND, possible_action
from sim.kernels.rounds import act, is_automatic, proceed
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
CARDS = {"ballot": ("ballot",), "recruit": ("recruit",), "card": TINY.super_joker_effects}
DEALS = {"ballot": 1000, "recruit": 400, "card": 200}  # which give each to about a point
SOLVED = Path(__file__).with_suffix(".json")  # for each card, `exact_gains` of each deal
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
        action = possible_action(s, r, n)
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
    """For each deal, the card's use value over the two seats.

    A holder who never plays it wins a half on average, since perfect rivals know that it will not.
    """
    first, second = (
        np.array([solve(Game(sole_holder(effects, seat), number=n + 1)) for n in range(deals)])
        for seat in (1, 2)
    )
    return (first - second) / 2


def solved():
    return {card: np.array(gains) for card, gains in json.loads(SOLVED.read_text()).items()}


def use_values(out, agents=None):
    """The rows of summary.csv, by lineup and card. With no agents, `learned` practises first."""
    results = experiments.study(rules=TINY, agents=agents, record=0, out=out, progress=False)
    rows = results.summary.query("metric == 'use_value' and variant == 'both'")
    return rows.set_index(["lineup", "subject"])


def main(words):
    if "--solve" in words:
        gains = {card: exact_gains(CARDS[card], deals).round(4) for card, deals in DEALS.items()}
        SOLVED.write_text(json.dumps({card: list(each) for card, each in gains.items()}) + "\n")
    with tempfile.TemporaryDirectory() as out:
        found = use_values(out, [word for word in words if word != "--solve"] or None)
    for card, exact in solved().items():
        margin = 1.96 * exact.std(ddof=1) / np.sqrt(len(exact))
        print(f"The {card}, with perfect play: {100 * exact.mean():.1f} ± {100 * margin:.1f}")
        for lineup, row in found.xs(card, level="subject").iterrows():
            print(f"  {lineup}: {100 * row.value:.1f} ± {100 * (row.high - row.value):.1f}")


if __name__ == "__main__":
    main(sys.argv[1:])
