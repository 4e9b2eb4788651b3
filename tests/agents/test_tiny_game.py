"""The agents against a known truth."""

import functools

import pytest
from tiny_game import CARDS, TINY, exact_gains, played_gains, sole_holder, solve

from sim import Game

pytestmark = pytest.mark.slow


def plain_minimax(game):
    if game.is_over:
        return game.wins[0]
    values = []
    for action in game.legal_actions():
        after = game.copy()
        after.apply(action)
        values.append(plain_minimax(after))
    return max(values) if game.seat == 1 else min(values)


def test_the_solver_agrees_with_plain_minimax_where_no_lot_is_drawn():
    rules = TINY.replace(hand=[-1, 1], joker_value=0)
    found = set()
    for number in range(1, 40):
        game = Game(rules, number=number)
        while game.view().district != game.view().agenda[-1]:
            game.apply(game.legal_actions()[number % len(game.legal_actions())])
        crowd = list(game.view().militants[game.view().district].values())
        if len(set(crowd)) == len(crowd):
            assert solve(game) == plain_minimax(game)
            found.add(solve(game))
    assert found >= {0, 1}


def test_remembering_positions_changes_no_value():
    rules = sole_holder(["move"], 1).replace(hand=[1], joker_value=0)
    games = [Game(rules, number=number) for number in range(1, 9)]
    assert list(map(solve, games)) == list(map(functools.partial(solve, remembered=1), games))


def test_learned_is_nearer_the_worth_of_the_card_than_random_play():
    effects = CARDS["the whole card"]
    truth = exact_gains(effects, 4).mean()
    learned, random = (played_gains(each, effects, 2000).mean() for each in ("learned", "random"))
    assert abs(learned - truth) < abs(random - truth) - 0.1
