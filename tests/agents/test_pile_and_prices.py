"""The agents understand a shared pile, voting until all pass, and an effect's dials."""

import itertools

import numba
import numpy as np
import pytest
from helpers import BOTH, PASS, lower_bound, other_readings, pass_until, stage, wins

from agents import make_agent
from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from sim import Action

AGENTS = ["greedy", "montecarlo:rollouts=16", "ismcts:rollouts=32", "learned"]
PILE = BOTH.replace(card_deck=[[-1, 14], [1, 22], [2, 12]], voting="until_pass")
GOALS = [("Elves", "Humans"), ("Orcs", "Trolls")]


def effects_played(name, rules, games):
    played = play(rules, Lineup.parse(name).seated(4), 0, 1, games)
    return dict(zip(rules.effect, played.outcomes["super_jokers"][:, :4].mean(axis=0), strict=True))


def choice(game):
    return make_agent("greedy").choose(game.view(), game.legal_actions(), np.random.default_rng(0))


@pytest.mark.parametrize("name", AGENTS)
def test_an_effect_that_costs_nine_points_is_hardly_played(name):
    rules = BOTH.replace(effect={"move": {"cost": 9}})
    played = effects_played(name, rules, 10 if "rollouts" in name else 100)
    assert played["move"] <= 0.2 and sum(played.values()) > 5


def test_greedy_keeps_a_single_use_for_late_in_the_game():
    rules = BOTH.replace(effect={"move": {"uses": 1}})
    rows = play(rules, Lineup.parse("greedy").seated(4), 0, 1, 200).super_jokers
    assert rows["round_number"][rows["effect"] == 0].mean() > 3


def test_greedy_assassinates_more_when_the_card_comes_back():
    rules = BOTH.replace(effect={"assassination": {"rest": 0}}, assassination_militants=3)
    usual, cheaper = (effects_played("greedy", each, 200) for each in (BOTH, rules))
    assert cheaper["assassination"] > 2 * usual["assassination"]


def test_greedy_passes_once_an_election_is_won_and_keeps_its_cards():
    city = {"Banks": {"Elves": 3, "Orcs": 1}, "Docks": {"Elves": 1, "Orcs": 1}}
    settings = {"card_deck": [[1, 30]], "voting": "until_pass", "joker_value": 0}
    game = pass_until(stage(city, agenda=list(city), parties=GOALS, **settings), "election")
    assert choice(game) == Action("card", "Elves", value=1)
    game.apply(choice(game))
    game.apply(PASS)
    assert game.view().passed == (2,) and choice(game) == PASS


@pytest.mark.slow
@pytest.mark.parametrize("name", ["montecarlo:rollouts=16", "ismcts:rollouts=32"])
def test_searchers_beat_greedy_with_a_shared_pile(name):
    assert lower_bound(wins(f"{name},greedy,greedy,greedy", 120, PILE)) > 0.25


def test_changing_a_key_compiles_nothing():
    tables = [Lineup.parse(name).seated(4) for name in ("greedy", "learned")]
    for table in tables:
        play(BOTH, table, 0, 1, 1)
    with numba.core.event.install_recorder("numba:compile") as compilations:
        for change, table in itertools.product(other_readings(), tables):
            play(BOTH.replace(**change), table, 0, 1, 1)
    assert not compilations.buffer
