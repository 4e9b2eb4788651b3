"""No one network decides: the shipped trainings share the games, and their mean leads."""

import json
import shutil
from dataclasses import replace

import pytest
from matplotlib.figure import Figure
from pages import page_text
from printed import run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.plan.panels import SHIPPED
from experiments.reporting import charts
from experiments.verdict.checks import Check
from experiments.verdict.measures import Measure, Role
from experiments.verdict.topics import seats, ties

SMALL = {"players": 2, "max_rounds": 2, "card_laps": 1}


@pytest.fixture(scope="module")
def paneled(tmp_path_factory):
    out = tmp_path_factory.mktemp("panel") / "out"
    return experiments.study(games=60, settings=SMALL, adapt=0, record=1, out=out, progress=False)


@pytest.mark.slow
def test_the_panels_figure_is_the_mean_of_its_networks(paneled):
    games = paneled.games.query("variant == 'both' and lineup in @SHIPPED")
    by_deal = games.groupby("game")["minutes"].mean()
    summary = paneled.summary.query("variant == 'both' and metric == 'minutes'").set_index("lineup")
    assert summary.value["panel"] == pytest.approx(by_deal.mean())
    assert summary.value[SHIPPED].nunique() == 3 and summary.games["panel"] == 60
    assert summary.error["panel"] >= by_deal.sem() > 0
    assert "panel" not in set(paneled.games.lineup)
    assert len(paneled.table("games", variant="both", lineup="panel")) == len(games) == 180


@pytest.mark.slow
@pytest.mark.parametrize("name", ["actions", "setups", "round_standings", "positions"])
def test_the_panel_gives_every_networks_rows_of_a_table_that_is_worked_out(paneled, name):
    rows = getattr(paneled, name)(variant="both", lineup="panel")
    assert list(rows.lineup.unique()) == SHIPPED


@pytest.mark.slow
def test_no_two_series_of_a_chart_look_alike(paneled):
    axes = paneled.plot("turn_win_rate", ax=Figure().subplots())
    looks = [(each[0].get_color(), each[0].get_marker()) for each in axes.containers]
    assert len(set(looks)) == len(looks) > 1
    assert len({tuple(each.values()) for each in charts._SERIES_STYLES}) > 30


@pytest.mark.slow
def test_each_topic_has_the_range_of_the_competent_tables(paneled):
    records = json.loads((paneled.path / "verdict.json").read_text())
    for record in records:
        tables = next(c["tables"] for c in record["checks"] if c["measure"] == record["measure"])
        panel, *others = tables
        assert record["lineup"] == panel["lineup"] and panel["lineup"].startswith("panel")
        assert len(others) == (3 if record["topic"] == "skill" else 4)
        values = [each["value"] for each in others]
        assert record["range"] == [min(values), max(values)]
    assert "A range is over our bots" in page_text(paneled.path)
    assert (
        paneled.game(1).is_over and paneled._reading.judge("both").case.listened_to[0] == "learned"
    )


@pytest.mark.slow
def test_one_table_has_no_range(studied):
    assert studied.verdict["range"].isna().all()


@pytest.mark.slow
def test_the_printed_command_extends_every_network(paneled):
    shutil.copytree(paneled.path, "out")
    command = experiments.load("out")._reading.commands.extend("panel", 70, ["one_only_move"])
    run_printed(command)
    gains = experiments.load("out").summary.query("metric == 'use_value' and variant == 'both'")
    games = gains.set_index(["subject", "lineup"]).games
    assert set(games["move"][["panel", *SHIPPED]]) == {70} and set(games["ballot"]) == {60}


def panel(figure, *values, margin=0.02, greedy=None):
    def measure(lineup, value, margin, role):
        return Measure(lineup, value, value - margin, value + margin, 2000, role=role)

    mean = measure("panel", sum(values) / len(values), margin / 2, Role.PANEL)
    networks = [
        measure(name, v, margin, Role.NETWORK) for name, v in zip(SHIPPED, values, strict=True)
    ]
    return Check(figure, figure.limit, ("v",), (mean, *networks, *filter(None, [greedy])))


@pytest.mark.parametrize(
    ("values", "status", "doubt"),
    [
        ((0.2, 0.15, 0.11), "problem", None),
        ((0.02, 0.05, 0.09), "ok", None),
        ((0.14, 0.14, 0.095), "unclear", "too_few"),  # more games may bring the third across
        ((0.3, 0.3, 0.095), "unclear", "disagree"),
        ((0.2, 0.2, 0.05), "unclear", "disagree"),
        ((0.07, 0.07, 0.105), "unclear", "too_few"),
    ],
)
def test_a_status_needs_every_competent_table_on_its_side(values, status, doubt):
    check = panel(ties.SHARE, *values)
    assert (check.status, check.doubt) == (status, doubt)
    assert check.range == (min(values), max(values))


def test_a_gap_that_may_be_all_noise_counts_only_from_as_many_games():
    noisy = Measure("greedy", 0.07, 0.0, 0.15, 200, clipped=0.02)
    assert panel(seats.GAP, 0.01, 0.02, 0.02, greedy=noisy).status == "ok"
    check = panel(seats.GAP, 0.01, 0.02, 0.02, greedy=replace(noisy, games=2000))
    assert check.doubt == "too_few" and check.undecided.lineup == "greedy"
