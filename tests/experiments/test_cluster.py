"""A real Dask scheduler and real workers, on the loopback address.

They live in this process, unless a test must kill one or keep something from it.
"""

import io
import itertools
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import dask
import pytest
from distributed import Client, LocalCluster
from distributed.core import Status
from editing import copy_of_the_sources
from forked import caid
from helpers import EXAMPLES, assert_same_tables, wait_for

import experiments
from agents.learned.weights_file import shipped, weights_bytes
from experiments.running import backlog, delays, remote
from experiments.running import cluster as backend
from experiments.running.runner import Runner
from experiments.stats import scan
from experiments.stats.block import Block
from sim import InputError

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
run = partial(experiments.run, games=60, agents="random", progress=False)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(backend, "WAIT_SECONDS", 0.05)
    monkeypatch.setattr(backend, "_LOOK_SECONDS", 0.02)
    monkeypatch.setattr(backend, "CONNECT_SECONDS", 100)
    monkeypatch.setattr(backend, "_BOTS_ANSWER_SECONDS", 100)
    monkeypatch.setattr(backlog, "BLOCK", 20)
    monkeypatch.setattr(delays, "NOTICE_SECONDS", 0.05)


@pytest.fixture
def cluster():
    """With no worker yet. Its workers' memory is this process's, so they must not watch it."""
    with LocalCluster(
        n_workers=0,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        memory_limit=0,
    ) as made:
        yield made


@pytest.fixture
def client(cluster):
    with Client(cluster, set_as_default=False) as made:
        yield made


@pytest.fixture
def launch(tmp_path):
    processes, elsewhere = [], tmp_path / "another machine"
    elsewhere.mkdir()

    def start(*words, env=None):
        command = [*DASK, *map(str, words), *LOCAL]
        processes.append(
            subprocess.Popen(command, cwd=elsewhere, env=env, stderr=subprocess.DEVNULL)
        )
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def add_process(launch, cluster, client):
    def add(env=None):
        known = len(client.nthreads())
        worker = launch("worker", cluster.scheduler_address, "--nthreads", 1, "--no-nanny", env=env)
        client.wait_for_workers(known + 1, timeout=100)
        return worker

    return add


@pytest.fixture
def in_background(cluster, monkeypatch):
    """Start a run and go on. One that is left unfinished is ended by its workers' leaving."""
    with ThreadPoolExecutor() as pool:
        yield lambda **request: pool.submit(run, scheduler=cluster.scheduler_address, **request)
        monkeypatch.setattr(backend, "NO_WORKER_SECONDS", 0)
        cluster.scale(0)


@pytest.fixture
def hears(capsys):
    heard = []

    def until(text):
        wait_for(lambda: heard.append(capsys.readouterr().err) or text in "".join(heard))

    return until


def add_threads(cluster, count):
    cluster.scale(count)
    cluster.wait_for_workers(count, timeout=100)
    return list(cluster.workers.values())


def set_status(cluster, worker, status):
    cluster.loop.add_callback(setattr, worker, "status", status)
    wait_for(lambda: cluster.scheduler.workers[worker.address].status == status)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.mark.slow
def test_a_bot_whose_files_are_gone_plays_as_it_does_here_though_a_worker_is_killed(
    cluster, client, add_process, monkeypatch
):
    Path("bots").mkdir()
    shutil.copy(EXAMPLES / "my_bot.py", "bots/example.py")
    Path("bots/bot.py").write_text(
        "class Bot:\n    def choose(self, *asked):\n"
        "        from example import MyBot\n        return MyBot().choose(*asked)\n"
    )
    monkeypatch.setattr(backlog, "BLOCK", 2)
    request = {"games": 16, "agents": "bots/bot.py:Bot,greedy,random,greedy"}
    run(out="local", **request)
    worker, submit, in_flight = add_process(), backend.Cluster.submit, []

    def meddling(self, chunk):
        shutil.rmtree("bots", ignore_errors=True)
        future = submit(self, chunk)
        in_flight.append(len(self._sent))
        if list(Path("remote/games").glob("0*")) and worker.poll() is None:
            worker.kill()
            worker.wait()
            cluster.scale(1)
        return future

    monkeypatch.setattr(backend.Cluster, "submit", meddling)
    with dask.config.set({"distributed.adaptive.target-duration": "1ms"}):
        run(out="remote", scheduler=client, **request)
    assert_same_tables("remote", "local")
    assert max(in_flight) == 2  # for each thread, when no more are needed to show the work
    assert f" {worker.pid} caid.worker INFO played games" in Path("remote/run.log").read_text()
    assert worker.returncode == -9 and client.status == "running"


@pytest.mark.slow
def test_weights_reach_a_worker_that_cannot_read_their_file(cluster, client, monkeypatch):
    Path("my.weights").write_bytes(weights_bytes(-shipped().values, shipped().about))
    request = {"games": 4, "agents": "learned:weights=my.weights,learned,random,random"}
    run(out="local", **request)
    submit = backend.Cluster.submit

    def without_the_file(self, chunk):
        Path("my.weights").unlink(missing_ok=True)
        return submit(self, chunk)

    monkeypatch.setattr(backend.Cluster, "submit", without_the_file)
    add_threads(cluster, 1)
    run(out="remote", scheduler=client, **request)
    assert_same_tables("remote", "local")


def test_a_worker_that_outlives_a_run_keeps_nothing_of_a_bot(cluster, client, monkeypatch):
    Path("bot.py").write_text(
        "import functools, os, pathlib\nSHIFT = int(os.environ.get('SHIFT', 0))\n"
        "place = functools.cache(lambda: int(pathlib.Path('place.txt').read_text()))\n"
        "class Bot:\n    def choose(self, view, legal, rng): return legal[place() + SHIFT]\n"
    )
    add_threads(cluster, 1)
    play = partial(run, games=2, agents="bot.py:Bot", scheduler=client)
    Path("place.txt").write_text("0")
    before = play(out="old").games
    Path("place.txt").write_text("-1")
    with pytest.raises(InputError, match=r"place\.txt, which the bot"):
        play(out="old", games=3)
    assert not play(out="new").games.equals(before)
    monkeypatch.setenv("SHIFT", "1")
    with pytest.raises(InputError, match="a bot has changed"):
        play(out="new")


def test_a_chunk_holds_nothing_of_this_platform(cluster, client, monkeypatch):
    class Elsewhere(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module.partition(".")[0])
            return super().find_class(module, name)

    def submit(task, **options):
        return real(Elsewhere(io.BytesIO(pickle.dumps(task))).load(), **options)

    real, modules = client.submit, set()
    monkeypatch.setattr(client, "submit", submit)
    add_threads(cluster, 1)
    lineup = f"{EXAMPLES}/my_bot.py:MyBot,random,random,random"
    for settings in ({}, {"board": EXAMPLES / "ring.csv"}):
        assert len(run(games=1, agents=lineup, settings=settings, scheduler=client).games) == 1
    assert modules - {"functools", "builtins"} == {"sim", "agents", "experiments"}


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(cluster, add_process):
    environment = copy_of_the_sources()
    with Path("copy/sim/rules.py").open("a") as file:
        file.write("# another release\n")
    add_process(environment | {"CAID_CACHE_DIR": str(Path("cache").absolute())})
    with pytest.raises(InputError, match="has caid-sim version"):
        run(scheduler=cluster.scheduler_address, out="out")
    assert not Path("out").exists()


@pytest.mark.slow
def test_a_lost_scheduler_ends_the_run(launch, monkeypatch):
    scheduler = launch("scheduler", "--port", 0, "--scheduler-file", "address.json")
    file, submit = "another machine/address.json", backend.Cluster.submit
    wait_for(Path(file).exists)
    with Client(scheduler_file=file, set_as_default=False) as client:
        address = client.scheduler.address
    monkeypatch.setattr(backend.Cluster, "submit", lambda *a: (submit(*a), scheduler.kill())[0])
    monkeypatch.setattr(backend, "_ANSWER_SECONDS", 2)
    with pytest.raises(experiments.RunError, match="lost the Dask scheduler"):
        run(scheduler=address)


def test_a_cluster_without_workers(cluster, monkeypatch):
    monkeypatch.setattr(backend, "NO_WORKER_SECONDS", 0)
    with pytest.raises(experiments.RunError, match="no worker"):
        run(scheduler=cluster.scheduler_address)


@pytest.mark.slow
def test_a_cluster_that_is_slow_to_start_is_waited_for(cluster, in_background, hears, monkeypatch):
    class TenMinutesLater:
        sleep, now = backend.time.sleep, backend.time.monotonic

        def monotonic(self):
            return self.now() + 600

    results = in_background()
    hears("for a Dask worker: the scheduler has none")
    monkeypatch.setattr(backend, "time", TenMinutesLater())
    hears("Waiting 10 min")
    add_threads(cluster, 1)
    assert len(results.result(100).games) == 60


def test_paused_workers_are_not_present(cluster, in_background, hears):
    (worker,) = add_threads(cluster, 1)
    set_status(cluster, worker, Status.paused)
    results = in_background()
    hears("for a Dask worker: all are paused")
    set_status(cluster, worker, Status.running)
    assert len(results.result(100).games) == 60


@pytest.mark.slow
def test_a_paused_workers_chunks_go_to_another(cluster, in_background, monkeypatch):
    (worker,) = add_threads(cluster, 1)
    cluster.sync(cluster.scheduler.extensions["stealing"].stop)
    go, attempt = threading.Event(), remote.attempt
    monkeypatch.setattr(remote, "attempt", lambda chunk: go.wait(100) and attempt(chunk))
    results = in_background()
    wait_for(lambda: worker.state.ready)
    set_status(cluster, worker, Status.paused)
    go.set()
    cluster.scale(2)
    assert len(results.result(100).games) == 60


@pytest.mark.slow
def test_an_adaptive_cluster_grows(cluster, in_background, monkeypatch):
    """Chunks last an eighth of the target here, so a thread is shown sixteen."""

    def held_after_the_first(chunk):
        # Dask may start the chunks in any order, so the first is whichever runs first.
        if next(started) > 0:
            grown.wait()
        return chunk()

    started, grown = itertools.count(), threading.Event()
    monkeypatch.setattr(remote, "attempt", held_after_the_first)
    clock = SimpleNamespace(perf_counter=itertools.count(step=0.125).__next__)
    monkeypatch.setattr(remote, "time", clock)
    monkeypatch.setattr(backlog, "BLOCK", 1)
    with dask.config.set({"distributed.adaptive.target-duration": "1s"}):
        adaptive = cluster.adapt(minimum=0, maximum=1, interval="50ms")
        results = in_background(games=30, record=0)
        try:
            wait_for(lambda: len(cluster.scheduler.tasks) >= 16)
            adaptive = cluster.adapt(minimum=0, maximum=4, interval="50ms")
            wait_for(lambda: len(cluster.scheduler.workers) == 4)
        finally:
            grown.set()
        assert len(results.result(100).games) == 30
        adaptive.stop()


def test_a_stuck_bot_is_named(cluster, in_background, hears):
    Path("loop.py").write_text(
        "import os, time\nclass Loop:\n    def choose(self, view, legal, rng):\n"
        f"        while os.path.exists({str(Path('loop.py').absolute())!r}): time.sleep(0.01)\n"
        "        return legal[0]\n"
    )
    add_threads(cluster, 1)
    results = in_background(agents="loop.py:Loop", games=1)
    try:
        hears("for bot loop.py:Loop in game 1 (round 1, movement, decision 1, seat 1 to act)")
    finally:
        Path("loop.py").unlink()
    assert len(results.result(100).games) == 1


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(backend, "CONNECT_SECONDS", 0.2)
    done = caid("run", "--scheduler", free_address())
    assert done.returncode == 2
    assert "cannot be reached" in done.stderr and "Traceback" not in done.stderr


def test_a_report_is_summed_on_the_workers_with_no_shared_disk(
    cluster, add_process, studied, monkeypatch
):
    """The folder has a relative path, which the worker's own directory lacks."""
    shutil.copytree(studied.path, "out")
    add_process()
    monkeypatch.setattr(scan, "SPREAD_FROM", 0)
    monkeypatch.setattr(Block, "column", None)  # so that this process can sum nothing
    with Runner(scheduler=cluster.scheduler_address).analysing():
        results = experiments.load("out")
        assert results.effects.equals(studied.effects) and results.summary.equals(studied.summary)
