"""How `learned` does under changed rules: `python docs/measure/other_rules.py [AGENT ...]`.

It sits alone among `greedy`, with both options, in mixtures of six changed keys that no training
was shown. Wins are given as a multiple of a fair share.
"""

import random
import sys

import numpy as np

from agents.selfplay.playing import lone_wins
from agents.spec import parse_agent
from experiments.plan.other_games import changed
from sim import Rules

BOTH = Rules(opinion=True, super_joker=True)
MIXTURES, KEYS, GAMES = 40, 6, 480


def mixtures() -> list[Rules]:
    rng, found = random.Random("measuring"), list[Rules]()
    values = {k: a.other_values(getattr(BOTH, k), plausible=True) for k, a in Rules.about().items()}
    keys = [key for key in values if values[key]]
    while len(found) < MIXTURES:
        if rules := changed(BOTH, {key: rng.choice(values[key]) for key in rng.sample(keys, KEYS)}):
            found.append(rules)
    return found


if __name__ == "__main__":
    for name in sys.argv[1:] or ["learned"]:
        agents = parse_agent(name), parse_agent("greedy")
        wins = np.array([r.players * lone_wins(r, *agents, 0, 1, GAMES).mean() for r in mixtures()])
        print(
            f"{name}: {wins.mean():.2f} times par, and under par in {sum(wins < 1)} of {len(wins)}"
        )
