"""A setting that can have no effect, or contradicts another, is named."""

import warnings

import numpy as np
import pytest
from helpers import BOTH, invoke
from hypothesis import given, settings
from planners import planner_for
from small_studies import no_charts  # noqa: F401
from strategies import any_rules

import experiments
from agents.selfplay.lineup import Lineup
from experiments.rebalancing.judging import Judging
from experiments.studies import SHIPPED
from sim import Batch, InputWarning, Rules
from sim.advice import contradictions, idle_settings
from sim.errors import noted_warnings
from sim.packing import without_idle_settings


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
        ({"recruiting": "none", "win_tie_break": "latest", "super_joker": False}, []),
        ({"supply": 6, "win_tie_break": "militants", "assassination_militants": 1}, []),
        ({"hand_size": 3}, ["hand_size"]),
        ({"card_deck": [[1, 9]], "hand": [], "cards_return": "round"}, ["hand", "cards_return"]),
        ({"card_deck": [[1, 9]], "hand": [], "card_faces": "up"}, ["hand"]),
        ({"voting": "until_pass", "card_laps": 0, "joker_value": 3}, ["card_laps"]),
        ({"last_militant": "stays", "announce": "after_movement"}, []),
        ({"effect.assassination.uses": 1}, ["effect.assassination.uses"]),
        ({"effect.assassination.uses": 1, "effect.assassination.rest": 0}, []),
        ({"effect.move.rest": 2, "super_joker_uses": 1}, ["effect.move.rest"]),
        ({"effect.move.cost": 2, "super_joker_effects": ["ballot"]}, ["effect.move.cost"]),
    ],
)
def test_idle_settings(changes, idle):
    assert list(idle_settings(BOTH.replace(**changes))) == idle


@pytest.mark.slow
@settings(max_examples=120)
@given(any_rules())
def test_what_is_called_idle_changes_no_game(rules):
    def games(rules):
        """In a Batch, since a table of agents is never told the idle settings."""
        batch, rng, steps = Batch(rules, games=4), np.random.default_rng(0), []
        while not batch.is_over.all():
            steps.append(legal := batch.legal_actions())
            batch.step(legal[range(4), (rng.random(4) * (legal >= 0).sum(axis=1)).astype(int)])
        return [each.tolist() for each in steps], batch.wins.tolist()

    played = games(rules)
    assert games(without_idle_settings(rules)) == played
    for key in idle_settings(rules):
        assert games(rules.replace(**{key: getattr(Rules(), key)})) == played, key


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"winning_score": "positive", "card_laps": 0}, "nobody is elected"),
        ({"winning_score": "positive", "hand": [-1], "joker_value": 0}, "nobody is elected"),
        ({"main_points": 0, "ally_points": 0}, "nobody scores"),
        ({"starting_militants": 0}, "none can enter"),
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
        InputWarning, match="super_joker_uses = 1 can have no effect: the Super Joker is"
    ):
        experiments.run(**limited)
    with warnings.catch_warnings(action="error", category=InputWarning):
        experiments.study(**limited)
    assert "Warning: majority = 20 can have no" in invoke("rules", "--set", "majority=20").stderr


TWELVE = {"effect.move.uses": 12}
TOO_MANY = "effect.move.uses = 12 can have no effect: the card or the game does not last that long."


def told(*name, **flags):
    with warnings.catch_warnings(action="ignore"), noted_warnings() as found:
        experiments.dry_run(*name, agents="random", games=2, **flags)
    return found


@pytest.mark.parametrize("name", [study.name for study in SHIPPED])
def test_a_shipped_study_warns_only_of_the_variant_that_it_judges(name):
    card = {"super_joker": True} if name == "vignettes" else {}
    assert told(name, settings=card | TWELVE) == [TOO_MANY]
    # Without the card, or with only some of its effects, no militant could enter the city.
    assert not told(name, settings=card | {"starting_militants": 0, "effect.move.uses": 2})


def test_every_variant_that_the_user_wrote_counts_and_the_fullest_gives_the_reason():
    variants = {"card": {"super_joker": True}, "dull": {"main_points": 0, "ally_points": 0}}
    idle, contradiction = told(variants=variants, settings=TWELVE)
    assert idle == TOO_MANY and "nobody scores" in contradiction


def test_a_trial_warns_of_nothing():
    rules, tables = BOTH.replace(**TWELVE), [(Lineup.parse("greedy"), 40)]
    with noted_warnings() as found, planner_for(BOTH) as planner:
        Judging(planner, {}, ()).play({"trial": rules}, tables, 1)
    assert not found


@pytest.mark.slow
def test_a_report_warns_of_the_variant_that_is_judged():
    def idle(results):
        return [each for each in results.warnings if "can have no effect" in each]

    changes = TWELVE | {"effect.ballot.cost": 1}
    with pytest.warns(InputWarning, match="does not last that long"):
        results = experiments.study(games=2, agents="random", settings=changes, progress=False)
    assert idle(results) == idle(experiments.load(results.path)) == [TOO_MANY]
    assert set(idle(experiments.load(results.path, judge="base"))) == {
        TOO_MANY,
        "effect.ballot.cost = 1 can have no effect: the Super Joker is not in play.",
    }
