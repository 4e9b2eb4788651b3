"""The studio's one folder: what a run plays into it, and the grid that it gives."""

import shutil
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from helpers import assert_same_tables
from small_studies import no_charts  # noqa: F401
from studios import SMALL

import experiments
from experiments.running.backlog import Backlog
from experiments.studio import jobs
from experiments.studio.findings import Findings, folder_of
from experiments.studio.runs import Runs
from experiments.studio.versions import Versions
from experiments.words.say import Words

pytestmark = pytest.mark.slow
FILE, OUT = Path("studio.toml"), Path("results/studio")
CARD = '[rules]\nsuper_joker_effects = ["move", "ballot"]'
STUDY = SMALL.replace("games = 200", "games = 60").replace("[rules]", CARD)
STUDY += "super_move_militants = 2\n"
BOT = """
class Bot:
    def choose(self, view, legal, rng):
        return legal[{place}]
"""


def run(text=None):
    if text:
        FILE.write_text(text)
    jobs._play(FILE, jobs.Job(language="en", workers=1))


def findings():
    return Findings(Words(), Versions(FILE))


def test_after_any_edits_the_folder_is_what_the_command_line_gives():
    run(STUDY + "[variants.Gone]\nsupply = 9\n")
    FILE.write_text(STUDY.replace("Mine", "Short") + "[variants.Paid]\neffect.move.cost = 1\n")
    assert list(findings().played) == ["Printed", "Short"] and findings().waiting == ["Paid"]
    run()
    plain = experiments.study(FILE, out="plain", workers=1, progress=False)
    assert findings().is_finished and folder_of(FILE) == OUT
    assert experiments.load(OUT).versions.equals(plain.versions)
    assert_same_tables(OUT, "plain")
    shown = [row.version.judged.topics for row in findings().grid.rows]
    assert [each["seats"].status for each in shown] == [
        plain._reading.judge(name).topics["seats"].status for name in ("Printed", "Short", "Paid")
    ]


def test_a_version_that_is_added_or_renamed_plays_only_what_is_new(monkeypatch):
    played, finish = Counter(), Backlog.finish

    def noted(self, chunk, done):
        agents = tuple(each.label for each in chunk.agents)
        played.update((chunk.rules, agents, n) for n in range(chunk.first, chunk.last + 1))
        finish(self, chunk, done)

    monkeypatch.setattr(Backlog, "finish", noted)
    run(STUDY)
    run(STUDY.replace("Mine", "Short") + "[variants.New]\nsupply = 9\n")
    assert set(played.values()) == {1} and any(rules.supply == 9 for rules, _, _ in played)


def test_deleted_games_and_an_edited_bot_are_played_again():
    Path("bot.py").write_text(BOT.format(place=0))
    study = 'agents = ["bot.py:Bot"]\ngames = 4\n[variants.Mine]\nmax_rounds = 1\n'
    run(study.replace("[variants", "[rules]\nmax_rounds = 2\n[variants"))
    first = pd.read_parquet(OUT / "players")
    shutil.rmtree(OUT / "games")
    run()
    assert len(pd.read_parquet(OUT / "games")) == 8
    Path("bot.py").write_text(BOT.format(place=-1))
    run()
    assert len(pd.read_parquet(OUT / "games")) == 8
    assert not pd.read_parquet(OUT / "players").equals(first)


def test_a_run_that_was_cut_off_waits_to_be_asked_if_it_names_a_bot():
    Path("bot.py").write_text("open('ran', 'w')\n" + BOT.format(place=0))
    FILE.write_text(STUDY.replace("greedy", "bot.py:Bot"))
    jobs.write_status(FILE, jobs.RunState(running=True))
    runs = Runs(FILE, 1)
    runs.resume("en")
    assert not runs.status.running and findings().waiting == ["Printed", "Mine"]
    runs.close()
    assert not Path("ran").exists()
