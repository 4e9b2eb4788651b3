"""A setting that can have no effect, or contradicts another, is named."""

import warnings

import pytest
from helpers import BOTH, invoke
from hypothesis import given, settings
from strategies import any_rules

import experiments
from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from sim import InputWarning, Rules
from sim.advice import contradictions, idle_settings


@pytest.mark.parametrize(
    ("changes", "idle"),
    [
        ({}, []),
        ({"super_joker": False, "super_joker_uses": 2}, ["super_joker_uses"]),
        ({"super_joker_effects": ["ballot"], "super_move_parties": "one"}, ["super_move_parties"]),
        ({"super_joker_uses": 12}, ["super_joker_uses"]),
        ({"super_joker_uses": 11, "majority": 11}, []),
        ({"majority": 13}, ["majority"]),
        ({"movement_laps": 0, "announce": "after_movement"}, ["announce"]),
        ({"joker_value": 0, "joker_return": "election"}, ["joker_return"]),
        ({"hand": [], "card_faces": "up"}, ["card_faces"]),
        ({"turn_order": "snake", "movement_laps": 1, "card_laps": 1}, ["turn_order"]),
        ({"turn_order": "lot", "movement_laps": 1, "card_laps": 1}, []),
        ({"recruiting": "none", "win_tie_break": "militants"}, []),
        (
            {"recruiting": "none", "win_tie_break": "militants", "super_joker": False},
            ["win_tie_break"],
        ),
    ],
)
def test_idle_settings(changes, idle):
    assert list(idle_settings(BOTH.replace(**changes))) == idle


@pytest.mark.slow
@settings(max_examples=120)
@given(any_rules())
def test_what_is_called_idle_changes_no_game(rules):
    def games(rules):
        played = play(rules, Lineup.parse("random").seated(rules.players), 0, 1, 4, record=True)
        return played.actions.tolist(), played.outcomes["win"].tolist()

    for key in idle_settings(rules):
        # These two are idle only in the company of what made them so.
        if key not in ("super_joker_seats", "super_joker_effects") or not rules.super_joker:
            assert games(rules.replace(**{key: getattr(Rules(), key)})) == games(rules), key


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"winning_score": "positive", "card_laps": 0}, "elects nobody"),
        ({"winning_score": "positive", "hand": [-1], "joker_value": 0}, "elects nobody"),
        ({"main_points": 0, "ally_points": 0}, "nobody scores"),
        ({"starting_militants": 0}, "no militant can enter"),
    ],
)
def test_contradictions(changes, words):
    (message,) = contradictions(Rules(**changes))
    assert words in message
    assert not list(contradictions(BOTH.replace(**changes | {"main_points": 1})))


@pytest.mark.slow
def test_commands_name_them_unless_some_variant_gives_them_an_effect():
    limited = {
        "games": 2,
        "agents": "random",
        "settings": {"super_joker_uses": 1},
        "progress": False,
    }
    with pytest.warns(
        InputWarning, match="super_joker_uses = 1 can have no effect: super_joker is"
    ):
        experiments.run(**limited)
    with warnings.catch_warnings(action="error", category=InputWarning):
        experiments.study(**limited)
    assert "Warning: majority = 20 can have no" in invoke("rules", "--set", "majority=20").stderr
