import pickle
from collections import Counter

import numpy as np
import pytest
from experiments.reporting.catalogue import Words
from experiments.stats.gaps import chance_gaps
from experiments.tuning.confirmation import tables
from experiments.tuning.space import Space
from helpers import EXAMPLES

import experiments
from agents.selfplay.lineup import Lineup
from sim import Board, District, InputError, Rules, load_board, load_rules

UNFAIR = EXAMPLES / "four_plus_ones.csv"


@pytest.mark.slow
def test_it_repairs_a_layout_that_gives_one_party_four_plus_ones():
    tuned = experiments.tune(
        settings={"board": UNFAIR},
        trials=20,
        games=1500,
        second_agent="novice",
        pin=["docks"],
        out="out",
        progress=False,
    )
    before, after = load_board(UNFAIR).vignettes, tuned.rules.board.vignettes
    assert Counter(v for _, v in after.values()) == Counter(v for _, v in before.values())
    assert after["Banks"] == after["Docks"] == ("Elves", 1)
    assert load_rules("out/rules.toml") == tuned.rules
    assert load_board("out/board.xlsx") == tuned.rules.board
    assert "Vignettes kept: Docks (Elves +1) and Banks (Elves +1)." in tuned._repr_html_()
    gaps = tuned.confirmation.set_index(["lineup", "design"])["gap"]
    assert all(gaps[lineup, "tuned"] < gaps[lineup, "start"] / 2 for lineup in ("greedy", "novice"))
    assert list(tuned.confirmation["lineup"].unique()) == ["learned", "greedy", "novice"]
    fresh = experiments.load("out/confirmation").players.query(
        "lineup == 'greedy' and variant == 'tuned'"
    )
    assert gaps["greedy", "tuned"] == pytest.approx(
        np.ptp(fresh.groupby("main_party")["win"].mean())
    )


@pytest.mark.slow
def test_it_varies_a_freed_setting_to_meet_the_limit():
    tuned = experiments.tune(
        settings={"super_joker": True},
        free={"districts_per_round": (2, 8)},
        max_added_minutes=7,
        trials=10,
        games=300,
        second_agent="novice",
        progress=False,
    )
    added = tuned.confirmation.query("lineup == 'greedy'").set_index("design")["added_minutes"]
    assert added["tuned"] <= 7 < added["start"]
    elections = tuned.rules.districts_per_round
    warning = f"never practised rules like these (districts_per_round = {elections}"
    assert elections > 4 and warning in (tuned.path / "report.html").read_text(encoding="utf-8")
    assert warning in tuned._repr_html_()
    again = pickle.loads(pickle.dumps(tuned))
    assert again.rules == tuned.rules and again._repr_html_() == tuned._repr_html_()


@pytest.mark.parametrize(
    ("searcher", "second", "expected"),
    [
        ("greedy", "novice", {"learned": 300, "greedy": 4800, "novice": 4800}),
        ("greedy", "ismcts", {"learned": 300, "greedy": 4800, "ismcts": 200}),
        ("greedy", "learned:temperature=0", {"learned:temperature=0": 300, "greedy": 4800}),
        ("learned", "greedy", {"learned": 4800, "greedy": 4800}),
    ],
)
def test_one_learned_table_leads_the_confirmation(searcher, second, expected):
    found = tables(Lineup.parse(searcher), Lineup.parse(second), 600)
    assert [(lineup.label, games) for lineup, games in found] == list(expected.items())


@pytest.mark.parametrize("name", ["BANQUES", "Les Banques", "The Banks"])
def test_the_banks_stays_pinned_under_its_other_names(name):
    board = Board([District(name, (), "Elves", 1), District("Port", (), "Orcs", 1)])
    space = Space(Rules(board=board), [], {})
    assert space.pinned == {name: ("Elves", 1)}
    assert space.kept(Words()) == f"Vignettes kept: {name} (Elves +1)."


def test_it_says_when_a_board_has_no_banks():
    board = Board([District("Bourse", (), "Elves", 1), District("Port", (), "Orcs", 1)])
    assert "No district is named as the Banks" in Space(Rules(board=board), [], {}).kept(Words())


def test_the_gap_by_chance_matches_a_fair_lottery():
    rates = np.random.default_rng(1).multinomial(1000, [0.25] * 4, 5000) / 1000
    assert chance_gaps(rates.std(axis=0)).mean() == pytest.approx(
        np.ptp(rates, axis=1).mean(), rel=0.03
    )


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
