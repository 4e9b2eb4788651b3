"""The engine against the reference and against known figures, under any settings."""

import random
from collections import Counter

import numpy as np
import pytest
from helpers import BOTH, any_rules, elections
from hypothesis import example, given, settings
from hypothesis import strategies as st
from reference import Reference

import experiments
from sim import Game, Rules
from sim.batch import dealt
from sim.packing import most_decisions, most_elections, pack
from sim.view import militants_of


def reference_for(game):
    rules, s = game.rules, dealt(pack(game.rules), game.seed, game.number, 1)[0]
    deck = [rules.board.names[i] for i in s.deck[: s.deck_size]]

    def lot(election, tied):
        assert elections(game)[election].winner in tied
        return elections(game)[election].winner

    return Reference(rules, game.secret_parties, militants_of(s, rules), deck, lot)


@settings(max_examples=250)
@given(any_rules(), st.integers(0, 1000))
@example(BOTH, 1)
@example(Rules(), 2)
def test_agrees_with_the_reference_move_for_move(rules, seed):
    game, rng = Game(rules, seed=seed), random.Random(seed)
    reference = reference_for(game)
    script, action, decisions = reference.play(), None, 0
    while not game.is_over:
        seat, expected = script.send(action)
        legal, view = game.legal_actions(), game.view()
        assert legal
        assert (game.seat, Counter(legal)) == (seat, Counter(expected))
        assert view.militants == {name: dict(+crowd) for name, crowd in reference.city.items()}
        on_board = sum(map(Counter, view.militants.values()), Counter())
        assert all(
            on_board[party] + view.reserves[party] == rules.supply for party in rules.parties
        )
        # By kind first, or the rare kinds would hardly be tried.
        kind = rng.choice(sorted({each.kind for each in legal}))
        action = rng.choice([each for each in legal if each.kind == kind])
        game.apply(action)
        decisions += 1
        assert decisions <= most_decisions(rules)
    with pytest.raises(StopIteration):
        script.send(action)
    counts = [
        (e.district, {c.party: c.score for c in e.candidates}, e.winner) for e in elections(game)
    ]
    assert counts == reference.counts
    assert len(counts) <= most_elections(rules)
    assert (list(game.points), game.truncated) == (reference.points(), bool(reference.deck))
    best = [points == max(game.points) for points in game.points]
    assert game.wins == tuple(each / sum(best) for each in best)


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
