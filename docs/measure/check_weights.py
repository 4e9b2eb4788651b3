"""Check the weights for other rules: `python docs/measure/check_weights.py [WEIGHT ...]`.

Each weight is tried at several multiples, by one seat in a lineup of `greedy`, under the rules that
it is for. Par is 25%. At 0 the script ignores that rule, or that side of it.
"""

import sys

import numpy as np

from agents.options import AllWeights
from agents.selfplay.playing import play
from agents.spec import AgentSpec, parse_agent
from experiments.training.api import TRAINING_SEED
from sim import Rules

BOTH = Rules(opinion=True, super_joker=True)
GAMES = 12_000
MULTIPLES = (0.0, 0.5, 1.0, 2.0)
_OPEN = [BOTH.replace(goals="open"), Rules(goals="open")]
_MAJORITY = [BOTH.replace(majority=3), Rules(majority=2)]
_PILE = Rules(card_deck=[[-1, 14], [1, 22], [2, 12]])
_UNTIL_PASS = [_PILE.replace(voting="until_pass")]
RULES = {
    "convoy": [BOTH.replace(militants_per_move=99), Rules(militants_per_move=2)],
    "rivalry": _OPEN,
    "envy": _OPEN,
    "open_ally": _OPEN,
    "haste": _MAJORITY,
    "muster": [BOTH.replace(win_tie_break="militants"), Rules(win_tie_break="militants")],
    "limited_move": [BOTH.replace(super_move_militants=2), BOTH.replace(super_move_parties="one")],
    "thrift": [BOTH.replace(super_joker_uses=1), BOTH.replace(super_joker_uses=2)],
    "stinginess": [BOTH.replace(effect={"move": {"cost": 1}})],
    "resting": [BOTH.replace(effect={name: {"rest": 1} for name in BOTH.effect})],
    "bonus": [Rules(majority_bonus=3)],
    "keep_drawn": [_PILE.replace(hand_size=3), *_UNTIL_PASS],
    "keep_best": [_PILE, *_UNTIL_PASS],
    "stamina": _UNTIL_PASS,
    "own_stamina": _UNTIL_PASS,
}


def wins(weights: AllWeights, rules: Rules, games: int, seed: int = TRAINING_SEED) -> np.ndarray:
    """The share of each game that these weights win among copies of `greedy`."""
    lineup = (AgentSpec("candidate", "greedy", weights), *[parse_agent("greedy")] * 3)
    played = play(rules, lineup, seed, 1, games)
    return played.outcomes["win"][:, : rules.players][played.seatings == 0]


def main(names: list[str]) -> None:
    for name in names:
        for value in (multiple * getattr(AllWeights(), name) for multiple in MULTIPLES):
            shares = [wins(AllWeights(**{name: value}), rules, GAMES) for rules in RULES[name]]
            print(f"{name} = {value:.3g}:", *(f"{each.mean():.1%}" for each in shares), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(RULES))
