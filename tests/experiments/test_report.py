"""The report's files, its length, and what it says of the games behind it."""

import csv
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from helpers import HUNG_SECONDS, invoke, snapshot
from pages import chart_texts, page, page_text
from small_studies import GAMES, charts_drawn_but_not_saved, no_workbooks, shipped  # noqa: F401

import experiments
from experiments.reporting import charts
from experiments.reporting.page import _with_commands
from experiments.reporting.terminal import show
from experiments.words.say import Words, paragraph
from sim import Board, District, InputError, Rules

NASTY = ["<b>x</b>", "$x$", "[red]", "=1+1", r"$\frac$", "</script><script>window.pwned=1</script>"]


def printed(results, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    results._print()
    return capsys.readouterr().out.splitlines()


def test_the_default_report_is_short(studied, capsys, monkeypatch):
    shown = page_text(studied.path, unfolded=False).split()
    assert 300 < len(shown) < len(page_text(studied.path).split())
    assert len(shown) + len(" ".join(chart_texts(studied._reading.report())).split()) < 2000
    lines = printed(studied, capsys, monkeypatch)
    assert len(lines) <= 40 and lines[-1] == f"Report: {studied.path / 'report.html'}"


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_shipped_study_is_short(name, shipped, capsys, monkeypatch):
    assert len(page_text(shipped(name).path, unfolded=False).split()) < 2000
    assert len(printed(shipped(name), capsys, monkeypatch)) <= 35


def test_a_count_of_games_is_that_of_the_games_played(studied):
    text, games = page_text(studied.path), studied.games
    assert "2,000 games by greedy bots" in text
    counts = games.groupby("lineup", observed=True).size()
    # The leading table plays a sole holder's deals again, without ever playing the card.
    again = len(games.query("lineup == 'greedy' and variant.str.contains('_seat')"))
    assert f"Games played greedy {counts['greedy'] + again:,} novice {counts['novice']:,}" in text
    alone = games.query("lineup == 'greedy' and variant.str.startswith('one_only_')")
    for figure, count in {"strength between effects": len(alone), "between parties": 2000}.items():
        assert re.search(rf"{figure} greedy [^A-Z]* {count:,} ", text)


def test_the_report_stands_alone_and_its_charts_are_files_too(studied):
    markup = page(studied.path)
    assert all(source.startswith("data:") for source in re.findall(r'src="([^"]*)"', markup))
    assert markup.count("<img") == len(list(studied.path.glob("charts/*.png"))) > 6
    links = re.findall(r'href="([^"#]+)"', markup)
    assert len(links) > 5 and all((studied.path / link).exists() for link in links)


def test_effects_csv_has_the_fixed_columns(studied):
    columns = (
        "lineup variant reference metric subject reference_value value difference low high "
        "paired p_adjusted games"
    )
    stored = pd.read_csv(studied.path / "effects.csv")
    assert list(stored.columns[:13]) == columns.split()
    assert list(stored["difference"]) == pytest.approx(list(studied.effects["difference"]))


@pytest.mark.slow
@pytest.mark.parametrize("games", [1, 12])
def test_too_few_games_claim_nothing_and_give_a_command(games):
    results = experiments.study(games=games, agents="greedy", record=0, workers=1, progress=False)
    assert not re.search(r"rises|falls|\bnan\b|\binf\b|\? (%|p|m)", page_text(results.path))
    assert set(results.verdict["status"]) == {"unclear"} and results.verdict["command"].all()
    assert results.versions["change"].isna().all()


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


@pytest.mark.parametrize(
    ("backend", "kept"), [("nonsense", False), ("module://not_installed", True), ("pdf", True)]
)
def test_a_chart_is_drawn_whatever_the_backend_and_a_valid_one_is_kept(backend, kept):
    script = """
import os
from experiments.reporting import charts
from experiments.words.say import Words
svg, png = charts.render(Words(), *charts.forest("c", "", {"a": {"b": (1, 0, 2)}}, "axis"))
import matplotlib
print(b"<svg" in svg, os.environ["MPLBACKEND"], matplotlib.get_backend())
"""
    environment = os.environ | {"MPLBACKEND": backend}
    drawn, variable, in_force = subprocess.check_output(
        [sys.executable, "-c", script], env=environment, text=True, timeout=HUNG_SECONDS
    ).split()
    assert (drawn, variable, in_force == backend) == ("True", backend, kept)


@pytest.mark.slow
def test_other_paces_need_no_games(monkeypatch):
    no_workbooks(monkeypatch)
    monkeypatch.setattr("experiments.reporting.page.render", lambda *_: (b"", b""))
    both = {"both": {"opinion": True, "super_joker": True, "super_joker_effects": ["move"]}}
    first = experiments.study(variants=both, agents="greedy", games=100, progress=False)

    def minutes(results, column):
        return results.effects.query(
            "lineup == 'greedy' and variant == 'both' and metric == 'minutes'"
        )[column].item()

    before = snapshot(first.path)
    Path("paces.toml").write_text("[seconds]\nsetup = 900\n")
    slower = experiments.report(first.path, rules="paces.toml", out="slower")
    assert minutes(slower, "value") == pytest.approx(minutes(first, "value") + 10)
    timed = experiments.report(first.path, timed=[60, 80], out="timed")
    assert minutes(timed, "reference_value") == pytest.approx(70)
    assert minutes(timed, "difference") == pytest.approx(
        minutes(first, "difference") * 70 / minutes(first, "reference_value")
    )
    assert "2 timed games" in page_text("timed") and snapshot(first.path) == before
    with pytest.raises(InputError, match="only paces"):
        experiments.report(first.path, settings={"players": 3})


@pytest.mark.slow
def test_names_stay_text_everywhere():
    board = Board(
        District(name, (NASTY[i - 1],), name, (1, -1)[i % 2]) for i, name in enumerate(NASTY)
    )
    rules = Rules(parties=NASTY, board=board)
    results = experiments.study(games=40, agents="greedy", rules=rules, out="out", progress=False)
    pages = [path.read_text(encoding="utf-8") for path in Path("out").rglob("*.html")]
    for each in (*pages, results._repr_html_(), results.game(1)._repr_html_()):
        assert "<b>x" not in each and "<script>window" not in each
    assert all(name in page_text("out") for name in NASTY)
    drawn = (chart for each in results._reading.report().sections for chart in each.charts)
    parties = next(chart for chart in drawn if chart.name == "party_gap")
    assert b"<!-- $x$ -->" in charts.render(Words(), parties)[0]
    cells = {cell for row in csv.reader(page("out", "effects.csv").splitlines()) for cell in row}
    assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells)
    replayed = invoke("replay", "out").stdout
    assert all(name in replayed for name in NASTY)


@pytest.mark.slow
def test_the_names_of_versions_and_folders_stay_text():
    names, title = ["<b>x", "[red]", "=1+1", "{version} `caid run`"], "<i>{title} `x`"
    variants = "".join(f"[variants.'{name}']\nally_points = 0\n" for name in names)
    Path("s.toml").write_text(f"title = '{title}'\n{variants}")
    arguments = "--games", 200, "--agents", "greedy", "--record", 0, "--workers", 1
    told = invoke("study", "s.toml", *arguments, "--out", "[red]{a}").stdout
    compared = invoke("compare", "[red]{a}", "[red]{a}", "--out", "c").stdout
    assert title in page_text("[red]{a}") and "[red]{a}" in compared
    for text in (" ".join(told.split()), page_text("[red]{a}"), page_text("c")):
        assert all(name in text for name in names)
    assert not re.search("<b>x|<i>|<code>(x|caid run)<", page("[red]{a}") + page("c"))
    assert "'=1+1" in set(pd.read_csv("[red]{a}/versions.csv")["variant"])


def test_a_name_is_neither_a_format_nor_a_command(capsys):
    say, name, command = Words(), "{0} {count} %s `caid <b>`", "caid run --set 'board=a`b.csv'"
    text = paragraph(say("The {party} lose.", party=name), say("Run `{c}`", c=command))
    assert _with_commands(text) == (
        "The {0} {count} %s `caid &lt;b&gt;` lose. Run "
        "<code>caid run --set &#39;board=a`b.csv&#39;</code>"
    )
    show(text)
    assert capsys.readouterr().out.splitlines() == [f"The {name} lose. Run", f"  {command}"]
