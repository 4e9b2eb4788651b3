"""A shared pile and an effect's dials, from files to reports and replays."""

import json
from pathlib import Path

import pytest
from helpers import BOTH, invoke
from pages import page_text

import experiments
from experiments.plan.other_games import scenarios
from experiments.rebalancing.edits import kept_keys, single_edits
from experiments.rebalancing.space import parse_ranges
from sim import InputError, Rules, load_rules
from sim.files.rules_file import parse_settings, rules_toml

PILE = [[-1, 14], [1, 22], [2, 12]]
CHANGED = BOTH.replace(
    card_deck=PILE,
    voting="until_pass",
    majority_bonus=3,
    effect={"move": {"cost": 1}, "ballot": {"cost": 2, "uses": 2}},
)


def from_file(text):
    Path("rules.toml").write_text(text)
    return load_rules("rules.toml")


def test_every_spelling_of_a_dial_is_one_rule():
    wanted = Rules(effect={"move": {"cost": 1}})
    assert wanted.effect["move"].cost == 1 and wanted.effect["assassination"].rest == 99
    assert load_rules(**parse_settings(["effect.move.cost=1"])) == wanted
    assert Rules(effect=wanted.effect) == wanted
    for text in ("[effect.move]\ncost = 1", "effect.move.cost = 1", "[effect]\nmove = {cost = 1}"):
        assert from_file(text) == wanted
    assert load_rules("rules.toml", effect={"move": {"uses": 2}}).effect["move"] == (2, 1, 0)
    assert from_file(rules_toml(CHANGED)) == CHANGED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[effect.move]\ncost = 10", "effect.move.cost must be a whole number from 0 to 9"),
        ("[effect.mvoe]\ncost = 1", "Did you mean 'effect.move.cost'"),
        ("[effect.move]\ncost = 1\nplayers = 3", r"Move players above \[effect.move\]"),
        ("card_deck = [1, 1, 2]", "card_deck must be a list of pairs"),
        ("card_deck = [[14, -1]]", "card_deck must be a list of pairs"),
        ("card_deck = [[1, 150], [2, 51]]", "1 to 200 cards in all, not 201"),
        ("card_deck = [[1, 0]]", "1 to 200 cards in all, not 0"),
    ],
)
def test_a_wrong_one_is_named(text, message):
    with pytest.raises(InputError, match=message):
        from_file(text)


def test_the_order_of_a_pile_is_no_rule():
    assert Rules(card_deck=[[2, 12], [1, 20], [-1, 14], [1, 2], [5, 0]]) == Rules(card_deck=PILE)


def test_a_study_file_varies_them():
    Path("study.toml").write_text(
        f"""
        [rules]
        super_joker = true
        effect.ballot.uses = 2
        [variants.dear.effect.move]
        cost = 2
        [sweep]
        effect.recruit.rest = [1]
        card_deck = [{PILE}]
        """
    )
    variants = experiments.study("study.toml", games=4, agents="greedy", progress=False).rules
    assert variants["dear"].effect["move"].cost == 2 and variants["dear"].effect["ballot"].uses == 2
    assert variants["effect.recruit.rest=1"].effect["recruit"].rest == 1
    assert len(variants[f"card_deck={PILE}"].cards) == 48


def test_standings_replays_and_the_report_follow_them():
    results = experiments.run(games=30, agents="random", rules=CHANGED, out="out", progress=False)
    last = results.round_standings().drop_duplicates(["game", "seat"], keep="last")
    assert last.points.tolist() == results.players.points.tolist() and last.points.min() < 0
    assert experiments.load("out").rules == results.rules
    lines = invoke("replay", "out", "--game", 1, "--json").stdout.splitlines()
    events = [json.loads(line) for line in lines]
    assert [(e["event"], e["seat"], len(e["cards"])) for e in events[2:6]] == [
        ("draw", seat, 6) for seat in (1, 2, 3, 4)
    ]
    counts = [event for event in events if event["event"] == "election"]
    assert all((each["decided_by"] is None) == (each["winner"] is None) for each in counts)
    assert events[-1]["points"] == results.players.query("game == 1").points.tolist()
    experiments.report("out")
    text = page_text("out")
    assert "Playing the Super Move costs 1 point each time." in text and "22 worth +1" in text
    assert "Each player's hand is" not in text and "turns in an election" not in text


def test_a_person_plays_with_a_pile_and_sees_no_other_draw():
    words = ["--set", f"card_deck={PILE}", "--set", "voting=until_pass", "--agents", "greedy"]
    said = invoke("play", "--seed", 1, *words, input="1\n" * 200).stdout
    assert "Seat 2 draws 6 cards" in said and "Seat 2 draws +" not in said
    assert "In the pile: 24." in said and "Points:" in said


def test_sensitivity_and_rebalance_try_them():
    assumed = {key for changes, _ in scenarios(Rules()).values() for key in changes}
    assert {"card_deck", "voting", "last_militant", "majority_bonus"} <= assumed
    tried = {(edit.key, edit.value) for edit in single_edits(BOTH, set(), {})}
    assert {("effect.move.cost", 1), ("effect.move.rest", 1), ("win_tie_break", "latest")} <= tried
    assert "effect.move.cost" in kept_keys(["super_joker"], [])
    assert parse_ranges(["effect.move.cost=0..2"]) == {"effect.move.cost": (0, 2)}
