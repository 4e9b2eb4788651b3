"""How win rates depend on the deal, on planted cases and against plain pandas."""

import numpy as np
import pytest

from experiments.stats import draws
from sim import Game, Rules


def test_the_traits_of_a_planted_deal():
    mains, allies = np.array([[0, 1, 2, 3]]).T, np.array([[5, 0, 0, 1]]).T
    has = draws.traits(mains, allies, np.array([[0, 0, 1, 0]], bool).T)[:, :, 0]
    assert draws.backers(mains, allies)[:, 0].tolist() == [2, 1, 0, 0]
    assert dict(zip(draws.TRAITS, has.tolist(), strict=True)) == {
        "main_is_ally": [1, 1, 0, 0],
        "ally_is_main": [0, 1, 1, 1],
        "ally_shared": [0, 1, 1, 0],
        "well_placed": [0, 0, 1, 0],
    }


def test_a_party_is_well_placed_by_the_districts_that_it_alone_leads():
    city = [[2, 1, 0], [1, 0, 0], [0, 3, 3], [0, 2, 2], [0, 0, 0], [0, 0, 9]]
    assert draws.well_placed(np.array([city])).tolist() == [[True, False, False]]


def test_dealing_again_finds_the_militants_of_the_game_that_was_played():
    rules = Rules(players=3, starting_militants=4)
    games = [Game(rules, seed=5, number=number)._s for number in range(7, 27)]
    mains = np.array([s.main[:3] for s in games]).T
    placed = draws.well_placed(np.array([s.militants[:12, :6] for s in games]))
    expected = np.take_along_axis(placed, mains.T, axis=1).T
    assert np.array_equal(draws.placed_mains(rules, 5, 7, mains), expected)
    assert draws.placed_mains(rules, 6, 7, mains) is None  # other games than those stored


def test_the_gaps_are_those_of_the_stored_games(studied):
    def rates(variant):
        players = studied.players.query("lineup == 'greedy' and variant == @variant")
        mains, allies = (
            players[column].astype(str).to_numpy().reshape(-1, 4)
            for column in ("main_party", "ally_party")
        )
        backers = (mains[:, :, None] == allies[:, None]).sum(axis=2).ravel()
        wins = players["win"]
        return wins[backers > 0].mean() - wins[backers == 0].mean(), wins[backers == 2].mean()

    where = "lineup == 'greedy' and variant == 'both' and metric == "
    row = studied.effects.query(f"{where} 'draw_gap' and subject == 'main_is_ally'").iloc[0]
    assert (row.reference_value, row.value) == pytest.approx((rates("base")[0], rates("both")[0]))
    two = studied.summary.query(f"{where} 'backed_win_rate' and subject == '2'")["value"].item()
    assert two == pytest.approx(rates("both")[1])
