"""Check that more choices never hurt: `python docs/measure/more_choices.py AGENT GAMES`.

The agent alone holds the Super Joker, in a lineup of `greedy`, and plays the same deals with no
card, with each effect alone and with all four.
"""

import functools
import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from agents.selfplay.lineup import Lineup, seatings
from agents.selfplay.playing import play
from sim.rules import EFFECTS, Rules

BOTH = Rules(opinion=True, super_joker=True)
CARDS = {"no card": [], **{str(each): [each] for each in EFFECTS}, "all four": list(EFFECTS)}


def holder_wins(agent: str, game: int) -> list[float]:
    """The agent's share of one game under each card. The card follows it from seat to seat."""
    lineup = Lineup.parse([agent, *["greedy"] * (BOTH.players - 1)]).agents
    seat = int(seatings([agent, *["opponent"] * (BOTH.players - 1)], game, 1).argmin())
    held = BOTH.replace(super_joker_seats=[seat + 1])
    return [
        play(held.replace(super_joker_effects=effects), lineup, 0, game, 1).outcomes["win"][0, seat]
        for effects in CARDS.values()
    ]


def _mean(values: np.ndarray) -> str:
    width = 1.96 * values.std(ddof=1) / np.sqrt(len(values))
    return f"{100 * values.mean():5.1f} +- {100 * width:.1f}"


def main(agent: str, games: int) -> None:
    holder_wins(agent, 1)  # compiles once, before the workers start
    with ProcessPoolExecutor() as pool:
        rows = pool.map(functools.partial(holder_wins, agent), range(1, games + 1), chunksize=4)
        wins = np.array(list(rows)).T
    print(f"{'card':14}{'wins, %':16}{'over no card':16}all four over it")
    for name, won in zip(CARDS, wins, strict=True):
        print(f"{name:14}{_mean(won):16}{_mean(won - wins[0]):16}{_mean(wins[-1] - won)}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
