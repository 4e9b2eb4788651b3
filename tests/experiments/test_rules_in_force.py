"""What reports say of the rules that their games were played by."""

import re
from pathlib import Path

import pytest
from cases.report import allowed
from experiments.reporting.catalogue import Words
from experiments.stats.in_force import KEYS, in_force
from small_studies import charts_drawn_but_not_saved  # noqa: F401
from test_report import page_text

import experiments
from experiments.plan.layouts import uneven_points
from experiments.reporting import settings
from experiments.studies.scenarios import plausible_values
from sim import Rules

CODE = re.compile(r"[_={}\[\]]")


@pytest.mark.parametrize("key", KEYS)
def test_every_setting_and_value_has_plain_words_of_its_own(key):
    say, usual = Words(), Rules()
    values = allowed(key) if key in Rules.model_fields else ()
    sentences = [settings.rule(say, usual.model_copy(update={key: v}), key) for v in values]
    tried = plausible_values(usual).get(key, ())
    answers = [settings.answer(say, key, value) for value in tried]
    assert len(set(sentences + answers)) == len(values) + len(tried)
    texts = [*sentences, *answers, settings.rule(say, usual, key)]
    assert not CODE.search(" ".join(texts + [settings.question(say, key) for _ in tried]))


def test_where_each_rule_comes_from_and_which_are_idle():
    first = Rules(goals="open", super_move_militants=3, super_ballot_value=4)
    second = first.replace(super_joker=True, super_joker_effects=["move"])
    found = in_force({"a": first, "b": second.replace(board=uneven_points(first.board))})
    sources = {key: [each.source for each in found if each.key == key] for key in KEYS}
    assert sources["goals"] == ["replaced"] and sources["super_move_militants"] == ["changed"]
    assert sources["super_joker"] == ["given", "given"] and sources["board"] == ["assumed"]
    assert sources["points"] == ["assumed", "replaced"]
    assert [each.key for each in found if each.idle] == ["super_ballot_value"]


@pytest.mark.filterwarnings("ignore:super_joker_uses")
def test_a_report_never_contradicts_a_setting():
    Path("s.toml").write_text('[variants.up]\ncard_faces = "up"\n')
    changes = {"goals": "open", "turn_order": "lot", "super_joker_uses": 2}
    results = experiments.study("s.toml", games=40, settings=changes, record=0, progress=False)
    text = page_text(results.path)
    assert "secret" not in text and "next seat starts" not in text
    assert "main party and ally.Set in place of our assumption" in text
    assert re.search(r"played face up\.Set in place of our assumption\s*up", text)
    assert "(super_joker_uses = 2) can have no effect here: super_joker is off." in text
    assert "any seat's win rate is zero by symmetry" in text


def test_a_comparison_gives_the_rules_of_both_sides():
    for goals in ("open", "secret"):
        experiments.run(games=4, settings={"goals": goals}, record=0, out=goals, progress=False)
    experiments.compare("open", "secret", out="both")
    assert re.search(r"In A: Everyone knows .* In B: .* are secret\.", page_text("both"))


def test_only_what_is_alike_is_said_to_be():
    rules = Rules(turn_order="lot", players=2, board=uneven_points(Rules().board))
    results = experiments.study(games=2, agents="random", rules=rules, record=0, progress=False)
    assert not any("largely cancel" in each for each in results.findings["sentence"])
    notes = results.effects.query("metric == 'seat_win_rate'").groupby("variant")["note"].first()
    assert (notes["both"], notes["sole_holder_seat1"]) == ("zero by symmetry", "")
