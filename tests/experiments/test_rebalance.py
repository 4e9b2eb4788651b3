"""`caid rebalance`, on planted faults and with tiny budgets."""

import pickle
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from helpers import EXAMPLES
from made_up import judged
from pages import page_text
from planners import planner_for
from small_studies import no_charts  # noqa: F401

import experiments
from agents.selfplay.lineup import Lineup
from experiments.plan.details import NearMiss
from experiments.rebalancing import api, report, steps
from experiments.rebalancing.cures import (
    Offer,
    Outcome,
    Standing,
    gains_of,
    needs_cure,
    problems,
    recommended,
)
from experiments.rebalancing.edit_search import EditSearch
from experiments.rebalancing.edits import KEYS, Edit, applied, kept_keys, single_edits
from experiments.rebalancing.judging import Judging, seated
from experiments.rebalancing.layouts import layout_edits
from experiments.rebalancing.space import Space
from experiments.storage.store import Store
from experiments.verdict import cures
from experiments.verdict.changes import changes
from experiments.verdict.checks import Check
from experiments.verdict.grid import Row, Version
from experiments.verdict.measures import Measure
from experiments.verdict.thresholds import FIGURES
from experiments.words.rules import new_rules
from experiments.words.say import Words
from sim import InputError, Rules, load_rules

BOTH = Rules(opinion=True, super_joker=True)
LENIENT = {"party_gap": 1, "effect_use": 0, "effect_gap": 1, "shared_wins": 1, "skill_edge": 0}
LENIENT |= {"lead_edge": 0, "lead_held": 1}


def all_but(*keys):
    return [key for key in KEYS if key not in keys]


# Seat 1 has the only Super Joker, in a short game. Sharing the card out is the cure.
PLANTED = {
    "settings": {"super_joker_seats": [1], "super_joker_effects": ["move", "recruit"]}
    | {"players": 2, "districts_per_round": 6, "card_laps": 1},
    "keep": all_but("super_joker_seats", "tie_break"),
    "thresholds": LENIENT | {"seat_gap": "35%", "turn_gap": 1},
    "agents": "greedy",
    "second_agents": "builder",
    "games": 40,
    "train_games": 1,
    "max_changes": 2,
    "workers": 1,
    "progress": False,
}


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return experiments.rebalance(**PLANTED, out=tmp_path_factory.mktemp("planted") / "out")


@pytest.mark.slow
def test_it_cures_a_planted_fault_with_the_one_change_that_does_it(planted):
    start = BOTH.replace(**PLANTED["settings"])
    assert planted.versions == {1: start.replace(super_joker_seats=None)}
    assert planted.recommended == 1
    assert load_rules(planted.path / "version-1/rules.toml") == planted.versions[1]
    text = page_text(planted.path)
    assert "Playtest version 1 first." in text and "It cures the gap between seats." in text
    assert not re.findall(r"\w+_\w+", page_text(planted.path, skipped=["code"], unfolded=False))
    assert set(pd.read_csv(planted.path / "versions.csv")["variant"]) == {"start", "version-1"}
    assert pickle.loads(pickle.dumps(planted))._repr_html_() == planted._repr_html_()


@pytest.mark.slow
def test_the_figures_are_of_fresh_deals_and_of_the_same_practised_networks(planted):
    gaps = planted.confirmation.query("figure == 'seat_gap'").set_index(["version", "lineup"])
    store, players = Store.open(planted.path), pd.read_parquet(planted.path / "evidence/players")
    fresh = [cell for cell in store.cells if cell.seed == store.manifest.fresh_seed]
    for number, rules in enumerate([store.design.outline.variants["start"], planted.versions[1]]):
        networks = [f"learned:weights=adapted{n}.weights" for n in ("", "-2")]
        assert list(gaps.loc[number].index) == ["adapted-panel", *networks, "builder"]
        (name,) = {c.name.variant for c in fresh if c.rules == rules and c.name.lineup in networks}
        own = players[players["lineup"].isin(networks) & (players["variant"] == name)]
        wins = own.groupby("seat")["win"].mean()
        assert gaps.loc[(number, "adapted-panel"), "value"] == pytest.approx(np.ptp(wins))
    assert len({path.read_bytes() for path in planted.path.glob("adapted*.weights")}) == 2
    assert ".weights" not in (planted.path / "report.html").read_text()
    searched_on = {cell.seed for cell in store.cells if cell.name.variant.isdigit()}
    assert len(searched_on) > 1 and store.manifest.fresh_seed not in searched_on


@pytest.mark.slow
def test_it_resumes_to_the_same_results_and_refuses_another_experiment(planted):
    shutil.copytree(planted.path, "out")
    for lost in ("evidence/games", "version-1"):  # as after a kill
        shutil.rmtree(Path("out", lost))
    again = experiments.rebalance(**PLANTED, out="out")
    assert again.versions == planted.versions == {1: load_rules("out/version-1/rules.toml")}
    pd.testing.assert_frame_equal(again.confirmation, planted.confirmation)
    before = {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}
    for change, name in [({"max_changes": 1}, "--max-changes"), ({"seed": 1}, "--seed")]:
        with pytest.raises(InputError, match=f"different experiment, which differs in {name}"):
            experiments.rebalance(**PLANTED | change, out="out")
    with pytest.raises(InputError, match="holds other files"):
        experiments.rebalance(**PLANTED, out="out/evidence")
    assert before == {path: path.stat().st_mtime_ns for path in Path("out").rglob("*")}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"keep": all_but("tie_break")}, "changes tried cures a problem"),
        ({"thresholds": LENIENT | {"seat_gap": 1, "turn_gap": 1}}, "no problem was found"),
    ],
)
def test_it_says_when_nothing_helps_and_when_nothing_is_wrong(change, sentence):
    found = experiments.rebalance(**PLANTED | {"train_games": 0} | change)
    assert (found.versions, found.recommended) == ({}, None)
    assert sentence in page_text(found.path) and not list(found.path.glob("version-*"))


@pytest.mark.parametrize(("gaps", "looks"), [([0.02], 1), ([0.2], 1), ([0.055, 0.07], 2)])
def test_only_a_figure_that_may_be_a_problem_gets_a_longer_look(gaps, looks):
    asked, seen = [], iter(gaps)

    def play(versions, tables, *_):
        asked.append(tables)
        return [judged(party_gap=next(seen))]

    request = SimpleNamespace(start=BOTH, searching=[("learned", 10)], aim=None, seed=0)
    found = steps._diagnose(request, SimpleNamespace(play=play))
    assert asked == [[("learned", 40)], [("learned", 160)]][:looks]
    assert problems(found) == ["party_gap"] * (gaps[-1] > 0.06)


@pytest.mark.slow
def test_the_cards_punch_is_the_use_value_of_all_of_it():
    dear = BOTH.replace(**{f"effect.{name}.cost": 9 for name in BOTH.super_joker_effects})
    versions = {"printed": BOTH, "capped": BOTH.replace(super_move_militants=2), "dear": dear}
    with planner_for(BOTH) as planner:
        judging = Judging(planner, {}, prices_card=True)
        played = judging.play(versions, [(Lineup.parse("greedy"), 2000)], 0)
    printed, capped, dear = (cures.card_use_value(each).value for each in played)
    best_alone = max(row.value for row in played[1].figures["effect_gap"].lead.rates.values())
    assert printed > capped > best_alone > cures.LEAST_WORTH > dear


@pytest.mark.slow
def test_a_layout_takes_plus_ones_from_the_party_that_has_four():
    space = Space(Rules(opinion=True, board=EXAMPLES / "four_plus_ones.csv"), ["Docks"], {})
    with planner_for(space.rules) as planner:
        edits = layout_edits(space, Judging(planner, {}), 16, 600)
    assert edits
    for edit in edits:
        vignettes = edit.value.vignettes
        assert list(vignettes.values()).count(("Elves", 1)) < 4
        assert vignettes["Banks"] == vignettes["Docks"] == ("Elves", 1)
    files = api._files(Words(), {1: space.rules.replace(board=edits[0].value)})
    Path("version-1").mkdir()
    for name, data in files.items():
        Path(name).write_bytes(data)
    assert load_rules("version-1/rules.toml").board == edits[0].value


# ---- The search and the judgement, on made-up figures ----


def searched(game, most_edits=3, strict_minutes=False):
    """The search and its offers, if `game` gives the figures of any rules."""

    def play(versions, *_):
        return list(map(game, versions))

    start = game(BOTH)
    search = EditSearch(start, problems(start), single_edits(BOTH, set(), {}), strict_minutes)
    raced = search.run(play, most_edits)
    return search, search.offers(search.finished(play, raced, most_edits))


def changes_of(trial):
    return {edit.key: edit.value for edit in trial.edits}


def offered(*arguments, **keywords):
    return list(map(changes_of, searched(*arguments, **keywords)[1]))


def offer(start, after, expected=("seat_gap",), number=1):
    about = new_rules(Words(), start.case.rules, after.case.rules)
    row = Row(Version("", "", after, start, about), changes(start, after, 1))
    return Offer(number, start, row, {*problems(start), *expected}, expected, True)


def advice(*offers):
    found = SimpleNamespace(start=offers[0].start, outcome=offers[0], offers=offers)
    return " ".join(report.advice(Words(), found))


def test_it_combines_cures_and_offers_different_ones_with_no_needless_change():
    def game(rules):
        seats = 0.01 if rules.turn_order == "snake" or rules.super_joker_uses else 0.2
        ties = 0.05 if rules.win_tie_break == "militants" else 0.3
        return judged(rules, seat_gap=seats, shared_wins=ties)

    offers = offered(game)
    assert [len(each) for each in offers] == [1, 2, 2]
    assert {frozenset(each) - {"win_tie_break"} for each in offers[1:]} == {
        frozenset({"turn_order"}),
        frozenset({"super_joker_uses"}),
    }
    assert all(len(each) == 1 for each in offered(game, most_edits=1))


def test_two_offers_that_cure_different_problems_are_tried_together(monkeypatch):
    def game(rules):
        seats = 0.01 if rules.turn_order == "snake" else 0.2
        ties = 0.05 if rules.win_tie_break == "latest" else 0.3
        return judged(rules, seat_gap=seats, shared_wins=ties)

    monkeypatch.setattr(EditSearch, "_promising", lambda _: [])  # as if short trials misled it
    both = {"turn_order": "snake", "win_tie_break": "latest"}
    assert both in offered(game) and both not in offered(game, most_edits=1)


def test_every_problem_that_one_change_cures_is_cured_by_some_offer():
    def game(rules):
        cards = (rules.super_joker_uses, rules.super_move_range, rules.super_move_militants)
        ties, parties = (0.05, 0.01) if any(cards) else (0.3, 0.1)
        seats = 0.01 if rules.turn_order == "snake" else 0.2
        return judged(rules, seat_gap=seats, shared_wins=ties, party_gap=parties)

    assert {"turn_order": "snake"} in offered(game, most_edits=1)


def test_a_rare_effect_that_has_a_use_neither_is_an_aim_nor_bars_a_cure():
    def game(rules):
        rare = Measure("learned", 0.02, 0.01, 0.03, 999)
        use = Check(FIGURES["effect_use"], 0.05, (), (rare,), "ballot", is_excused=True)
        return judged(rules, more=[use], seat_gap=0.01 if rules.turn_order == "snake" else 0.2)

    assert problems(game(BOTH)) == ["seat_gap"]
    assert offered(game) == [{"turn_order": "snake"}]


def test_a_change_that_only_eases_a_problem_is_left_out():
    def game(rules):
        seats = 0.01 if rules.turn_order == "snake" else 0.2
        return judged(rules, seat_gap=seats, shared_wins=0.3 if rules.super_joker_uses else 0.4)

    assert offered(game) == [{"turn_order": "snake"}]


def test_a_change_that_removes_most_of_a_problem_at_every_table_is_recommended():
    def game(rules):
        gaps = {2: (0.07, 0.1), 3: (0.01, 0.22)}.get(rules.super_move_militants, (0.2, 0.24))
        return judged(rules, turn_gap=gaps)

    assert {"super_move_militants": 2} in offered(game, most_edits=1)
    versions = [BOTH.replace(super_move_militants=most) for most in (3, 2)]
    offers = [offer(game(BOTH), game(v), ["turn_gap"], n) for n, v in enumerate(versions, 1)]
    assert [each.outcomes["turn_gap"] for each in offers] == [Outcome.FAILED, Outcome.MOSTLY]
    assert "version 2 first" in advice(*offers) and "(from 20 to 7 pts)" in advice(*offers)


def test_a_change_that_hides_the_advantage_from_one_gap_is_not_offered():
    def game(rules):
        is_hidden = rules.turn_order == "snake"
        return judged(rules, seat_gap=0.01 if is_hidden else 0.18, turn_gap=0.2)

    search, offers = searched(game)
    assert offers == [] and search.nearest("seat_gap") is None
    hidden = offer(game(BOTH), game(BOTH.replace(turn_order="snake")))
    assert (hidden.outcomes["seat_gap"], hidden.standing) == (Outcome.HOLLOW, Standing.FAILED)


@pytest.mark.parametrize(("capped", "is_offered"), [(0.02, True), ((0.02, 0.1), False)])
def test_a_tie_break_is_offered_only_where_the_turn_order_is_fair(capped, is_offered):
    def game(rules):
        is_latest = rules.win_tie_break == "latest"
        gap = capped if rules.super_move_militants == 2 else 0.35 if is_latest else 0.2
        return judged(rules, turn_gap=gap, shared_wins=0 if is_latest else 0.3)

    offers, both = offered(game), {"super_move_militants": 2, "win_tie_break": "latest"}
    assert [each for each in offers if "win_tie_break" in each] == [both] * is_offered


def test_a_cure_that_does_as_much_harm_as_good_is_not_recommended():
    start, rules = judged(party_gap=0.07, shared_wins=0.3), BOTH.replace(super_joker_uses=2)
    version = offer(start, judged(rules, shared_wins=0.6), ["party_gap"])
    assert (version.outcomes["party_gap"], version.standing) == (Outcome.CURED, Standing.HARMFUL)


def test_an_edit_is_dropped_with_the_cure_that_it_was_there_for():
    def game(rules):
        seats = 0.01 if rules.turn_order == "snake" else 0.2
        return judged(
            rules, seat_gap=seats, shared_wins=0.05 if rules.super_joker_uses == 2 else 0.4
        )

    search, (*_, both) = searched(game)
    assert search.least(both, gains_of(["seat_gap", "shared_wins"], [])) is both
    assert changes_of(search.least(both, gains_of(["seat_gap"], []))) == {"turn_order": "snake"}


def test_a_change_to_the_card_is_preferred_to_one_to_the_base_game():
    def game(rules):
        is_cured = rules.turn_order == "snake" or rules.super_joker_uses == 2
        return judged(rules, seat_gap=0.01 if is_cured else 0.2)

    assert offered(game) == [{"super_joker_uses": 2}, {"turn_order": "snake"}]
    start, versions = (
        game(BOTH),
        [BOTH.replace(turn_order="snake"), BOTH.replace(super_joker_uses=2)],
    )
    offers = [offer(start, game(rules), number=n) for n, rules in enumerate(versions, 1)]
    assert recommended(offers).number == 2


def test_it_finds_two_changes_that_only_cure_together():
    def game(rules):
        halves = (rules.turn_order == "snake") + (rules.super_move_range == 1)
        return judged(rules, seat_gap=[0.2, 0.14, 0.03][halves])

    assert offered(game) == [{"turn_order": "snake", "super_move_range": 1}]


@pytest.mark.parametrize(
    "harm",
    [{"plays": 5.0}, {"worth": 0.02}, {"party_gap": 0.1}, {"added_minutes": 15.005}],
    ids=lambda harm: next(iter(harm)),
)
def test_a_cure_that_guts_the_card_or_does_other_harm_is_not_offered(harm):
    def game(rules, harm):
        return judged(rules, **harm) if rules.super_joker_uses == 2 else judged(rules, seat_gap=0.2)

    assert offered(lambda rules: game(rules, {}), strict_minutes=True) == [{"super_joker_uses": 2}]
    assert offered(lambda rules: game(rules, harm), strict_minutes=True) == []


@pytest.mark.parametrize(
    ("after", "outcome", "standing"),
    [
        ({}, Outcome.CURED, Standing.CONFIRMED),
        ({"seat_gap": 0.12}, Outcome.MOSTLY, Standing.CONFIRMED),
        ({"seat_gap": 0.13}, Outcome.FAILED, Standing.FAILED),
        ({"seat_gap": (0.01, 0.2)}, Outcome.FAILED, Standing.FAILED),
        ({"seat_gap": 0.045}, Outcome.MOSTLY, Standing.CONFIRMED),
        ({"seat_gap": 0.1, "margin": 0.1}, Outcome.UNSETTLED, Standing.UNSETTLED),
        ({"shared_wins": (0.05, 0.3)}, Outcome.CURED, Standing.HARMFUL),
        ({"plays": 2.0}, Outcome.CURED, Standing.GUTTED),
        ({"added_minutes": 16}, Outcome.CURED, Standing.TOO_LONG),
    ],
)
def test_only_a_cure_that_every_table_bears_out_is_recommended(after, outcome, standing):
    version = offer(judged(seat_gap=0.2), judged(BOTH.replace(turn_order="snake"), **after))
    assert (version.outcomes["seat_gap"], version.standing) == (outcome, standing)
    assert (recommended([version]) is version) == (standing == Standing.CONFIRMED)
    assert ("none is recommended" in advice(version)) == (standing != Standing.CONFIRMED)


@pytest.mark.parametrize(("ties", "is_said"), [(0.3, True), (0.25, False)])
def test_it_does_not_deny_a_gain_that_fresh_games_show(ties, is_said):
    start = judged(seat_gap=0.2, shared_wins=0.3)
    version = offer(start, judged(BOTH.replace(turn_order="snake"), shared_wins=ties))
    outcome = SimpleNamespace(aims=version.aims, nearest={"shared_wins": None})
    found = SimpleNamespace(start=start, offers=[version], outcome=outcome)
    sections = report.uncured(Words(), found)
    assert ("No change that was tried really helps with" in str(sections)) == is_said


def test_a_cure_that_was_set_aside_is_named_as_such():
    def game(rules):
        is_cured = rules.super_joker_uses == 2
        return judged(rules, worth=0.02) if is_cured else judged(rules, seat_gap=0.2)

    search, offers = searched(game, most_edits=1)
    near = search.nearest("seat_gap")
    assert changes_of(near) == {"super_joker_uses": 2}
    nearest = {"seat_gap": NearMiss("near", 0.01, near.barred)}
    found = Mock(start=game(BOTH), offers=offers, outcome=Mock(aims=["seat_gap"], nearest=nearest))
    found.start.case.thresholds, found.folder.design.outline.variants = {}, {"near": near.rules}
    assert "It was set aside" in str(report.uncured(Words(), found))


def test_the_advice_names_what_its_version_makes_worse():
    start = judged(seat_gap=0.2, shared_wins=0.3)
    text = advice(offer(start, judged(BOTH.replace(turn_order="snake"), shared_wins=0.4)))
    assert "The price: more shared wins (from 30% to 40%)." in text
    assert "runs backwards" in text and "a rule that we guessed" in text


@pytest.mark.parametrize(
    ("change", "ties", "expected"),
    [
        ({"win_tie_break": "militants"}, 0.25, ["seat_gap", "shared_wins"]),
        ({"super_move_militants": 2}, 0.38, ["seat_gap"]),
        ({"super_move_militants": 2}, 0.3, ["seat_gap"]),
    ],
)
def test_a_further_change_that_cures_nothing_does_not_win_the_advice(change, ties, expected):
    start, snake = judged(seat_gap=0.2, shared_wins=0.3), BOTH.replace(turn_order="snake")
    more = offer(start, judged(snake.replace(**change), shared_wins=ties), expected)
    alone = offer(start, judged(snake, shared_wins=0.3), number=2)
    assert "Playtest version 2 first" in advice(more, alone)


@pytest.mark.parametrize(
    ("before", "standing"), [(0.045, Standing.FAILED), ((0.045, 0.2), Standing.CONFIRMED)]
)
def test_a_cure_is_claimed_only_if_the_confirmation_sees_the_problem(before, standing):
    assert offer(judged(seat_gap=before), judged()).standing == standing


# ---- The changes, and the request ----


@pytest.mark.parametrize("has_a_use", [True, False])
def test_a_rare_effect_needs_a_cure_only_if_it_is_shown_to_be_useless(has_a_use):
    rare = Measure("t", 0.02, 0.01, 0.03, 999)
    check = Check(FIGURES["effect_use"], 0.05, (), (rare,), is_excused=has_a_use)
    assert needs_cure(check, True) != has_a_use


def test_no_edit_is_kept_idle_or_the_end_of_an_option():
    edits = single_edits(BOTH, kept_keys(["turn_order"], []), {"ally_points": (0, 2)})
    assert "turn_order" not in {edit.key for edit in edits}
    assert [e.value for e in single_edits(BOTH, set(), {}) if e.key == "turn_order"] == ["snake"]
    assert [edit.value for edit in edits if edit.key == "ally_points"] == [0, 2]
    for rules in (applied(BOTH, [edit]) for edit in edits):
        assert rules != BOTH and rules.opinion and len(rules.holders) == 4
        assert len(rules.super_joker_effects) >= 3
    base_game = {"turn_order", "tie_break", "win_tie_break"}
    assert {e.key for e in single_edits(BOTH, kept_keys(["super_joker"], []), {})} == base_game
    assert {e.key for e in single_edits(Rules(super_joker_uses=2), set(), {})} == base_game
    no_ballot = Edit("super_joker_effects", ("move", "recruit", "assassination"), "ballot")
    assert no_ballot.drops("ballot") and not no_ballot.drops("move")
    assert applied(BOTH, [no_ballot, Edit("super_ballot_value", 4, "up")]) is None


def test_a_version_is_worded_by_its_changes_alone():
    board = BOTH.board.with_vignettes(BOTH.board.vignettes | {"Docks": ("Orcs", 1)})
    version = BOTH.replace(turn_order="lot", super_move_militants=2, board=board)
    text = new_rules(Words(), BOTH, version)
    assert "Docks gets the vignette Orcs +1." in text and text.count(".") == 3
    assert "by lot" in text and "at most 2 militants" in text


def test_designs_share_the_games_of_an_effect_whose_dials_they_share():
    versions = {"a": BOTH, "b": BOTH.replace(super_ballot_value=5)}
    with planner_for(BOTH) as planner:
        tables = seated([(Lineup.parse("greedy"), 100)])
        outline = Judging(planner, {}).design(versions, tables, 0).outline
    assert [name for name in outline.groups if name.startswith("b")] == ["b only ballot"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"keep": ["turn_ordre"]}, "Did you mean 'turn_order'"),
        ({"keep": list(KEYS)}, "nothing may change"),
        ({"keep": "super_joker", "free": {"super_move_range": (1, 3)}}, "both cover"),
        ({"pin": ["Dock"]}, "Did you mean 'Docks'"),
        ({"max_added_minutes": float("nan")}, "--max-added-minutes must be"),
        ({"max_added_minutes": 8, "thresholds": {"added_minutes": 9}}, "differ"),
        ({"thresholds": {"seat_gap": 8}}, "0.08"),
        ({"path": "nowhere"}, "not a results folder"),
        ({"timed": [55]}, "name its folder"),
        ({"max_changes": 0}, "--max-changes"),
        ({"second_agents": "learned"}, "other than learned"),
        ({"second_agents": "novice"}, "errs on purpose"),
        ({"agents": "greedy,builder,greedy,greedy"}, "name one agent"),
    ],
)
def test_bad_requests_write_nothing(arguments, message):
    with pytest.raises(InputError, match=message):
        experiments.rebalance(**arguments)
    assert not list(Path().iterdir())


def test_a_full_cure_at_a_heavy_price_gives_way_to_a_simpler_version_that_does_more_good():
    start = judged(turn_gap=0.2, shared_wins=0.3)
    capped = BOTH.replace(super_move_militants=2)
    simple = offer(start, judged(capped, turn_gap=0.07, shared_wins=0.3), ["turn_gap"])
    for ties, best in ((0.4, 1), (0.3, 2)):
        after = judged(capped.replace(super_joker_uses=2), turn_gap=0.02, shared_wins=ties)
        assert recommended([simple, offer(start, after, ["turn_gap"], 2)]).number == best
