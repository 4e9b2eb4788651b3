"""Wins by place in the last round's turn order, which seat numbers can hide."""

import shutil

import pandas as pd
import pytest
from helpers import BOTH, ROOT
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.plan.model import Cell
from experiments.stats import turn_order
from experiments.storage.folder import Folder
from experiments.storage.replays import replayed
from sim.events import Announcement

QUIET = {"agents": "greedy", "workers": 1, "progress": False}


def by_replay(results, variant, lineup):
    """From the starters that the games' own events name, which the metric does not read."""
    folder, rows = Folder.open(results.path), []
    players = results.players.query("variant == @variant and lineup == @lineup")
    count = results.rules[variant].players
    for game in replayed(folder, Cell(variant, lineup), 1, int(players["game"].max())):
        last = [each for each in game.events if isinstance(each, Announcement)][-1]
        rows.append({"game": game.number, "starter": last.starter})
    players = players.merge(pd.DataFrame(rows))
    places = (players["seat"].astype(int) - players["starter"]) % count + 1
    return list(players.groupby(places)["win"].mean())


def measured(results, variant, lineup):
    rows = results.summary.query("metric == 'turn_win_rate' and variant == @variant")
    rows = rows.query("lineup == @lineup")
    assert list(rows["subject"]) == [str(place) for place in range(1, len(rows) + 1)]
    return list(rows["value"])


@pytest.mark.parametrize("order", ["rotate", "snake", "lot"])
@pytest.mark.parametrize("players", [3, 4])
def test_the_places_are_those_that_were_played(order, players):
    rules = BOTH.replace(turn_order=order, players=players)
    results = experiments.run(games=40, rules=rules, record=40, seed=3, **QUIET)
    (variant,) = results.rules
    rates = by_replay(results, variant, "greedy")
    assert measured(results, variant, "greedy") == pytest.approx(rates)
    assert results.scorecard["turn_gap"].item() == pytest.approx(max(rates) - min(rates))


@pytest.mark.parametrize(
    ("order", "who"),
    [("lot", "whoever moves last"), ("snake", "whoever moves both first and last")],
)
def test_the_wider_gap_decides_and_names_who_gains(order, who):
    results = experiments.run(games=1500, rules=BOTH.replace(turn_order=order), record=0, **QUIET)
    seats = results.verdict.set_index("topic").loc["seats"]
    assert (seats["status"], seats["measure"]) == ("problem", "turn_gap")
    assert seats["value"] > 0.15 and f"{who} wins" in seats["text"]


def test_a_seat_that_has_the_only_card_decides_by_the_seats_gap():
    rules = BOTH.replace(super_joker_seats=[2], turn_order="lot")
    results = experiments.run(games=500, rules=rules, record=0, **QUIET)
    seats = results.verdict.set_index("topic").loc["seats"]
    assert (seats["status"], seats["measure"]) == ("problem", "seat_gap")
    assert seats["text"].startswith("Seat 2 wins")


def test_a_released_folder_has_its_turn_order():
    shutil.copytree(ROOT / "tests/released/format-1/folder", "old")
    old = experiments.load("old")
    for (variant, lineup), players in old.players.groupby(["variant", "lineup"], observed=True):
        games = old.games.query("variant == @variant and lineup == @lineup")[["game", "rounds"]]
        players = players.merge(games)
        places = (players["seat"].astype(int) - players["rounds"]) % players["seat"].max()
        assert measured(old, variant, lineup) == pytest.approx(
            list(players.groupby(places)["win"].mean())
        )


def test_lots_that_cannot_be_drawn_again_give_no_figure_and_no_ok(monkeypatch):
    experiments.run(games=60, rules=BOTH.replace(turn_order="lot"), record=0, out="out", **QUIET)
    dealt = turn_order.dealt
    monkeypatch.setattr(turn_order, "dealt", lambda rules, seed, *more: dealt(rules, 99, *more))
    seats = experiments.load("out").verdict.set_index("topic").loc["seats"]
    assert seats["status"] == "unclear" and "turn order is not known" in seats["notes"]
