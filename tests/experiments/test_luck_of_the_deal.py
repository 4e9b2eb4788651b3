"""How win rates depend on the deal, on planted cases and against plain pandas."""

import numpy as np
import pytest
from experiments.stats.luck import GAP, RATE, Sway, luck
from test_findings import claims_on, effect, level

from experiments.stats import draws
from experiments.stats.estimator import GapMoments, half_width
from experiments.stats.metrics import Sample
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
    said = studied.findings.query("question == 'How much is the deal?'")["sentence"].iloc[0]
    assert "main party is a rival's ally" in said
    assert f"a gap of {100 * row.reference_value:+.1f} percentage points" in said


def test_a_gaps_interval_allows_for_both_sides_sharing_one_win():
    rng, runs, games = np.random.default_rng(0), 2000, 300
    won = 1.0 * (rng.random((runs, games)) < 0.6)  # one player has the trait, and three do not
    seats = np.repeat([1.0, 3.0], runs)[:, None] * np.ones(games)
    moments = GapMoments([1.0])
    moments.add([Sample(range(runs), np.concatenate([won, 1 - won]), seats)])
    found = moments.estimate(is_rate=True)
    covered = np.abs(found.means[0] - (0.6 - 0.4 / 3)) <= half_width(found.error, found.games)
    assert 0.935 < covered.mean() < 0.97


@pytest.mark.parametrize(
    ("before", "after", "sway"),
    [
        (0.1, 0.2, Sway.MORE),
        (-0.1, -0.2, Sway.MORE),
        (-0.2, -0.1, Sway.LESS),
        (0.1, -0.2, Sway.SHIFTS),
        (0.005, 0.2, Sway.SHIFTS),
        (0.1, 0.11, None),
    ],
)
def test_whether_an_option_makes_the_luck_count_more(before, after, sway):
    levels = [level(RATE, 0.25, 0.01, f"ally_shared: {side}") for side in ("yes", "no")]
    row = list(effect(GAP, 0, 0.01, "ally_shared"))
    row[5:7] = before, after
    claims = claims_on([tuple(row)], [*levels, level(GAP, before, 0.01, "ally_shared")])
    (found,) = luck(claims, "a", ["v"])
    assert found.sways.get("v") == sway and found.gap.low < before < found.gap.high
