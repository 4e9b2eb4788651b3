import json
import subprocess
import sys
from pathlib import Path

import pytest
from documented import assert_documented
from helpers import caid, invoke
from small_studies import no_charts  # noqa: F401

from experiments import benchmarks
from sim import InputError


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "experiments", "--help"],
        capture_output=True,
        text=True,
    )
    assert "study" in done.stdout and "typer" in done.stderr
    assert "numba" not in done.stderr and "pandas" not in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", ["run --agents gredy", "study --rules none.toml", "run --games many"]
)
def test_bad_input_exits_2_without_a_traceback(words):
    done = caid(*words.split())
    assert (
        done.returncode == 2
        and "Error" in done.stderr
        and "Traceback" not in done.stderr
        and not done.stdout
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run --set opnion=true", "--set: unknown key 'opnion'. Did you mean 'opinion'"),
        ("run --set players", "--set 'players'"),
        ("run --set card_laps=10", "from 0 to 9"),
        ("run --set board=none.csv", "none.csv: no such file"),
        ("run --rules bad.toml", "bad.toml: max_rounds must be"),
        ("run --games 0", "--games"),
        ("run --seed -1", "--seed"),
        ("run --workers 0", "--workers"),
        ("run --record -1", "--record"),
        ("run --agents greedy,random", "2 agents for 4 players"),
        ("run --agents greedy --agents random", "one lineup"),
        ("run --out bad.toml", "a file is in the way"),
        ("study --set opinion=true", "every variant"),
        ("study table-size --set players=3", "every variant"),
        ("study vignetes", "Did you mean 'vignettes'"),
        ("study none.toml", "no such file"),
        ("study --precision minuts=1", "Did you mean 'minutes'"),
        ("study --precision minutes=0", "above 0"),
        ("tournament --agents greedy", "two or more"),
        ("report none", "not a results folder"),
        ("replay none", "not a results folder"),
        ("tune --free card_laps", "LOW..HIGH"),
        ("play --seat 5", "--seat"),
        ("play --agents greedy,random", "3 opponents"),
    ],
)
def test_bad_input_is_named_before_any_game(words, message):
    Path("bad.toml").write_text("max_rounds = 0")
    with pytest.raises(InputError, match=message):
        invoke(*words.split())
    assert not Path("results").exists()


@pytest.mark.slow
def test_a_study_prints_its_answers_and_keeps_progress_off_stdout():
    Path("rules.toml").write_text(invoke("rules").stdout)
    done = caid(
        "study", "--rules", "rules.toml", "--games", 100, "--agents", "greedy", "--out", "out"
    )
    lines = done.stdout.splitlines()
    assert done.returncode == 0 and "the Super Move outdoes" in lines[0]
    assert lines[-1] == f"Report: {Path('out/report.html')}"
    assert "Playing up to " in done.stderr and "Playing up" not in done.stdout
    assert json.loads(Path("out/manifest.json").read_text())["cells"][0]["games"] == 100


@pytest.mark.slow
def test_bench_gives_ratios_to_the_peer(monkeypatch):
    monkeypatch.setattr(benchmarks.engine, "_ROUNDS", 1)
    for module in (benchmarks.engine, benchmarks.stepping):
        monkeypatch.setattr(module, "HAS_PEER", True)
        monkeypatch.setattr(module, "_hearts", lambda: 1000)
    table = benchmarks.bench(quick=True).set_index("measure")
    assert_documented("bench", table.reset_index())
    stepped = table[table["against"] == benchmarks.stepping.STEPPED_PEER]
    assert len(stepped) == 4 and list(stepped["ratio"]) == pytest.approx(
        list(stepped["value"] / table.loc[benchmarks.stepping.STEPPED_PEER, "value"])
    )
    assert table.loc["random play", "ratio"] == pytest.approx(
        table.loc["random play", "value"] / table.loc["the peer", "value"]
    )
