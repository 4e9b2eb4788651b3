"""The sensitivity study's scenarios, and its ranking of the guesses."""

import pytest
from small_studies import few_scenarios, shipped  # noqa: F401

from agents.selfplay.lineup import Lineup
from experiments.plan import other_games
from experiments.plan.layouts import uneven_points
from experiments.plan.plan import make_plan
from experiments.studies import SHIPPED, sensitivity
from sim import Rules


def test_every_reading_is_played_alone_and_mixed_and_no_dial_is():
    found = other_games.scenarios(Rules())
    dials = {key for key, about in Rules.about().items() if about.given}
    readings = {key for key, about in Rules.about().items() if about.plausible}
    for key in {*readings, "points"} - {"hand_size"}:  # which is idle without a pile
        alone = [changes for changes, _ in found.values() if list(changes) == [key]]
        mixed = [name for name, (changes, _) in found.items() if key in changes and "mix" in name]
        assert alone and mixed, key
    assert not dials & {key for changes, _ in found.values() for key in changes}
    assert found["hinted"][1] == Rules(
        militants_per_move=99,
        joker_return="election",
        goals="open",
        ally_points=0,
        announce="after_movement",
    )
    points = [district.points for district in found["points=uneven"][1].board.districts]
    assert sorted(points) == [1] * 4 + [2] * 4 + [3] * 4


def test_a_reading_that_could_have_no_effect_is_not_played():
    found = other_games.scenarios(Rules(movement_laps=0))
    assert "goals=open" in found and "announce=after_movement" not in found


@pytest.mark.parametrize("study", SHIPPED, ids=lambda study: study.name)
def test_no_study_drops_the_districts_points(study, monkeypatch):
    few_scenarios(monkeypatch)
    monkeypatch.setattr(other_games, "plausible_values", lambda _: {"board": ["grid of 9"]})
    outline = study.propose(Rules(board=uneven_points(Rules().board))).outline
    for rules in outline.variants.values():
        assert {district.points for district in rules.board.districts} == {1, 2, 3}


@pytest.mark.slow
def test_guesses_are_ranked_by_how_far_they_clearly_move_the_findings(shipped):
    ranked = sensitivity.ranking(shipped("sensitivity")._reading)
    assert next(iter(ranked)) == "districts_per_round"
    assert all(row.changes for row in ranked.values())


def test_a_users_own_lineup_plays_in_the_studys_proportions():
    proposal = sensitivity.propose(Rules())
    usual, own = make_plan(proposal), make_plan(proposal, [Lineup.parse("builder")])
    for variant in proposal.outline.variants:
        assert own.design.games[variant, "builder"] == usual.design.games[variant, "greedy"]
