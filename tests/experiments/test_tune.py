"""`caid tune`, the preset of `rebalance` that moves the vignettes."""

import pickle
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from documented import assert_documented
from helpers import EXAMPLES, snapshot
from pages import page_text
from planners import evidence_table
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from agents.selfplay.lineup import Lineup
from experiments.plan.panels import SHIPPED
from experiments.rebalancing.space import Space
from experiments.rebalancing.tuning import _confirming
from experiments.storage.rules_json import game_id
from sim import Board, District, InputError, Rules, load_board, load_rules

UNFAIR = EXAMPLES / "four_plus_ones.csv"


@pytest.mark.slow
def test_it_repairs_a_layout_that_gives_one_party_four_plus_ones_and_resumes():
    asked = {"settings": {"board": UNFAIR}, "trials": 20, "games": 1000, "pin": ["docks"]}
    asked |= {"second_agent": "builder", "out": "out", "progress": False}
    tuned = experiments.tune(**asked)
    before, after = load_board(UNFAIR).vignettes, tuned.rules.board.vignettes
    assert Counter(v for _, v in after.values()) == Counter(v for _, v in before.values())
    assert after["Banks"] == after["Docks"] == ("Elves", 1)
    assert load_rules("out/rules.toml") == tuned.rules
    assert load_board("out/board.xlsx") == tuned.rules.board
    assert_documented("Rebalanced", tuned.confirmation)
    assert "Left as they were: Docks and Banks." in tuned._repr_html_()
    gaps = tuned.confirmation.query("figure == 'party_gap'").set_index(["lineup", "version"])[
        "value"
    ]
    assert all(gaps[lineup, 1] < gaps[lineup, 0] / 2 for lineup in ("greedy", "builder"))
    assert list(gaps[:, 0].index) == ["panel", *SHIPPED, "greedy", "builder"]
    players = evidence_table("out", "players").query("lineup == 'greedy'")
    wins = players[players["variant"] == game_id(tuned.rules)].groupby("main_party")["win"].mean()
    assert gaps["greedy", 1] == pytest.approx(np.ptp(wins))

    for path in Path("out/evidence").glob("*/0003*.parquet"):  # as after a kill
        path.unlink()
    Path("out/rules.toml").unlink()
    kept = {path: path.stat().st_mtime_ns for path in Path("out").rglob("*.parquet")}
    again = experiments.tune(**asked)
    assert again.rules == load_rules("out/rules.toml") == tuned.rules
    assert again.confirmation.equals(tuned.confirmation)
    assert all(path.stat().st_mtime_ns == time for path, time in kept.items())
    files = snapshot("out")
    with pytest.raises(InputError, match="different experiment, which differs in --trials"):
        experiments.tune(**asked | {"trials": 21})
    assert snapshot("out") == files


@pytest.mark.slow
def test_it_varies_a_freed_setting_to_meet_the_limit():
    tuned = experiments.tune(
        settings={"super_joker": True},
        free={"districts_per_round": (2, 8)},
        max_added_minutes=7,
        trials=4,
        games=100,
        second_agent="builder",
        progress=False,
    )
    added = tuned.confirmation.query("lineup == 'greedy' and figure == 'added_minutes'")
    assert added["value"].iloc[1] <= 7 < added["value"].iloc[0]
    assert tuned.rules.districts_per_round > 4
    warning = "did not practise these rules"
    assert warning in page_text(tuned.path) and warning in tuned._repr_html_()
    assert warning in " ".join(tuned.warnings)
    again = pickle.loads(pickle.dumps(tuned))
    assert again.rules == tuned.rules and again._repr_html_() == tuned._repr_html_()


@pytest.mark.parametrize(
    ("searcher", "second", "expected"),
    [
        ("greedy", "builder", {"learned": 600, "greedy": 4800, "builder": 4800}),
        ("greedy", "ismcts", {"learned": 600, "greedy": 4800, "ismcts": 200}),
        ("greedy", "learned:temperature=0", {"learned:temperature=0": 600, "greedy": 4800}),
        ("learned", "greedy", {"learned": 600, "greedy": 4800}),
    ],
)
def test_one_learned_table_leads_the_confirmation(searcher, second, expected):
    found = _confirming(Lineup.parse(searcher), Lineup.parse(second), 600)
    assert [(lineup.label, games) for lineup, games in found] == list(expected.items())


@pytest.mark.parametrize("name", ["BANQUES", "Les Banques", "The Banks"])
def test_the_banks_stays_pinned_under_its_other_names(name):
    board = Board([District(name, (), "Elves", 1), District("Port", (), "Orcs", 1)])
    space = Space(Rules(board=board), [], {})
    assert space.pinned == {name: ("Elves", 1)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"aim": "party_gaps"}, "Did you mean 'party_gap'"),
        ({"pin": ["Dock"]}, "Did you mean 'Docks'"),
        ({"free": {"hand": (1, 2)}}, "unknown numeric setting"),
        ({"free": {"card_laps": (3, 1)}}, "from 3 to 9"),
        ({"free": {"super_ballot_value": (1, 5)}}, "super_joker=true"),
        ({"second_agent": "greedy"}, "must differ"),
    ],
)
def test_bad_requests(arguments, message):
    with pytest.raises(InputError, match=message):
        experiments.tune(**arguments)
