"""Every agent plays house rules that it was not written for."""

import numpy as np
import pytest
from helpers import BOTH, lower_bound
from house_rules import ALL, RICH, SECRETS, written

import experiments
from agents import make_agent
from agents.runtime.layout import Workspace
from agents.runtime.policies import decide, pack_agents
from agents.selfplay.playing import GameError, play
from agents.spec import parse_agent
from sim import Game, Rules
from sim.kernels.kinds import RECRUIT

pytestmark = pytest.mark.slow
GAMES = {"greedy": 200, "builder": 200, "learned": 40, "montecarlo:rollouts=8": 8}
GAMES |= {"ismcts:rollouts=16": 4}


def played(name, rules, games):
    return play(rules, (parse_agent(name),) * rules.players, 0, 1, games, record=True)


@pytest.mark.parametrize("name", GAMES)
def test_a_dear_recruit_is_all_but_given_up_with_no_practice(name):
    def recruits(price):
        rules = ALL.replace(starting_gold=30, gold_per_point=1, recruit_price=price)
        actions = played(name, rules.replace(super_joker=False), GAMES[name]).actions
        return np.count_nonzero(actions & 15 == RECRUIT) / GAMES[name]

    assert recruits(0) > 3 and recruits(5) < 0.1


@pytest.mark.parametrize("name", ["greedy", "learned"])
def test_a_bribe_is_paid_when_gold_is_worth_nothing_and_not_when_it_is_dear(name):
    poor = RICH.replace(hand=[], joker_value=0, super_joker=False, starting_gold=20)

    def bribes(rules):
        return played(name, rules, GAMES[name]).house["actions"][:, 1].mean()

    assert bribes(poor) > 10 and bribes(poor.replace(bribe_price=5, gold_per_point=1)) < 0.1


def test_small_payments_are_seen_to_add_up():
    def recruits(rules):
        return np.count_nonzero(played("greedy", rules, 200).actions & 15 == RECRUIT)

    rules = RICH.replace(starting_gold=32, income=3, super_joker=False, bribe_price=0)
    assert recruits(rules.replace(gold_per_point=3)) < recruits(rules) / 2


def test_a_fifth_effect_is_worth_playing_for_its_only_holder():
    rules = ALL.replace(
        super_joker_effects=["rumour"], super_joker_seats=[1], super_joker_takes_turn=False
    )
    gains = [
        played(name, rules, 4000).outcomes["win"][:, 0]
        for name in ("greedy", "greedy:habit=never_super_joker")
    ]
    assert lower_bound(gains[0] - gains[1]) > 0


def test_a_script_goes_after_its_secret_goal():
    def reached(name):
        games = played(name, rules, 300)
        first = [Game(rules, number=n + 1).house["goal"][1] for n in range(300)]
        holders = games.house["holders"][range(300), list(map(BOTH.board.names.index, first))]
        return (holders == games.outcomes["main"][:, 0]).mean()

    rules = BOTH.replace(house_rules=[written(SECRETS)])
    aware = reached("greedy")
    rules = BOTH.replace(house_rules=[written(SECRETS.replace("5 * (", "0 * ("))])
    assert aware > reached("greedy") + 0.1


@pytest.mark.parametrize(
    "name", ["greedy", "learned", "montecarlo:rollouts=8", "ismcts:rollouts=8"]
)
def test_no_choice_depends_on_a_rivals_secret_or_on_the_dice_to_come(name):
    rules = BOTH.replace(house_rules=[written(SECRETS)], max_rounds=1)
    game, packed, rng = (
        Game(rules),
        pack_agents([parse_agent(name)], rules),
        np.random.default_rng(0),
    )
    workspace = Workspace.for_agents(packed.agents)
    while not game.is_over:
        other = game._state.copy()
        rivals = [seat for seat in range(4) if seat + 1 != game.seat]
        other["house"]["cell"][0, rivals] = rng.integers(1, 13, 3)
        other["house"]["chance"] += 1
        first, second = (
            decide(state, game._packed, *packed, game._turns, *workspace, np.uint64(7))
            for state in (game._state, other)
        )
        assert first == second
        assert make_agent(name).choose(game.view(), game.legal_actions(), rng)
        game._apply_code(first)


def test_practice_learns_an_action_whose_worth_no_script_can_see():
    text = """
    rule.state("shares", per="seat")
    rule.state("paid", per="seat")
    rule.action("invest", "invest", "It pays 1 point as the next round begins.")

    @rule.after("invest")
    def invest(game, action):
        game.shares[action.seat] += 1

    @rule.round_start
    def pay(game):
        for seat in game.seats:
            game.paid[seat] = game.shares[seat]

    @rule.points
    def dividends(game, seat):
        return game.paid[seat]
    """
    rules = Rules(house_rules=[written(text)], max_rounds=3)
    trained = experiments.train(rules, out="w.weights", games=2400, workers=1, progress=False)
    before, after = (
        play(rules, (parse_agent(name),) * 4, 0, 1, 50).house["actions"][:, 0].mean()
        for name in ("learned", trained.agent)
    )
    assert before < 1 and after > 10


def test_a_game_that_a_rule_breaks_is_named_with_its_round():
    text = """
    rule.state("gold")

    @rule.round_start
    def spend(game):
        game.gold -= game.round == 2
    """
    with pytest.raises(GameError, match=r"mine\.py, line 7: game 1, round 2: a count would fall"):
        played("greedy", BOTH.replace(house_rules=[written(text)]), 3)
