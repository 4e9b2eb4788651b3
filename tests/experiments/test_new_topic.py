"""A topic is one module and one line in `TOPICS`: every page and file then has it."""

import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import HUNG_SECONDS
from pages import page, page_text

# The rest of the package is imported only once the topic is listed, so this runs apart.
SCRIPT = """
from experiments.verdict import topics
from experiments.verdict.figures import Figure, Unit
from experiments.verdict.measures import level
from experiments.verdict.topic import Topic

SHARE = Figure("hope", "the rate of comebacks", Unit.PERCENT, 0.9, 0.01, at_least=True)

def checks(case):
    return [case.check(SHARE, lambda table: level(case.analysis, table, case.variant, "comebacks"))]

def sentence(say, judgement):
    return say("The last wins {share} of games.", share=judgement.checks[0].amount(say))

topics.TOPICS += (
    Topic("hope", "Hope", "Can the last catch up?", (SHARE,), ("comebacks",), checks, sentence),
)

import experiments
from experiments.reporting import page

page.render = lambda say, chart: (b"", b"")
experiments.study("s.toml", games=100, agents="greedy", record=0, workers=1, out="out")
experiments.report("out", thresholds={"hope": 0}, out="lenient")
"""


@pytest.mark.slow
def test_a_listed_topic_reaches_the_verdict_the_grid_the_charts_and_the_thresholds():
    Path("s.toml").write_text("[variants.short]\nmovement_laps = 1\n")
    subprocess.run([sys.executable, "-c", SCRIPT], check=True, timeout=HUNG_SECONDS)
    for folder, status in {"out": "problem", "lenient": "ok"}.items():
        line = json.loads(page(folder, "verdict.json"))[-1]
        assert (line["topic"], line["status"]) == ("hope", status)
        assert line["text"] in page_text(folder, "verdict.html")
    table = pd.read_csv("out/versions.csv").query("topic == 'hope'")
    assert list(table["variant"]) == ["base", "short"] and table["value"].between(0, 0.5).all()
    assert "Hope: Can the last catch up?" in page_text("out")
    assert Path("out/charts/hope.svg").exists()


# Its figure is measured in the same version with two players, which the study does not have.
WITH_GAMES = """
from experiments.verdict import topics
from experiments.verdict.figures import Figure, Unit
from experiments.verdict.measures import level
from experiments.verdict.topic import Topic

SHARE = Figure("duel_ties", "the rate of shared wins in a duel", Unit.PERCENT, 0.9, 0.01)

def needs(needs, variant):
    needs.add_variant(f"{variant} duel", needs.outline.rules(variant).replace(players=2))
    needs.play(f"{variant} duel", variant, 0.5)

def checks(case):
    duel = f"{case.variant} duel"
    return [case.check(SHARE, lambda t: level(case.analysis, t, duel, "shared_wins"), [duel])]

topics.TOPICS += (
    Topic("duel", "Duel", "?", (SHARE,), ("shared_wins",), checks, lambda *_: "", needs=needs),
)

import experiments
from experiments.reporting import page

page.render = lambda say, chart: (b"", b"")
asked = {"games": 60, "agents": "greedy", "record": 0, "workers": 1}
assert "short duel" in set(experiments.dry_run("s.toml", **asked)["variant"])
experiments.study("s.toml", out="out", **asked)
experiments.extend("out", "greedy", 180, workers=1)
"""


@pytest.mark.slow
def test_a_topic_that_needs_games_of_its_own_gets_them_from_every_command():
    Path("s.toml").write_text("[variants.short]\nmovement_laps = 1\n")
    subprocess.run([sys.executable, "-c", WITH_GAMES], check=True, timeout=HUNG_SECONDS)
    duels = pd.read_csv("out/versions.csv").query("topic == 'duel'")
    assert list(duels["status"]) == ["ok", "ok"] and set(duels["games"]) == {120}
    assert set(pd.read_parquet("out/games")["variant"]) == {"base", "short"}
