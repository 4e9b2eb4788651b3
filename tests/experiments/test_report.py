import csv
import html
import pickle
import re
import shlex
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from helpers import invoke, snapshot
from small_studies import no_workbooks

import experiments
from experiments.reporting import charts
from experiments.reporting.catalogue import Words
from sim import Board, District, InputError, Rules

NASTY = ["<b>x</b>", "$x$", "[red]", "=1+1", r"$\frac$", "</script><script>window.pwned=1</script>"]


def page_text(folder):
    page = re.sub(
        r"<style>.*?</style>", "", (Path(folder) / "report.html").read_text(), flags=re.DOTALL
    )
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def test_the_report_answers_from_the_data(studied):
    text = page_text(studied.path)
    added = studied.effects.query("variant == 'both' and metric == 'minutes'").set_index("lineup")[
        "difference"
    ]
    for lineup in ("greedy", "novice"):
        assert re.search(
            rf"With {lineup} players and both options, .*decisions\. .* "
            rf"\+{added[lineup]:.1f} minutes",
            text,
        )
    assert text.index("reconstruction") < text.index("How much longer")
    for phrase in (
        "10 or 15 minutes",
        "sampling only",
        "assumed handling time",
        "zero by symmetry",
        "does not mean that vignettes do nothing",
        "skill or luck",
        "Assumed paces",
    ):
        assert phrase in text


def test_the_report_stands_alone_and_its_charts_are_files_too(studied):
    page = (studied.path / "report.html").read_text()
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)"', page))
    assert page.count("<img") == len(list(studied.path.glob("charts/*.png"))) > 8
    links = re.findall(r'href="([^"#]+)"', page)
    assert len(links) == 4 and all((studied.path / link).exists() for link in links)


def test_effects_csv_has_the_fixed_columns(studied):
    columns = (
        "lineup variant reference metric subject reference_value value difference low high "
        "paired p_adjusted games"
    )
    stored = pd.read_csv(studied.path / "effects.csv")
    assert list(stored.columns[:13]) == columns.split()
    assert list(stored["difference"]) == pytest.approx(list(studied.effects["difference"]))


@pytest.mark.parametrize("games", [pytest.param(1, marks=pytest.mark.slow), 2, 12])
def test_too_few_games_claim_nothing_and_give_a_command(games, request):
    if games > 1:  # one game, which gives no intervals, is the hard case for charts
        request.getfixturevalue("no_charts")
    results = experiments.study(
        games=games, agents="greedy", settings={"players": 3}, progress=False
    )
    text = " ".join(results.findings["sentence"])
    assert not re.search(r"rises|falls|ruled out|changes (by|for)|\bnan\b", text)
    command = shlex.split(re.search(r"`(caid [^`]*)`", text)[1])
    assert command[:6] == ["caid", "study", "--set", "players=3", "--agents", "greedy"]
    assert "5,000" in invoke(*command[1:], "--dry-run").stdout


def test_nothing_detected_comes_with_a_bound(studied):
    assert re.search(
        r"no change in game length is detected, and one of more than [\d.]+ minutes is ruled out",
        page_text(studied.path),
    )


def test_results_that_have_been_read_can_be_pickled(studied):
    findings = studied.findings
    assert pickle.loads(pickle.dumps(studied)).findings.equals(findings)


def test_the_users_matplotlib_settings_neither_leak_in_nor_change():
    (chart,) = charts.forest("c", "", {"a": {"50% & $x": (1, 0, 2)}}, "axis")
    usual = charts.render(Words(), chart)
    Path("matplotlibrc").write_text(
        "text.usetex: True\nfont.family: serif\naxes.facecolor: black\nsavefig.bbox: tight\n"
        "svg.fonttype: none\nfont.size: 30\n"
    )
    with matplotlib.rc_context(fname="matplotlibrc"):
        theirs = matplotlib.rcParams.copy()
        assert charts.render(Words(), chart) == usual
        assert matplotlib.rcParams.copy() == theirs and theirs["text.usetex"]


@pytest.fixture
def no_charts(monkeypatch):
    monkeypatch.setattr("experiments.reporting.page.render", lambda say, chart: (b"", b""))
    no_workbooks(monkeypatch)


@pytest.mark.slow
def test_other_paces_need_no_games(studied, no_charts):
    def minutes(results, column):
        return results.effects.query(
            "lineup == 'greedy' and variant == 'both' and metric == 'minutes'"
        )[column].item()

    before = snapshot(studied.path)
    Path("paces.toml").write_text("[seconds]\nsetup = 900\n")
    slower = experiments.report(studied.path, rules="paces.toml", out="slower")
    assert minutes(slower, "value") == pytest.approx(minutes(studied, "value") + 10)
    timed = experiments.report(studied.path, timed=[60, 80], out="timed")
    assert minutes(timed, "reference_value") == pytest.approx(70)
    assert minutes(timed, "difference") == pytest.approx(
        minutes(studied, "difference") * 70 / minutes(studied, "reference_value")
    )
    assert "2 timed games" in page_text("timed") and snapshot(studied.path) == before
    with pytest.raises(InputError, match="only paces"):
        experiments.report(studied.path, settings={"players": 3})


@pytest.mark.slow
def test_names_stay_text_everywhere():
    board = Board(
        District(name, (NASTY[i - 1],), name, (1, -1)[i % 2]) for i, name in enumerate(NASTY)
    )
    results = experiments.study(
        games=60,
        agents="greedy",
        rules=Rules(parties=NASTY, board=board),
        out="out",
        progress=False,
    )
    pages = [path.read_text() for path in Path("out").rglob("*.html")]
    for page in (*pages, results._repr_html_(), results.game(1)._repr_html_()):
        assert "<b>x" not in page and "<script>window" not in page
    assert all(name in page_text("out") for name in NASTY)
    assert "<!-- $x$ -->" in Path("out/charts/parties.svg").read_text()
    cells = {
        cell for row in csv.reader(Path("out/effects.csv").read_text().splitlines()) for cell in row
    }
    assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells)
    for output in (invoke("replay", "out").stdout, invoke("compare", "out", "out").stdout):
        assert all(name in output for name in NASTY)
