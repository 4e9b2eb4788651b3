"""Real processes, stopped in every way."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest
from helpers import CAID, assert_same_tables, caid, wait_for

import experiments
from experiments.storage import files

LONG = ["run", "--games", "120000", "--set", "super_joker=true", "--workers", "2", "--out", "out"]
ENDLESS = ["run", "--agents", "ismcts:rollouts=1000000", "--workers", "2", "--out", "out"]


def running(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if alive(process)]


def busy_workers(process):
    busy = [
        child
        for child in psutil.Process(process.pid).children(recursive=True)
        if child.cpu_times().user > 0.2
    ]
    return busy if len(busy) == 2 else None


def chunks():
    return len(list(Path("out/games").glob("0*")))


@pytest.fixture
def start():
    started = []

    def launch(words, **environment):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(
            subprocess.Popen(
                [*CAID, *words], env=os.environ | environment, start_new_session=True, **pipes
            )
        )
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.communicate(timeout=30)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    experiments.run(games=120_000, settings={"super_joker": True}, out=out, progress=False)
    return out


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_ctrl_c_stops_a_search_and_says_how_to_resume(start, method):
    process = start(ENDLESS, CAID_START_METHOD=method)
    workers = wait_for(lambda: busy_workers(process))
    os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=30)  # one such game would take many minutes
    assert process.returncode == 130 and not running(workers)
    assert "To resume" in errors and "--out out" in errors and "Traceback" not in errors


def test_ctrl_c_stops_the_compiler(start):
    process = start(["run"], CAID_CACHE_DIR="cold")
    assert "Compiling" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert process.returncode == 130 and not list(Path("cold").rglob("loop.play_games*"))


def test_workers_leave_when_the_parent_is_killed(start):
    process = start(ENDLESS)
    workers = wait_for(lambda: busy_workers(process))
    process.kill()
    assert wait_for(lambda: not running(workers), 20)


def test_a_second_process_is_refused(start):
    process = start(ENDLESS)
    wait_for(lambda: busy_workers(process))
    second = caid(*ENDLESS)
    assert second.returncode == 2 and "another process" in second.stderr and process.poll() is None


def test_kill_9_loses_and_doubles_nothing(start, undisturbed):
    for more in (0, 1, 2):
        process, target = start(LONG), chunks() + more
        wait_for(lambda: Path("out/manifest.json").exists() and chunks() >= target)  # noqa: B023
        process.kill()
        process.communicate(timeout=30)
    assert 0 < len(pd.read_parquet("out/games")) < 120_000
    assert caid(*LONG).returncode == 0
    assert_same_tables("out", undisturbed)


@pytest.mark.parametrize("renames", range(5))
def test_a_kill_between_two_tables_of_a_chunk(renames):
    script = f"""
import os, pathlib, experiments
real, done = pathlib.Path.replace, []
def replace(path, target):
    if target.suffix == ".parquet":
        if len(done) == {renames}:
            os.kill(os.getpid(), 9)
        done.append(target)
    return real(path, target)
pathlib.Path.replace = replace
experiments.run(games=50, workers=1, out="out")
"""
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=100).returncode
        == -9
    )
    assert list(Path("out/games").iterdir()) and pd.read_parquet("out/games").empty
    for out in ("out", "whole"):
        experiments.run(games=50, out=out, progress=False)
    assert_same_tables("out", "whole", (*files.TABLES, "actions"))
    assert not list(Path("out").rglob(".partial*"))


def test_a_killed_workers_chunk_is_played_again(start, undisturbed):
    process = start(LONG)
    wait_for(lambda: busy_workers(process))[0].kill()
    process.communicate(timeout=100)
    assert process.returncode == 0
    assert "killed by signal 9" in Path("out/run.log").read_text()
    assert_same_tables("out", undisturbed)


def test_a_chunk_that_keeps_failing_ends_the_run_with_its_game():
    from sim import Game

    Path("bomb.py").write_text(
        "import os\nclass Bomb:\n    def choose(self, view, legal, rng):\n"
        f"        if view.militants == {Game(number=13).militants}: os._exit(7)\n        "
        "return legal[0]\n"
    )
    done = caid("run", "--games", 30, "--agents", "bomb.py:Bomb", "--out", "out")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "game 13 of variant run" in done.stderr and "exited with code 7" in done.stderr


def test_a_full_disk_leaves_a_resumable_folder(undisturbed):
    done = caid(
        *LONG, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    )
    assert (
        done.returncode == 1
        and "cannot write to out" in done.stderr
        and "Traceback" not in done.stderr
    )
    assert caid(*LONG).returncode == 0
    assert_same_tables("out", undisturbed)


@pytest.mark.skipif(
    not Path("/proc/self").exists(), reason="needs a folder that even root cannot write"
)
def test_an_unwritable_folder():
    done = caid("run", "--out", "/proc/caid-results")
    assert done.returncode == 1 and "cannot write to /proc/caid-results" in done.stderr


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_no_worker_log_line_is_lost(method):
    Path("chatty.py").write_text(
        "import logging\nclass Chatty:\n    def choose(self, view, legal, rng):\n"
        "        logging.getLogger('chatty').info('my turn')\n        return legal[0]\n"
    )
    done = caid(
        "run",
        "--games",
        12,
        "--agents",
        "chatty.py:Chatty",
        "--workers",
        2,
        "--out",
        "out",
        env=os.environ | {"CAID_START_METHOD": method},
    )
    log = Path("out/run.log").read_text()
    assert done.returncode == 0, done.stderr
    assert log.count("my turn") == pd.read_parquet("out/games")["decisions"].sum()
    assert log.count("INFO played") == chunks()
