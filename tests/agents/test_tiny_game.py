"""The agents against a known truth."""

import functools

import pytest
from tiny_game import CARDS, DEALS, TINY, exact_gains, sole_holder, solve, solved, use_values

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
    for number in range(1, 16):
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
    games = [Game(rules, number=number) for number in range(1, 4)]
    assert list(map(solve, games)) == list(map(functools.partial(solve, remembered=1), games))


def test_the_stored_solutions_are_the_solvers():
    stored = solved()
    assert {card: len(gains) for card, gains in stored.items()} == DEALS
    for card in ("ballot", "recruit"):
        assert exact_gains(CARDS[card], 8) == pytest.approx(stored[card][:8], abs=1e-4)


@pytest.mark.filterwarnings("ignore:opinion = true can have no effect")
def test_a_studys_practice_finds_most_of_what_perfect_play_gets_from_the_card(tmp_path):
    found = use_values(tmp_path).value["adapted-panel"]
    # Today's distances are in docs/agents.md. Without practice, the card and the recruit fail.
    most_short = {"ballot": 0.14, "recruit": 0.07, "card": 0.17}
    for card, exact in solved().items():
        assert -0.03 < exact.mean() - found[card] < most_short[card], card
