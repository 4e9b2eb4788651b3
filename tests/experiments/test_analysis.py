"""The figures against plain pandas and scipy."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.stats import scan
from experiments.stats.estimator import holm
from sim import Announcement, Election, Rules, Turn


def effect(results, variant, metric, subject="", lineup="greedy"):
    rows = results.effects.query(
        "lineup == @lineup and variant == @variant and metric == @metric and subject == @subject"
    )
    assert len(rows) == 1
    return rows.iloc[0]


def of(table, variant, lineup="greedy"):
    return table[(table["variant"] == variant) & (table["lineup"] == lineup)]


@pytest.mark.parametrize("metric", ["rounds", "elections", "decisions", "minutes"])
def test_lengths_are_paired_t_intervals(studied, metric):
    both, base = (of(studied.games, variant)[metric].to_numpy() for variant in ("both", "base"))
    row = effect(studied, "both", metric)
    assert [row.low, row.high] == pytest.approx(
        list(stats.ttest_rel(both, base).confidence_interval())
    )
    assert [row.value, row.reference_value, row.games, row.paired] == pytest.approx(
        [both.mean(), base.mean(), 2000, True]
    )


def test_win_rates(studied):
    players = of(studied.players, "opinion")
    assert effect(studied, "opinion", "party_win_rate", "Orcs").value == pytest.approx(
        players.query("main_party == 'Orcs'")["win"].mean()
    )
    assert effect(studied, "opinion", "seat_win_rate", "2").value == pytest.approx(
        players.query("seat == 2")["win"].mean()
    )
    mixed = "greedy,novice,novice,novice"
    novices = of(studied.players, "both", mixed).query("agent == 'novice'")
    assert effect(studied, "both", "agent_win_rate", "novice", mixed).value == pytest.approx(
        novices["win"].mean()
    )


def test_the_sole_holder_is_compared_with_the_same_seat_in_base(studied):
    def won(variant, seat):
        return of(studied.players, variant).query("seat == @seat")["win"].to_numpy()

    gain = np.mean(
        [won(f"sole_holder_seat{seat}", seat) - won("base", seat) for seat in range(1, 5)], axis=0
    )
    row = effect(studied, "sole_holder", "holder_win_rate")
    assert [row.low, row.high] == pytest.approx(
        list(stats.ttest_1samp(gain, 0).confidence_interval()), abs=5e-5
    )


def test_interaction(studied):
    m = {
        v: of(studied.games, v)["minutes"].to_numpy()
        for v in ("base", "opinion", "super_joker", "both")
    }
    test = stats.ttest_1samp(m["both"] - m["opinion"] - m["super_joker"] + m["base"], 0)
    row = effect(studied, "interaction", "minutes")
    assert [row.low, row.high] == pytest.approx(list(test.confidence_interval()))


def test_holm_is_within_a_lineup_and_metric(studied):
    assert list(holm(np.array([0.04, 0.01, 0.03]))) == pytest.approx([0.06, 0.03, 0.06])
    family = studied.effects.query("lineup == 'novice' and metric == 'seat_win_rate'")
    raw = 2 * stats.t.sf((family["difference"] / family["error"]).abs(), family["games"] - 1)
    assert list(family["p_adjusted"]) == pytest.approx(list(holm(raw)))


def test_zeros_forced_by_symmetry_are_labelled(studied):
    assert effect(studied, "super_joker", "party_win_rate", "Elves").note == "zero by symmetry"
    assert effect(studied, "both", "agent_win_rate", "greedy").note == "zero by symmetry"
    assert effect(studied, "opinion", "party_win_rate", "Elves").note == ""


def test_an_event_that_never_happened_is_not_ruled_out_entirely(studied):
    assert effect(studied, "both", "truncated").high == pytest.approx(1.96**2 / 2000, rel=0.01)


def test_block_size_changes_nothing(studied, monkeypatch):
    monkeypatch.setattr(scan, "BLOCK", 777)
    pd.testing.assert_frame_equal(
        experiments.load(studied.path).effects, studied.effects, atol=1e-6
    )


@pytest.mark.slow
def test_an_unfinished_folder_uses_complete_pairs_and_says_so():
    variants = {"opinion": {"opinion": True}, "short": {"card_laps": 1}}
    asked = {"variants": variants, "agents": "greedy", "out": "out", "progress": False}
    experiments.study(games=100, **asked)
    before = set(Path("out").rglob("*.parquet"))
    whole = experiments.study(games=160, **asked).games
    for path in set(Path("out").rglob("00002-*.parquet")) - before:
        path.unlink()
    results = experiments.report("out")
    row = effect(results, "short", "decisions")
    assert (row.games, effect(results, "opinion", "decisions").games) == (100, 160)
    assert row.reference_value == pytest.approx(of(whole, "base")["decisions"][:100].mean())
    assert "unfinished" in Path("out/report.html").read_text()
    for table in ("games", "players", "elections", "super_jokers"):
        shutil.rmtree(Path("out", table))
    assert experiments.report("out").effects.empty


def feel_of(game):
    """The slow way, from the events."""
    held, standings = {}, []

    def note():
        counts = list(held.values())
        standings.append(
            [2 * counts.count(main) + counts.count(ally) for main, ally in game.secret_parties]
        )

    decided = 0
    for event in game.events[1:]:
        if isinstance(event, Announcement):
            note()
        elif isinstance(event, Election):
            held[event.district] = event.winner
            outcomes = []
            for weight in (1, 0):
                ranks = {
                    c.party: ((c.cards + weight * c.vignette) * c.militants, c.militants)
                    for c in event.candidates
                }
                top = [party for party in ranks if ranks[party] == max(ranks.values())]
                outcomes.append(top if len(top) == 1 else None)
            decided += outcomes[0] != outcomes[1]
        elif isinstance(event, Turn) and event.action.kind == "assassinate":
            del held[event.action.district]
    note()
    leaders = [[seat for seat, n in enumerate(row) if n == max(row)] for row in standings]
    sole = [each for each in leaders if len(each) == 1]
    half = standings[max(len(standings) // 2, 1) - 1]
    settled = min(
        i for i in range(len(leaders)) if all(each == leaders[-1] for each in leaders[i:])
    )
    return {
        "winning_margin": np.diff(sorted(game.points))[-1],
        "shared_wins": max(game.wins) < 1,
        "lead_changes": sum(a != b for a, b in zip(sole, sole[1:], strict=False)),  # noqa: RUF007
        "comebacks": sum(
            win for win, n in zip(game.wins, half, strict=True) if n == min(half) < max(half)
        ),
        "settled_at": (settled + 1) / len(standings),
        "vignette_decided": decided,
        "district_hold_rate": held.get("Banks") == "Elves",
    }


@pytest.mark.slow
def test_the_feel_of_a_game_matches_its_replay():
    rules = Rules(re_election="deck", max_rounds=5)
    results = experiments.study(games=80, agents="novice", rules=rules, progress=False)
    expected = pd.DataFrame([feel_of(results.game(k, variant="both")) for k in range(1, 81)]).mean()
    for metric, value in expected.items():
        subject = "Banks: Elves" if metric == "district_hold_rate" else ""
        assert effect(results, "both", metric, subject, "novice").value == pytest.approx(value), (
            metric
        )
    assert "The limit on rounds cut some games short" in (results.path / "report.html").read_text()


def test_a_ballot_decides_only_where_it_is_played(studied):
    decided = studied.elections.groupby(["variant", "lineup", "game"])["ballot_decided"].sum()
    played = studied.games.set_index(["variant", "lineup", "game"])["super_ballots"]
    assert decided.sum() > 0 and (decided.sort_index() <= played.sort_index()).all()
