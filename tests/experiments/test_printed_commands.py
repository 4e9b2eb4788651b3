"""Every command that a page prints runs as printed, with the same rules, weights and paces."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from helpers import EXAMPLES, ROOT
from printed import commands, run_printed
from small_studies import no_charts  # noqa: F401

import experiments
from experiments.rebalancing.edits import KEYS
from experiments.storage.folder import Folder
from experiments.storage.store import Store
from experiments.verdict.commands import Commands
from sim import InputError, load_rules

pytestmark = pytest.mark.slow
# A short game.
RULES = """super_joker = true
super_joker_effects = ["ballot"]
players = 2
districts_per_round = 12
card_laps = 1
board = "sub/my board.csv"
[seconds]
card = 21
"""
BOT = """from agents import make_agent
class MyBot:
    def __init__(self):
        self.script = make_agent("greedy")
    def choose(self, view, legal, rng):
        return self.script.choose(view, legal, rng)
"""
KEEP = [word for key in KEYS if key != "tie_break" for word in ("--keep", key)]
SMALLER = {
    "extend": ["--games", 32],
    "study": ["--games", 2, "--out", "new"],
    "tournament": ["--games", 2, "--out", "new"],
    "rebalance": ["--games", 30, "--train-games", 0, "--max-changes", 1, *KEEP, "--out", "new"],
}


def study(agent, out):
    Path("sub").mkdir()
    shutil.copy(ROOT / "agents/learned/shipped/2.weights", "sub/mine.weights")
    Path("sub/my_bot.py").write_text(BOT)
    shutil.copy(EXAMPLES / "four_plus_ones.csv", "sub/my board.csv")
    Path("r.toml").write_text(RULES)
    Path("s.toml").write_text('rules = "r.toml"\n[variants."a, b"]\nopinion = true\n')
    return experiments.study(
        "s.toml",
        agents=agent,
        games=30,
        thresholds={"skill_edge": 1},  # so that there is a problem to rebalance
        out=out,
        workers=1,
        progress=False,
    )


def first_agents(folder):
    return [agents[0] for agents in Folder.open(folder).design.lineups.values()]


@pytest.mark.parametrize(
    ("agent", "out", "names"),
    [
        ("learned:weights=sub/mine.weights", "l'été 1,5", {"extend", "rebalance"}),
        ("sub/my_bot.py:MyBot", "./-g", {"extend", "rebalance"}),
    ],
)
def test_those_of_a_study(agent, out, names):
    results = study(agent, out)
    own, rules, asked = first_agents(out)[0], results.rules["a, b"], Commands(Folder.open(out))
    assert rules == load_rules("r.toml").replace(opinion=True)
    printed = {shlex.split(command)[1]: command for command in commands(out)}
    assert printed.keys() == names
    # These two are printed only when a table is missing, or when two disagree.
    printed["study"] = asked.study(results._reading.judge("a, b").case, own["label"])
    printed["tournament"] = asked.tournament("a, b", [own["label"], "greedy"])
    for name, command in printed.items():
        run_printed(command, *SMALLER[name])
        if name == "extend":
            continue
        new = Store.open("new")
        assert rules in new.design.outline.variants.values(), command
        assert own in [cell.agents[0] for cell in new.cells], command
        shutil.rmtree("new")
    assert 32 in Folder.open(out).stored().values()
    assert Path("mine.weights").exists() == ("train" in names)


def test_a_folder_keeps_its_weights_wherever_it_goes():
    study("learned:weights=sub/mine.weights", "g")
    shutil.rmtree("sub")
    Path("far").mkdir()
    shutil.move("g", "far/moved")
    experiments.report("far/moved")
    run_printed(commands("far/moved", "extend")[0], *SMALLER["extend"])
    assert 32 in Folder.open("far/moved").stored().values()


def test_a_folder_never_runs_a_bot_unasked():
    study("sub/my_bot.py:MyBot", "g")
    with pytest.raises(InputError, match=r"--agents sub.my_bot\.py:MyBot"):
        experiments.rebalance("g")


def test_the_games_that_it_asks_for_settle_the_question():
    card = 'super_joker = true\nsuper_joker_effects = ["move", "ballot"]\n'
    Path("s.toml").write_text(f"players = 3\n[variants.card]\n{card}")
    experiments.study("s.toml", agents="greedy", games=40, record=0, out="g", progress=False)
    asking = [
        each for each in json.loads(Path("g/verdict.json").read_text()) if each["games_needed"]
    ]
    assert asking
    for topic in asking:
        run_printed(topic["command"])
    assert not any(each["games_needed"] for each in json.loads(Path("g/verdict.json").read_text()))
