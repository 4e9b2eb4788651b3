"""The engine against the reference and against known figures, under any settings."""

import numpy as np
import pytest
from helpers import BOTH
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reference import play_beside_the_reference
from strategies import any_rules

import experiments
from sim import Rules


@pytest.mark.slow
@pytest.mark.any_rules
@settings(max_examples=150)
@given(any_rules(), st.integers(0, 1000))
@example(BOTH, 1)
@example(Rules(), 2)
def test_agrees_with_the_reference_move_for_move(rules, seed):
    play_beside_the_reference(rules, seed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "rounds", "count", "decisions", "banks"),
    [
        ({}, (4.620, 0.51), (12.906, 0.91), (138.16, 10.0), 0.165),
        ({"opinion": True}, (4.618, 0.51), (12.901, 0.91), (138.10, 10.0), 0.204),
        ({"super_joker": True}, (4.835, 0.52), (14.412, 1.51), (154.24, 13.8), 0.164),
        (
            {"opinion": True, "super_joker": True},
            (4.832, 0.52),
            (14.404, 1.51),
            (154.17, 13.8),
            0.199,
        ),
    ],
)
def test_random_play_matches_the_known_figures(options, rounds, count, decisions, banks):
    n = 100_000
    results = experiments.run(games=n, agents="random", settings=options, record=0, progress=False)
    for column, (mean, spread) in {
        "rounds": rounds,
        "elections": count,
        "decisions": decisions,
    }.items():
        assert results.games[column].mean() == pytest.approx(
            mean, abs=4 * spread / np.sqrt(n) + 0.001
        )
        assert results.games[column].std() == pytest.approx(spread, rel=0.025)
    last = results.elections.query("district == 'Banks'").drop_duplicates("game", keep="last")
    assert (last["winner"] == "Elves").mean() == pytest.approx(banks, abs=0.005)
    if len(options) == 2:
        uses = results.games[
            ["super_moves", "super_recruits", "super_ballots", "assassinations"]
        ].mean()
        assert list(uses) == pytest.approx([2.461, 0.216, 10.32, 1.023], rel=0.005, abs=0.008)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "means", "shared"),
    [
        (
            {"card_deck": [[-1, 14], [1, 22], [2, 12]], "voting": "until_pass"},
            (4.947, 14.725, 237.29),
            0.213,
        ),
        (
            {"last_militant": "stays", "majority_bonus": 3, "win_tie_break": "latest"},
            (4.643, 13.909, 153.13),
            0.0,
        ),
        (
            {
                "effect": {"move": {"cost": 1}, "ballot": {"uses": 2}, "recruit": {"rest": 1}},
                "effect.assassination.rest": 1,
                "assassination_militants": 2,
            },
            (4.893, 14.582, 155.06),
            0.190,
        ),
    ],
)
def test_so_it_does_with_a_pile_another_ending_or_another_card(changes, means, shared):
    """The known figures are from 20,000 games."""
    results = experiments.run(
        games=40_000, agents="random", rules=BOTH.replace(**changes), record=0, progress=False
    )
    counts = results.games[["rounds", "elections", "decisions"]]
    assert (
        abs(counts.mean() - list(means)) < 4 * counts.std() * np.sqrt(1 / 40_000 + 1 / 20_000)
    ).all()
    winners = results.players.query("win > 0").groupby("game").size()
    assert (winners > 1).mean() == pytest.approx(shared, abs=0.012)
