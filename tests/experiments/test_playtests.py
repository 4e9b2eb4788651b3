"""`caid report --playtests`, from a sheet to the verdict."""

import json
import pickle
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, invoke, snapshot
from pages import page_text
from printed import said
from small_studies import no_charts  # noqa: F401

import experiments
from sim import InputError

pytestmark = pytest.mark.slow
EXAMPLE = ROOT / "docs/examples/made_up_playtests.csv"
PLAY = {"agents": "greedy", "record": 0, "workers": 1, "progress": False}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playtests")
    (folder / "s.toml").write_text("[variants.both]\nopinion = true\nsuper_joker = true\n")
    return experiments.study(folder / "s.toml", games=1000, out=folder / "out", **PLAY)


def report(study, *games, **options):
    """Each game is its players, whether it had both options, its minutes and its winner."""
    lines = [f"{n},{both},{both},{minutes},{seat}" for n, both, minutes, seat in games]
    Path("games.csv").write_text(
        "id,players,opinion,super_joker,minutes,winning_seat\n"
        + "\n".join(f"{i},{line}" for i, line in enumerate(lines))
    )
    return experiments.report(study.path, playtests="games.csv", out="real", **options)


def timed(base=(), both=()):
    return [(4, False, m, "") for m in base] + [(4, True, m, "") for m in both]


def added(results):
    return results.effects.query("variant == 'both' and metric == 'minutes'").iloc[0]


def length(results):
    return results.verdict.set_index("topic").loc["length"]


def test_the_fit_and_its_doubt_reach_every_figure_in_minutes(study):
    before = snapshot(study.path)
    results = report(study, *timed([50, 60, 70], [68, 80, 92]))
    row, verdict = added(results), length(results)
    assert (row.reference_value, row.difference) == pytest.approx((60, 20))
    # Two means of three games, each with a scatter of about 16%, and t on 4 degrees of freedom.
    assert (row.low, row.high) == pytest.approx((20 - 25.4, 20 + 25.4), abs=0.2)
    assert row.low_adjusted < row.low and row.p_adjusted > 0.05
    assert (verdict.low, verdict.high, verdict.status) == (row.low, row.high, "unclear")
    assert "more evenings" in verdict.text and "6 timed games" in verdict.notes
    assert pd.isna(verdict.command) and pd.isna(verdict.games_needed)
    card = pd.read_csv("real/scorecard.csv").set_index("variant").loc["base"]
    assert card.minutes_low < 50 and card.minutes_high > 70
    assert results.games.query("variant == 'both'")["minutes"].mean() == pytest.approx(80)
    others = [each.effects.query("~metric.str.contains('minutes')") for each in (results, study)]
    assert others[0].equals(others[1]) and snapshot(study.path) == before
    assert pickle.loads(pickle.dumps(results)).playtests.equals(results.playtests)
    assert experiments.load(study.path).playtests is None


@pytest.mark.parametrize(("both", "status"), [(68, "ok"), (85, "problem")])
def test_enough_games_settle_the_length(study, both, status):
    results = report(study, *timed([56, 60, 64] * 4, [both - 4, both, both + 4] * 4))
    assert length(results).status == status and "already known to within 5" in said(results)


def test_a_length_right_on_the_threshold_is_not_promised_an_answer(study):
    assert "Over 500 more evenings" in length(report(study, *timed([55, 65], [70, 80]))).text


@pytest.mark.parametrize(
    ("games", "remark"),
    [
        (timed([60]), "20% is assumed"),
        (timed([55, 65]), "Time games both with and without"),
        (timed([], [70, 80]), "Time games both with and without"),
    ],
)
def test_one_kind_of_game_scales_every_pace_and_says_so(study, games, remark):
    results = report(study, *games)
    assert results.playtests["predicted"][0] == pytest.approx(results.playtests["minutes"].mean())
    ratios = [added(each).value / added(each).reference_value for each in (results, study)]
    assert ratios[0] == pytest.approx(ratios[1])
    assert remark in " ".join(results.warnings) and "At the same pace" in said(results)


def test_options_that_seem_to_save_time_and_a_mistyped_game(study):
    results = report(study, *timed([60, 62, 64, 160], [50, 52, 54]))
    assert added(results).difference > 0 and added(results).low < -34
    assert "quicker than the simulation can explain" in results.warnings[0]
    assert "Check row 5:" in results.warnings[1]


def test_other_table_sizes_are_scaled_by_quick_games(study):
    results = report(study, (3, True, 60, 1), (4, True, 70, 2), (5, True, 80, 5))
    rules = [study.rules["both"].replace(players=n) for n in (3, 5)]
    small, large = (experiments.run(rules=r, games=400, **PLAY).games["minutes"] for r in rules)
    predicted = results.playtests["predicted"]
    assert predicted[2] / predicted[0] == pytest.approx(large.mean() / small.mean(), rel=0.01)
    assert "quick games of greedy bots: Both options, 3 players" in page_text("real")


@pytest.mark.parametrize(("wins", "status"), [(20, "confirmed"), (10, "open"), (2, "contradicted")])
def test_the_favoured_seat_is_checked_against_real_winners(study, wins, status):
    rates = study.summary.query("variant == 'both' and metric == 'seat_win_rate'")
    best = int(rates["subject"][rates["value"].idxmax()])
    other = best % 4 + 1
    winners = [best] * (wins - 1) + [f"{best}+{other}"] * 2 + [other] * (29 - wins)
    games = [(4, True, 70, seat) for seat in winners] + [(4, False, 60, best)]
    seat = json.loads(report(study, *games)._json())["playtests"]["favoured_seat"]
    assert (seat["seat"], seat["wins"], seat["games"], seat["status"]) == (best, wins, 30, status)
    assert bool(seat["more_evenings"]) == (status == "open")


def test_the_example_sheet_in_french_and_as_json(study):
    words = ["--playtests", EXAMPLE, "--lang", "fr", "--out", "real", "--json"]
    document = json.loads(invoke("report", study.path, *words).stdout)
    real, verdict = document["playtests"], document["verdict"][0]
    assert [game["minutes"] for game in real["games"]][:2] == [52, 70] and len(real["games"]) == 10
    assert real["added_minutes"]["low"] == verdict["low"] < verdict["value"] - 2
    assert "10 parties chronométrées" in verdict["notes"]
    assert "vos vraies parties" in page_text("real")


def test_refusals_write_nothing(study):
    with pytest.raises(InputError, match=r"games\.csv, row 3: .*number of parties"):
        report(study, (4, False, 60, ""), (7, False, 90, ""))
    with pytest.raises(InputError, match="--playtests or --timed"):
        report(study, *timed([60]), timed=[55])
    assert not Path("real").exists()
