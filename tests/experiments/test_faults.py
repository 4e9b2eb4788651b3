"""Real processes, stopped in every way."""

import contextlib
import os
import resource
import signal
from multiprocessing.connection import Connection
from pathlib import Path

import pandas as pd
import psutil
import pytest
from forked import Command, caid
from helpers import assert_same_tables, wait_for
from small_studies import charts_drawn_but_not_saved  # noqa: F401

import experiments
from experiments.running import backlog, warm
from experiments.running.chunk import Chunk
from experiments.storage import files
from sim import Game
from sim.kernels.cache import MAY_COMPILE, NotCompiled

GAMES = 2_400
LONG = ["run", "--games", GAMES, "--set", "super_joker=true", "--workers", 2, "--out", "out"]
ENDLESS = ["run", "--agents", "ismcts:rollouts=1000000", "--workers", 2, "--out", "out"]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(backlog, "BLOCK", 400)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    experiments.run(games=GAMES, settings={"super_joker": True}, out=out, progress=False)
    return out


@pytest.fixture(scope="module", autouse=True)
def loaded():
    """Here, once, rather than in every command that is forked."""
    warm.warm(["greedy", "ismcts"])


def running(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if alive(process)]


def busy_workers(command, seconds=0.1):
    assert command.returncode is None, command.stderr
    children = psutil.Process(command.pid).children(recursive=True)
    workers = [child for child in children if "resource_tracker" not in " ".join(child.cmdline())]
    busy = [worker for worker in workers if worker.cpu_times().user > seconds]
    return busy if len(busy) == 2 else None


def chunks():
    return len(list(Path("out/games").glob("0*")))


def hang_once_at(game):
    """Holds the run open however fast the machine is. The worker that hangs leaves its id."""
    attempt = Chunk.__call__

    def hanging(chunk):
        if chunk.first <= game <= chunk.last and not Path("hung").exists():
            Path("id").write_text(str(os.getpid()))
            Path("id").rename("hung")
            signal.pause()
        return attempt(chunk)

    return lambda: setattr(Chunk, "__call__", hanging)


@pytest.mark.parametrize("method", ["fork", pytest.param("spawn", marks=pytest.mark.slow)])
def test_ctrl_c_stops_a_search_and_says_how_to_resume(method):
    with Command(*ENDLESS, CAID_START_METHOD=method) as command:
        workers = wait_for(lambda: busy_workers(command))
        command.press_ctrl_c()
        errors = command.wait().stderr  # one such game would take many minutes
    assert command.returncode == 130 and not running(workers)
    assert "To resume" in errors and "--out out" in errors and "Traceback" not in errors


@pytest.mark.parametrize("has_a_cache", [True, False], ids=["in a worker", "in the caller"])
def test_ctrl_c_stops_the_compiler(has_a_cache, monkeypatch):
    def compile_for_ever():
        if not MAY_COMPILE.get():
            raise NotCompiled
        while True:
            with contextlib.suppress(KeyboardInterrupt):  # as numba's callbacks do
                Path("compiling").touch()
                signal.pause()

    monkeypatch.setattr(warm, "_go_over_a_game", compile_for_ever)
    monkeypatch.setattr(warm, "CACHE", has_a_cache)
    with Command("study", "--agents", "random", "--games", 8) as command:
        wait_for(Path("compiling").exists)
        command.press_ctrl_c()
        assert command.wait().returncode == 130 and "Traceback" not in command.stderr


def test_workers_leave_when_the_parent_is_killed():
    with Command(*ENDLESS) as command:
        workers = wait_for(lambda: busy_workers(command))
        command.kill()
    assert wait_for(lambda: not running(workers))


@pytest.mark.slow
def test_a_second_process_is_refused():
    with Command(*LONG, before=hang_once_at(1)) as first:
        wait_for(Path("hung").exists)
        second = caid(*LONG)
        assert second.returncode == 2 and "another process" in second.stderr
        assert first.returncode is None


@pytest.mark.slow
def test_kill_9_loses_and_doubles_nothing(undisturbed):
    for more in (0, 1, 2):
        Path("hung").unlink(missing_ok=True)
        target = min(chunks() + more, GAMES // 400 - 1)
        with Command(*LONG, before=hang_once_at(GAMES)) as command:
            wait_for(lambda: Path("out/manifest.json").exists() and chunks() >= target)  # noqa: B023
            workers = psutil.Process(command.pid).children()
            command.kill()
        wait_for(lambda: not running(workers))  # noqa: B023 (they hold the folder's lock)
    assert 0 < len(pd.read_parquet("out/games")) < GAMES
    assert caid(*LONG).returncode == 0
    assert_same_tables("out", undisturbed)


@pytest.mark.slow
@pytest.mark.parametrize("renames", range(5))
def test_a_kill_between_two_tables_of_a_chunk(renames):
    real, done = Path.replace, []

    def replace(path, target):
        if target.suffix == ".parquet":
            if len(done) == renames:
                os.kill(os.getpid(), 9)
            done.append(target)
        return real(path, target)

    words = ["run", "--games", 50, "--workers", 1, "--out", "out"]
    assert caid(*words, before=lambda: setattr(Path, "replace", replace)).returncode == -9
    assert list(Path("out/games").iterdir()) and pd.read_parquet("out/games").empty
    for out in ("out", "whole"):
        experiments.run(games=50, out=out, progress=False)
    assert_same_tables("out", "whole", (*files.TABLES, "actions"))
    assert not list(Path("out").rglob(".partial*"))


@pytest.mark.slow
def test_a_killed_workers_chunk_is_played_again(undisturbed):
    with Command(*LONG, before=hang_once_at(1_000)) as command:
        wait_for(Path("hung").exists)
        os.kill(int(Path("hung").read_text()), signal.SIGKILL)
        assert command.wait().returncode == 0
    assert "killed by signal 9" in Path("out/run.log").read_text()
    assert_same_tables("out", undisturbed)


def test_a_worker_that_is_killed_halfway_through_its_result_holds_up_no_other(undisturbed):
    def send_half_and_die(pipe, data, *rest):
        if os.getpid() != os.getsid(0) and len(data) > 10_000 and not Path("died").exists():
            Path("died").touch()
            send(pipe, data[: len(data) // 2])
            os.kill(os.getpid(), signal.SIGKILL)
        send(pipe, data, *rest)

    send = Connection._send
    done = caid(*LONG, before=lambda: setattr(Connection, "_send", send_half_and_die))
    assert done.returncode == 0 and "killed by signal 9" in Path("out/run.log").read_text()
    assert_same_tables("out", undisturbed)


@pytest.mark.slow
def test_a_chunk_that_keeps_failing_ends_the_run_with_its_game():
    Path("bomb.py").write_text(
        "import os\nclass Bomb:\n    def choose(self, view, legal, rng):\n"
        f"        if view.militants == {Game(number=13).militants}: os._exit(7)\n        "
        "return legal[0]\n"
    )
    done = caid("run", "--games", 16, "--agents", "bomb.py:Bomb", "--out", "out")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "game 13 of variant run" in done.stderr and "exited with code 7" in done.stderr


@pytest.mark.slow
def test_a_full_disk_leaves_a_resumable_folder(undisturbed):
    done = caid(*LONG, before=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert done.returncode == 1 and Path("out/manifest.json").exists()
    assert "cannot write to out" in done.stderr and "Traceback" not in done.stderr
    assert caid(*LONG).returncode == 0
    assert_same_tables("out", undisturbed)


@pytest.mark.skipif(
    not Path("/proc/self").exists(), reason="needs a folder that even root cannot write"
)
def test_an_unwritable_folder():
    done = caid("run", "--out", "/proc/caid-results")
    assert done.returncode == 1 and "cannot write to /proc/caid-results" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_no_worker_log_line_is_lost(method):
    Path("chatty.py").write_text(
        "import logging\nclass Chatty:\n    def choose(self, view, legal, rng):\n"
        "        logging.getLogger('chatty').info('my turn')\n        return legal[0]\n"
    )
    words = ["run", "--games", 6, "--agents", "chatty.py:Chatty", "--workers", 2, "--out", "out"]
    done = caid(*words, CAID_START_METHOD=method)
    log = Path("out/run.log").read_text()
    assert done.returncode == 0, done.stderr
    assert log.count("my turn") == pd.read_parquet("out/games")["decisions"].sum()
    assert log.count("INFO played") == chunks()
