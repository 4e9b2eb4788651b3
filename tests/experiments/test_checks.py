"""No table gives a status before its challengers have sat at it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import BOTH
from pages import page_text
from printed import run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from agents.learned.learner import untrained
from agents.learned.weights_file import weights_bytes
from experiments.questions import challengers
from experiments.stats.rows import level_of, mean_of

pytestmark = pytest.mark.slow
QUIET = {"record": 0, "progress": False, "out": "out"}
COLUMNS = ["lineup", "variant", "challenger", "win", "low", "high", "par", "games"]


@pytest.fixture
def bad():
    Path("bad.weights").write_bytes(weights_bytes(untrained(np.random.default_rng(0)), {}))
    return "learned:weights=bad.weights"


def doubts(results):
    return set(zip(results.verdict.status, results.verdict.doubt, strict=True))


def test_a_table_that_greedy_beats_gives_no_status(bad):
    results = experiments.study(agents=[bad, f"{bad},novice,novice,novice"], games=40, **QUIET)
    assert doubts(results) == {("unclear", "weak_table")}
    assert set(results.versions.query("topic in ('seats', 'ties')").status) == {"unclear"}
    checks = pd.read_csv("out/checks.csv")
    assert list(checks) == COLUMNS and set(checks.variant) == set(results.versions.variant)
    assert (checks.low > checks.par).all() and set(checks.lineup) == {bad}
    assert "No verdict:" in page_text("out") and "play too badly" in results.warnings[0]
    assert json.loads(results._json())["checks"][0]["challenger"] == "greedy"


@pytest.mark.parametrize("agents", ["random", "novice", "random,greedy,greedy,greedy"])
def test_nor_does_that_of_a_plain_run(agents):
    results = experiments.run(agents=agents, games=300, rules=BOTH, **QUIET)
    assert results.verdict.set_index("topic").doubt["seats"] == "weak_table"


def test_a_weak_second_opinion_is_not_heard(bad):
    results = experiments.study(
        agents=["learned", bad], games=60, thresholds={"shared_wins": 0.03}, **QUIET
    )
    ties = results._reading.judge("both").topics["ties"].deciding
    assert [(each.lineup, each.heard) for each in ties.measures] == [
        ("learned", True),
        (bad, False),
    ]
    assert ties.status == "problem" and "Second opinions" not in page_text("out")


def test_a_table_that_was_not_checked_gives_none_until_the_printed_command_checks_it():
    experiments.run(agents="learned", games=200, **QUIET)
    shutil.rmtree("out/evidence")
    ties = experiments.report("out").verdict.set_index("topic").loc["ties"]
    assert (ties.status, ties.doubt) == ("unclear", "unchecked")
    run_printed(ties.command)
    assert experiments.load("out").verdict.set_index("topic").status["ties"] == "problem"


def test_stopping_early_hardly_ever_misses_a_challenger_that_all_its_games_would_show():
    par, runs = 0.25, 4000
    wins = np.random.default_rng(0).random((runs, challengers._GAMES)) < par + challengers._LEAD

    def level(run, games):
        return mean_of(wins[run, :games].astype(float))

    def stops_at(run):
        plain = (n for n in challengers._STAGES if challengers._is_plain(level(run, n), par))
        return next(plain, challengers._GAMES)

    shown = [run for run in range(runs) if level(run, challengers._GAMES).low > par]
    missed = sum(level(run, stops_at(run)).low <= par for run in shown)
    assert len(shown) > 0.8 * runs and missed < 0.01 * len(shown)
    assert challengers._is_plain(level_of(0.17, 0.028, 120), par)
