"""What reports say of the rules that their games were played by."""

import re
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from pages import page_text
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.plan.layouts import uneven_points
from experiments.plan.other_games import plausible_values
from experiments.words.in_force import Source, keys_of, source_of
from experiments.words.rules import QUESTIONS, new_rules, rule
from experiments.words.say import Words
from sim import Rules


def allowed(key):
    """Every value of a setting that is a number, a word or a flag."""
    kind, bounds = Rules.model_fields[key].annotation, Rules.about()[key].bounds
    if bounds:
        return range(bounds[0], bounds[1] + 1)
    return get_args(kind) if get_origin(kind) is Literal else (False, True) * (kind is bool)


@pytest.mark.parametrize("key", keys_of(Rules()))
def test_every_setting_and_value_has_plain_words_of_its_own(key):
    say, usual = Words(), Rules()
    values = allowed(key) if key in Rules.model_fields else ()
    sentences = [rule(say, usual.model_copy(update={key: v}), key) for v in values]
    assert len(set(sentences)) == len(values)
    assert not re.search(r"[_={}\[\]]", " ".join([*sentences, rule(say, usual, key)]))


def test_every_guess_that_is_varied_has_its_question():
    assert set(plausible_values(Rules())) <= set(QUESTIONS)


def test_where_each_rule_comes_from():
    board = uneven_points(Rules().board)
    rules = Rules(goals="open", super_move_militants=3, super_joker=True, board=board)
    expected = {
        "goals": Source.REPLACED,
        "super_move_militants": Source.CHANGED,
        "super_joker": Source.GIVEN,
        "board": Source.ASSUMED,
        "points": Source.REPLACED,
    }
    assert {key: source_of(rules, key) for key in expected} == expected


def test_a_version_is_told_by_what_differs():
    before = Rules(board=Rules().board.with_vignettes({"Docks": ("Orcs", 1)}))
    after = Rules(board=before.board.with_vignettes({"Banks": ("Elves", -1)}), goals="open")
    told = new_rules(Words(), before, after)
    assert re.search("Banks gets the vignette [^.]*Elves", told) and told.count(".") == 3
    assert "Docks loses its vignette." in told and "Everyone knows" in told


@pytest.mark.filterwarnings("ignore:super_joker_uses")
def test_a_report_never_contradicts_a_setting():
    Path("s.toml").write_text('[variants.up]\ncard_faces = "up"\n')
    changes = {"goals": "open", "turn_order": "lot", "super_joker_uses": 2}
    results = experiments.study(
        "s.toml", games=40, agents="greedy", settings=changes, record=0, workers=1, progress=False
    )
    text = page_text(results.path)
    assert "secret" not in text and "next seat starts" not in text
    assert "main party and ally. Yours, in place of our assumption" in text
    assert "played face up. Yours, in place of our assumption" in text
    assert re.search("super_joker_uses.* no effect.*the Super Joker is not in play", text)
    assert "Lots give every seat the same chance" in text


def test_a_comparison_gives_the_rules_of_both_sides():
    for goals in ("open", "secret"):
        experiments.run(games=4, settings={"goals": goals}, record=0, out=goals, progress=False)
    experiments.compare("open", "secret", out="both")
    assert re.search(
        r"secret Each .* are secret\..*rules of “open”.*Everyone knows", page_text("both")
    )


def test_only_what_is_alike_is_said_to_be():
    rules = Rules(turn_order="lot", players=2, board=uneven_points(Rules().board))
    results = experiments.study(games=2, agents="random", rules=rules, record=0, progress=False)
    notes = results.effects.query("metric == 'seat_win_rate'").groupby("variant")["note"].first()
    assert (notes["both"], notes["sole_holder_seat1"]) == ("zero by symmetry", "")
