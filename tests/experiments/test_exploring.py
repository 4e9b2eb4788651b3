"""Sweeps, tables, estimates and plots from Python."""

import json
import re
import shutil
import sys
import types

import numpy as np
import pandas as pd
import pytest
from helpers import invoke
from matplotlib.figure import Figure
from pages import page_text
from small_studies import charts_drawn_but_not_saved, unsaved_charts  # noqa: F401

import experiments
from experiments.storage.inventory import ChunkFile
from sim import Game, InputError, Rules, load_rules

QUIET = {"agents": "greedy", "workers": 1, "progress": False}
CAP, COST = "super_move_militants", "effect.move.cost"
KEYS = ["lineup", "variant", "reference"]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    with unsaved_charts():
        return experiments.study(
            settings={"super_joker": True},
            grid={CAP: [0, 1, 2], COST: np.arange(2)},
            sweep={"players": range(3, 4)},
            variants={"alone": {"sole_holder": True}},
            games=150,
            record=40,
            out=tmp_path_factory.mktemp("swept") / "out",
            **QUIET,
        )


def test_variants_have_a_column_for_each_setting_that_differs(swept):
    variants = swept.variants.set_index("variant")
    assert set(variants) == {CAP, COST, "players", "super_joker_seats"}
    assert list(variants.index) == list(swept.rules)
    assert list(variants.loc[f"{CAP}=2, {COST}=1", [CAP, COST, "players"]]) == [2, 1, 4]
    assert len(swept.games.merge(swept.variants)) == len(swept.games)


def test_a_table_reads_only_the_games_asked_for(swept, monkeypatch):
    whole, read, usual = swept.players, [], ChunkFile.read
    monkeypatch.setattr(ChunkFile, "read", lambda *a: read.append(a[0]) or usual(*a))
    own = swept.table("players", variant="base", lineup="greedy")
    assert list(own["win"]) == list(whole.query("variant == 'base'")["win"])
    assert sum(file.last - file.first + 1 for file in read) == 150
    assert swept.table("games", variant=["alone", "base"])["variant"].nunique() == 5
    for wrong in ({"name": "game"}, {"variant": "bose"}, {"lineup": "gredy"}):
        with pytest.raises(InputError, match="Did you mean"):
            swept.table(**{"name": "games"} | wrong)


def test_positions_are_the_ends_of_the_recorded_games(swept):
    table, game = swept.table("positions", variant="base"), swept.game(7)
    rows = table.query("game == 7")
    assert table["game"].nunique() == 40
    assert list(rows.query("militants > 0")["militants"]) == [
        n for crowd in game.militants.values() for n in crowd.values()
    ]
    held = rows.query("holds")
    assert dict(zip(held["district"], held["party"], strict=True)) == game.view(1).representatives


@pytest.mark.parametrize(
    ("metric", "figure", "slack"),
    [
        ("rounds", lambda tables: tables.games.rounds, 0.15),
        ("minutes", lambda tables: tables.games.set_index("game").minutes[::-1], 0.25),
        ("shared_wins", lambda tables: tables.players.groupby("game").win.max() < 1, 1e-9),
    ],
)
def test_an_estimate_of_a_built_in_figure_agrees_with_it(swept, metric, figure, slack):
    """A built-in length knows what a round adds to it, so its error is a little different."""
    own, usual = swept.estimate(figure), swept.effects.query("metric == @metric")
    assert list(own) == list(usual) and set(own["paired"]) == {True, False}
    own, usual = (each.drop(columns="metric").set_index(KEYS) for each in (own, usual))
    usual, same = usual.loc[own.index], ["reference_value", "value", "games", "paired"]
    pd.testing.assert_frame_equal(own[same], usual[same], check_dtype=False)
    assert list(own["high"] - own["low"]) == pytest.approx(
        list(usual["high"] - usual["low"]), slack
    )
    levels = swept.estimate(figure, variant="base", differences=False)
    expected = swept.summary.query("metric == @metric and variant == 'base'")
    ends, margin = ["value", "low", "high"], slack * expected["error"].item()
    assert np.allclose(levels[ends], expected[ends], atol=margin)


def test_a_game_with_no_number_is_refused_and_one_with_nan_is_left_out(swept):
    def first_killing(tables):
        return tables.super_jokers.query("effect == 'assassination'").groupby("game")["round"].min()

    with pytest.raises(InputError, match="one number for each of its 150 games"):
        swept.estimate(first_killing)
    found = swept.estimate(
        lambda tables: first_killing(tables).reindex(tables.games.game), differences=False
    ).query("variant == 'base'")
    kills = first_killing(
        types.SimpleNamespace(super_jokers=swept.table("super_jokers", variant="base"))
    )
    assert list(found[["value", "games"]].iloc[0]) == pytest.approx([kills.mean(), len(kills)])


def test_a_heat_map_and_a_curve_hold_the_summarys_figures(swept):
    left, right = Figure().subplots(1, 2)
    assert swept.plot.heatmap("shared_wins", x=CAP, y=COST, ax=left) is left
    assert swept.plot.curve("minutes", CAP, where={COST: 1}, ax=right) is right
    values = swept.summary.set_index(["metric", "variant"])["value"].sort_index()
    names = [[f"{CAP}={cap}, {COST}={cost}" for cap in (1, 2, 0)] for cost in (0, 1)]
    names[0][-1] = "base"  # which has the starting values
    assert np.allclose(left.images[0].get_array(), [100 * values["shared_wins"][n] for n in names])
    assert np.allclose(list(right.lines[0].get_ydata()), values["minutes"][names[1]])
    assert [tick.get_text() for tick in right.get_xticklabels()] == ["1", "2", "0 (no limit)"]
    with pytest.raises(InputError, match="several subjects"):
        swept.plot.heatmap("seat_win_rate", CAP, COST, ax=left)
    with pytest.raises(InputError, match="must differ between variants"):
        swept.plot.curve("minutes", "supply", ax=left)


def test_the_report_has_the_grids_heat_maps_and_any_of_its_charts_can_be_drawn(swept):
    assert "How do the settings combine?" in page_text(swept.path)
    assert swept.plot("grid-shared_wins", ax=Figure().subplots()).images
    assert swept.plot("seat_gap").get_title().startswith("The gap between seats")


def test_rules_and_games_display_with_names_as_text(swept):
    rules = Rules(parties=[*Rules().parties, "<b>"], supply=9)
    changed, _, rest = rules._repr_html_().partition("<details>")
    assert "supply" in changed and "main_points" in rest and "<b>" not in changed
    assert "&lt;b&gt;" in Game(rules)._repr_html_()
    assert swept.game(3)._repr_html_().startswith("<iframe sandbox=")


def test_in_a_notebook_progress_is_one_bar_and_nothing_goes_to_stderr(monkeypatch, capsys):
    shown = []
    handle = types.SimpleNamespace(update=lambda data, raw: shown.append(data["text/html"]))
    shell = types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=1))
    display = types.SimpleNamespace(display=lambda *_, **__: shown.append("new") or handle)
    monkeypatch.setitem(sys.modules, "IPython", shell)
    monkeypatch.setitem(sys.modules, "IPython.display", display)
    experiments.run(games=20, workers=1)
    assert shown.count("new") == 1 and '<progress value="1.000">' in shown[-1]
    assert not capsys.readouterr().err


def document(*words):
    found = json.loads(invoke(*words, "--json").stdout)
    assert list(found)[:6] == ["kind", "path", "report", "rules", "seed", "warnings"]
    return found


def test_a_sweep_from_the_shell_is_named_listed_and_gives_its_rules_back():
    flags = ["--set", "supply=9", "--games", 40, "--agents", "greedy", "--seed", 3, "--workers", 1]
    found = document("study", "--sweep", "hand=[1,2],[3]", "--grid", "goals=open,secret", *flags)
    assert found["path"].startswith("results/study-supply-9-by-hand-goals-greedy-seed-3-")
    assert [each["hand"] for each in found["variants"][1:3]] == [[1, 2], [3]]
    assert (found["rules"]["supply"], found["seed"]) == (9, 3)
    (listed,) = document("list")["folders"]
    assert (listed["path"], listed["changed"], listed["games"]) == (
        found["path"],
        ["supply=9"],
        160,
    )
    assert "supply=9, hand, goals" in invoke("list").stdout
    invoke("rules", f"{found['path']}:goals=open", "--out", "mine.toml")
    assert load_rules("mine.toml") == Rules(supply=9, goals="open")


def test_a_folders_own_board_comes_back_with_its_rules():
    rules = Rules(board=Rules().board.with_vignettes({"Docks": ("Orcs", 2)}))
    folder = experiments.run(games=1, rules=rules, **QUIET).path
    with open("mine.toml", "w", encoding="utf-8") as file:
        file.write(invoke("rules", folder).stdout)
    assert load_rules("mine.toml") == rules


def test_fail_on_exits_3_only_if_a_topic_has_that_status(swept):
    keys = "seat_gap", "turn_gap", "effect_gap", "shared_wins"
    lenient = [f"--threshold={key}=1" for key in keys]
    words = ["report", swept.path, "--out", "elsewhere", "--workers", 1, "--fail-on"]
    assert invoke(*words, "problem").exit_code == 3
    assert invoke(*words, "problem", *lenient, "--threshold=skill_edge=0").exit_code == 0
    with pytest.raises(InputError, match="Did you mean 'problem'"):
        invoke(*words, "problems")


def test_fail_on_gates_one_topic_of_one_version_and_names_what_failed(swept):
    ties = swept.versions.query("topic == 'ties'").sort_values("value")
    best, worst = ties.iloc[0], ties.iloc[-1]
    assert best.low < worst.low
    limit = f"--threshold=shared_wins={(best.low + worst.low) / 2}"
    words = ["report", swept.path, "--out", "elsewhere", "--workers", 1, limit]
    failed = invoke(*words, "--fail-on=problem:ties", "--fail-on=problem:length")
    lines = [line for line in failed.stderr.splitlines() if line.startswith("Failed")]
    assert failed.exit_code == 3 and all(line.endswith("topic ties: problem") for line in lines)
    assert f"Failed: version {worst.variant}, topic ties: problem" in lines
    passed = invoke(*words, "--fail-on=problem:ties", "--judge", best.variant)
    assert passed.exit_code == 0 and f"The versions checked: {best.variant}\n" in passed.stderr
    with pytest.raises(InputError, match="Did you mean 'seats'"):
        invoke("study", "--fail-on=problem:seat")


def test_an_estimate_and_any_metric_can_be_drawn(swept):
    def drawn(axes):
        return [x for bars in axes.containers for x in bars[0].get_xdata()]

    rows = swept.estimate(lambda tables: tables.games.rounds)
    axes = swept.plot(rows, ax=Figure().subplots())
    assert set(rows["interval_of"]) == {"difference"} and "Difference" in axes.get_xlabel()
    assert drawn(axes) == pytest.approx(list(rows.query("lineup == 'greedy'")["difference"]))
    levels = swept.estimate(lambda tables: tables.games.rounds, differences=False)
    assert set(levels["interval_of"]) == {"value"}
    assert swept.plot.heatmap(levels, CAP, COST, ax=Figure().subplots()).images
    brief = experiments.run(games=50, **QUIET)
    assert "comebacks" not in set(brief.summary["metric"])
    assert 0 < drawn(brief.plot("comebacks", ax=Figure().subplots()))[0] < 100
    wins = brief.players.groupby("seat")["win"].mean() * 100
    assert drawn(brief.plot("seat_win_rate", ax=Figure().subplots())) == pytest.approx(list(wins))
    with pytest.raises(InputError, match="several metrics"):
        swept.plot(swept.summary)


def test_a_first_chart_leaves_a_notebook_showing_the_later_ones(swept, monkeypatch):
    from matplotlib import pyplot

    def first_figure():
        pyplot.rcParams["interactive"] = True  # as a notebook's backend does on loading
        return Figure()

    monkeypatch.setattr(pyplot, "figure", first_figure)
    with pyplot.rc_context():
        swept.plot("minutes")
        assert pyplot.isinteractive()


def test_the_list_fits_a_terminal_and_gives_each_state_and_verdict(swept, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("FORCE_COLOR", "1")  # so that the output counts as a terminal
    shutil.copytree(swept.path, "results/swept")
    experiments.run(games=2, out="results/plain", **QUIET)
    lines = re.sub(r"\x1b\[\d+m", "", invoke("list").stdout).splitlines()
    assert max(map(len, lines)) <= 60 and "results/swept" in lines
    assert sum(", finished, " in line for line in lines) == 2 and "  No verdict." in lines
    assert any(line.startswith("  Verdict on") and "problem" in line for line in lines)


def test_other_commands_give_the_same_shape(swept):
    assert document("compare", swept.path, swept.path)["rules"]["super_joker"]
    idle = document("rules", "--set", "opinion=true", "--set", "majority=32")
    assert "can have no effect" in idle["warnings"][0]
    games = ["--games", 4, "--workers", 1, "--seed", 2]
    ranked = document("tournament", "--agents", "greedy,random", *games)
    assert (ranked["standings"][0]["agent"], ranked["seed"]) == ("greedy", 2)
