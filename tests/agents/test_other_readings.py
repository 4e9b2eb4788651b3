"""The agents understand the other readings."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from helpers import BOTH, PASS, lower_bound, other_readings, pass_until, stage, wins
from measure import check_weights

from agents import make_agent
from agents.options import AllWeights, Weights
from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from sim import Action, Board, Game, Rules
from sim.kernels import kinds

UNEVEN = Board(replace(d, points=(1, 3, 0, 2)[i % 4]) for i, d in enumerate(BOTH.board.districts))
CHANGES = [*other_readings(), {"board": UNEVEN}, {"super_joker_uses": 1}]
ELVES_AND_ORCS = [("Elves", "Humans"), ("Orcs", "Trolls")]


def choices(name, game):
    agent = make_agent(name)
    return {
        agent.choose(game.view(), game.legal_actions(), np.random.default_rng(i)) for i in range(8)
    }


def kinds_played(rules):
    actions = play(rules, Lineup.parse("greedy").seated(4), 0, 1, 100, record=True).actions
    return Counter((actions & 15).tolist())


@pytest.mark.parametrize("seed", range(30))
def test_greedy_beats_random_under_any_combination(seed):
    rng, players = random.Random(seed), 2 + seed % 5
    changes = {key: value for each in rng.sample(CHANGES, 20) for key, value in each.items()}
    rules = Rules(players=players, opinion=seed % 2 == 0, super_joker=seed % 3 > 0, **changes)
    assert lower_bound(wins(["greedy"] + ["random"] * (players - 1), 600, rules)) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("name", ["montecarlo:rollouts=16", "ismcts:rollouts=32"])
def test_searchers_beat_greedy_over_the_readings(name):
    """A few games of each."""
    lineup = f"{name},greedy,greedy,greedy"
    shares = [wins(lineup, 4, BOTH.replace(**changes)) for changes in CHANGES]
    assert lower_bound(np.concatenate(shares)) > 0.25


def test_greedy_moves_when_nothing_is_announced():
    assert kinds_played(Rules(announce="after_movement"))[kinds.MOVE] > 1000


def test_greedy_plans_only_for_districts_that_can_come_up():
    city = {name: {"Elves": 1, "Orcs": 1} for name in ("Banks", "Palace")}
    scene = {"parties": ELVES_AND_ORCS, "announce": "after_movement", "max_rounds": 1}
    game = stage(city, agenda=[], deck=["Palace"], **scene)
    assert all("Palace" in (action.origin, action.to) for action in choices("greedy", game))


def test_greedy_carries_several_militants_when_one_would_not_do():
    city = {"Banks": {"Orcs": 4}, "Market": {"Elves": 5}}
    game = stage(city, parties=ELVES_AND_ORCS, militants_per_move=5, movement_laps=1, supply=5)
    for _ in range(5):
        game.apply(choices("greedy", game).pop())
        if game.seat == 2:
            break
    here = game.militants["Banks"]
    assert here.get("Elves", 0) == 5 or "Orcs" not in here


@pytest.mark.parametrize("name", ["greedy", "montecarlo"])
def test_the_dearer_district_comes_first(name):
    board = Board(replace(d, points=5 if d.name == "Palace" else 1) for d in BOTH.board.districts)
    city = {district: {"Elves": 1, "Orcs": 1} for district in ("Docks", "Palace")}
    game = stage(city, agenda=list(city), parties=ELVES_AND_ORCS, board=board)
    assert all("Palace" in (action.origin, action.to) for action in choices(name, game))


def test_greedy_backs_its_lone_candidate_only_when_it_needs_a_positive_score():
    for winning_score, passes in [("any", True), ("positive", False)]:
        game = stage({"Banks": {"Elves": 1}}, parties=ELVES_AND_ORCS, winning_score=winning_score)
        assert (choices("greedy", pass_until(game, "election")) == {PASS}) == passes


def test_greedy_answers_the_cards_that_it_can_see():
    def answers(faces, value):
        city = {"Banks": {"Elves": 1, "Orcs": 1, "Goblins": 3}}
        scene = {"parties": ELVES_AND_ORCS, "card_laps": 1, "joker_value": 0, "hand": [-2, 1, 2]}
        game = pass_until(stage(city, card_faces=faces, **scene), "election")
        game.apply(Action("card", "Goblins", value=value))
        return choices("greedy", game)

    assert answers("down", 2) == answers("down", -2)
    assert answers("up", 2) != answers("up", -2)


def test_greedy_opposes_the_party_that_open_goals_show_to_be_a_rivals():
    game = stage({"Banks": {"Orcs": 1, "Goblins": 1}}, parties=ELVES_AND_ORCS, goals="open")
    for action in choices("greedy", pass_until(game, "election")):
        assert action.party == ("Orcs" if (action.value or 2) < 0 else "Goblins")


def test_greedy_keeps_a_single_use_for_late_in_the_game():
    played = play(BOTH.replace(super_joker_uses=1), Lineup.parse("greedy").seated(4), 0, 1, 200)
    rounds = played.super_jokers["round_number"]
    assert len(rounds) > 0.9 * 800 and np.mean(rounds == 1) < 0.1


def test_every_weight_for_other_rules_is_checked():
    assert set(check_weights.RULES) == AllWeights.model_fields.keys() - Weights.model_fields.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    ["convoy", "rivalry", "haste", "muster", "limited_move", "thrift", "stinginess", "keep_drawn"],
)
def test_ignoring_a_rule_loses_games(name):
    rules, games = check_weights.RULES[name][-1], 12_000 if name in ("rivalry", "muster") else 2000
    ignoring, heeding = (
        check_weights.wins(weights, rules, games, seed=0)
        for weights in (AllWeights(**{name: 0}), AllWeights())
    )
    assert lower_bound(heeding - ignoring) > 0


@pytest.mark.parametrize("name", ["greedy", "bluffer"])
@pytest.mark.parametrize("changes", [{}, {"militants_per_move": 99, "goals": "open"}])
def test_an_ally_that_scores_nothing_changes_no_decision(name, changes):
    rules = BOTH.replace(ally_points=0, **changes)
    game, agent = Game(rules), make_agent(name)
    while not game.is_over:
        twin, seat = game.copy(), game.seat - 1
        twin._s.ally[seat] = min({0, 1, 2} - {game._s.main[seat], game._s.ally[seat]})
        first, second = (
            agent.choose(each.view(), each.legal_actions(), np.random.default_rng(0))
            for each in (game, twin)
        )
        assert first == second
        game.apply(first)
