"""A bot that never answers is named, wherever it is played."""

import re
import threading
from pathlib import Path

import pytest
from forked import Command
from helpers import wait_for

from agents.bots import ON_DECISION
from experiments.running import delays, progress, runner
from sim import Game

NOTICE = "for bot loop.py:Loop in game 1 (round 1, movement, decision 1, seat 1 to act)"
SLEEPS = "while True: time.sleep(0.01)"
HOLDS_THE_GIL = "ctypes.PyDLL(None).sleep(1000)"


def looping(body, *words, **options):
    Path("loop.py").write_text(
        "import ctypes, time\nclass Loop:\n    def choose(self, view, legal, rng):\n"
        f"        open('stuck', 'w').close()\n        {body}\n"
    )
    return Command(*words, "--workers", 1, "--out", "out", **options)


def in_process():
    runner.Runner.local_pool = lambda _: None


@pytest.mark.parametrize(
    ("body", "before"), [(SLEEPS, None), (HOLDS_THE_GIL, None), (SLEEPS, in_process)]
)
def test_a_notice_names_it_and_so_does_ctrl_c(body, before, monkeypatch):
    monkeypatch.setattr(delays, "NOTICE_SECONDS", 0.2)
    monkeypatch.setattr(delays, "INTERRUPTED_SECONDS", 0.2)
    with looping(body, "run", "--agents", "loop.py:Loop", before=before) as command:
        wait_for(lambda: NOTICE in command.stderr)
        command.press_ctrl_c()
        assert command.wait().returncode == 130
    assert NOTICE in Path("out/run.log").read_text() and command.stderr.count(NOTICE) > 1
    assert Game()._position() in NOTICE and "Traceback" not in command.stderr


@pytest.mark.parametrize(
    "words",
    [["run", "--agents", "loop.py:Loop"], ["tournament", "--agents", "loop.py:Loop,random"]],
)
def test_ctrl_c_names_it_before_any_notice(words, monkeypatch):
    """A tournament first times each agent, in the parent."""
    monkeypatch.setattr(delays, "NOTICE_SECONDS", 1e9)
    monkeypatch.setattr(delays, "INTERRUPTED_SECONDS", 0.0)
    with looping(SLEEPS, *words) as command:
        wait_for(Path("stuck").exists)
        command.press_ctrl_c()
        assert command.wait().returncode == 130 and command.stderr.count(NOTICE) == 1


def test_ctrl_c_names_a_bot_that_is_stuck_before_its_thread_is_known_to_have_started(
    monkeypatch, capsys
):
    def bot():
        ON_DECISION.get()("the bot")
        deciding.set()

    def start_slowly(thread):
        start(thread)
        deciding.wait()
        raise KeyboardInterrupt

    start, deciding = threading.Thread.start, threading.Event()
    monkeypatch.setattr(delays, "INTERRUPTED_SECONDS", 0.0)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(threading.Thread, "start", start_slowly)
        delays.watched(bot)
    assert "for the bot" in capsys.readouterr().err


@pytest.fixture
def clock(monkeypatch):
    class Clock:
        now = 0.0

        def monotonic(self):
            return self.now

    made = Clock()
    monkeypatch.setattr(progress, "time", made)
    monkeypatch.setattr(delays, "time", made)
    return made


def test_notices_thin_out_and_a_bot_that_answers_gets_none(clock):
    decision, said = delays.Decision(), []
    notices = delays.Notices(decision.delays, said.append)
    for clock.now in range(400):
        if clock.now <= 200 and clock.now % 5 == 0:
            decision.note("the bot")
        with notices.watching():
            pass
    assert [re.search(r"Waiting (.*?) for", line)[1] for line in said] == [
        *("10 s", "30 s", "70 s", "2 min")
    ]


def test_the_progress_line_gives_up_an_estimate_that_has_passed(clock, capsys):
    bar = progress.ProgressBar(shown=True)
    bar.start(10)
    for clock.now, played, left in [(11, 0, 0.2), (22, 1, 300), (33, 1, 300), (400, 1, 300)]:
        bar.update(played, left)
    assert capsys.readouterr().err.splitlines() == [
        "0 of 10 games, none finished for 11 s",
        "1 of 10 games, about 5 min left",
        "1 of 10 games, about 5 min left, none finished for 11 s",
        "1 of 10 games, none finished for 6 min",
    ]
