"""A setting that can have no effect changes no agent's games."""

import numpy as np
import pytest
from helpers import BOTH

from agents import make_agent
from agents.registry import ON_LEARNED, REGISTRY
from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from sim import Game, Rules
from sim.advice import idle_settings

AGENTS = [
    *(name for name in REGISTRY if name not in ON_LEARNED),
    *(f"{name}:rollouts=4" for name in ON_LEARNED),
    *(f"{name}:rollouts=2:policy=learned" for name in ON_LEARNED),
]
DIALS = {"super_move_range": 1, "super_move_militants": 2, "super_move_parties": "one"}
# Rules, and settings that are idle under them.
CASES = [
    (BOTH.replace(ally_points=0), {"majority": 32}),
    (BOTH, {"super_joker_uses": 12, "super_move_militants": 99}),
    (Rules(), {"super_joker_effects": ["recruit"], "super_joker_uses": 1, **DIALS}),
    (BOTH.replace(super_joker_effects=["assassination"]), {"super_joker_uses": 1, **DIALS}),
    (BOTH.replace(super_joker_effects=["move"]), {"super_ballot_value": 9, "re_election": "deck"}),
    (BOTH.replace(supply=6), {"recruiting": "anywhere", "win_tie_break": "militants"}),
    (Rules(districts_per_round=1), {"cards_return": "round", "joker_return": "election"}),
    (Rules(winning_score="positive"), {"negative_totals": "zero"}),
    (Rules(movement_laps=1, card_laps=1), {"turn_order": "snake"}),
    (Rules(movement_laps=0), {"announce": "after_movement", "militants_per_move": 3}),
    (Rules(card_laps=0), {"hand": [9], "joker_value": 0, "card_faces": "up"}),
    (Rules(super_joker_effects=[]), {"super_joker": True, "super_joker_takes_turn": False}),
    (Rules(card_laps=0), {"card_deck": [[1, 30], [4, 9]], "hand_size": 2}),
    (Rules(card_deck=[[1, 30], [4, 9]]), {"hand": [9], "cards_return": "round"}),
    (Rules(voting="until_pass"), {"card_laps": 0, "hand_size": 2, "effect.move.cost": 3}),
    (BOTH.replace(super_joker_uses=1), {"effect.move.rest": 2, "effect.recruit.uses": 1}),
]


@pytest.mark.parametrize("name", AGENTS)
def test_at_a_compiled_table(name):
    table = Lineup.parse(name).seated(4)
    for rules, idle in CASES:
        changed = rules.replace(**idle)
        assert idle.keys() <= idle_settings(changed).keys()
        games = 1 if "rollouts" in name else 10
        first, second = (play(each, table, 0, 1, games, record=True) for each in (rules, changed))
        assert first.actions.tolist() == second.actions.tolist(), idle


@pytest.mark.parametrize("name", ["greedy", "learned"])
def test_from_python(name):
    def actions(rules):
        game, agent, rng = Game(rules), make_agent(name), np.random.default_rng(0)
        while not game.is_over:
            game.apply(action := agent.choose(game.view(), game.legal_actions(), rng))
            yield action

    for rules, idle in CASES:
        assert list(actions(rules)) == list(actions(rules.replace(**idle))), idle
