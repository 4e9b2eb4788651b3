"""A real Dask scheduler and real workers, on the loopback address."""

import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from distributed import Client
from helpers import CAID, EXAMPLES, assert_same_tables, caid, copy_of_the_sources, wait_for

import experiments
from experiments.running import cluster as backend

DASK = [sys.executable, "-m", "dask"]
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture
def cluster(tmp_path):
    address, processes, elsewhere = free_address(), [], tmp_path / "another machine"
    elsewhere.mkdir()

    def launch(*words, env=None):
        processes.append(
            subprocess.Popen(
                [*DASK, *words, *LOCAL], cwd=elsewhere, env=env, stderr=subprocess.DEVNULL
            )
        )
        return processes[-1]

    def add_workers(count, env=None):
        known = len(client.nthreads())
        workers = [
            launch("worker", address, "--nthreads", "1", "--no-nanny", env=env)
            for _ in range(count)
        ]
        client.wait_for_workers(known + count, timeout=60)
        return workers

    try:
        scheduler = launch("scheduler", "--port", address.rpartition(":")[2])
        client = Client(address, timeout=60, set_as_default=False)
        yield SimpleNamespace(
            address=address, client=client, add_workers=add_workers, scheduler=scheduler
        )
        client.close(timeout=2) if scheduler.poll() is None else None
    finally:
        for process in processes:
            process.kill()
            process.wait()


def start_run(cluster):
    words = ["run", "--games", "200000", "--scheduler", cluster.address, "--out", "remote"]
    process = subprocess.Popen(
        [*CAID, *words], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    wait_for(lambda: len(list(Path("remote/games").glob("0*"))) >= 2 or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()
    return process


def test_the_tables_equal_a_local_runs_though_a_worker_is_killed(cluster):
    workers = cluster.add_workers(2)
    process = start_run(cluster)
    in_flight = cluster.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
    workers[0].kill()
    _, errors = process.communicate(timeout=100)
    assert process.returncode == 0, errors
    assert 0 < in_flight <= 8  # two for each thread, and as many on their way out
    experiments.run(games=200_000, out="local", progress=False)
    assert_same_tables("remote", "local")
    assert "played games" in Path("remote/run.log").read_text()


def test_a_client_runs_a_bot_whose_file_is_gone(cluster, monkeypatch):
    cluster.add_workers(2)
    Path("my_bot.py").write_text((EXAMPLES / "my_bot.py").read_text())
    request = {"games": 16, "agents": "my_bot.py:MyBot,greedy,random,greedy", "progress": False}
    experiments.run(out="local", **request)
    submit = backend.Cluster.submit
    monkeypatch.setattr(
        backend.Cluster, "submit", lambda *a: (Path("my_bot.py").unlink(True), submit(*a))
    )
    experiments.run(out="remote", scheduler=cluster.client, **request)
    assert_same_tables("remote", "local")
    assert cluster.client.status == "running"


def test_a_worker_with_another_version_is_refused(cluster):
    environment = copy_of_the_sources()
    with Path("copy/sim/rules.py").open("a") as file:
        file.write("# another release\n")
    cluster.add_workers(1, environment | {"CAID_CACHE_DIR": str(Path("cache").absolute())})
    done = caid("run", "--scheduler", cluster.address, "--out", "out")
    assert (
        done.returncode == 2 and "has caid-sim version" in done.stderr and not Path("out").exists()
    )


def test_a_lost_scheduler_ends_the_run(cluster):
    cluster.add_workers(1)
    process = start_run(cluster)
    cluster.client.close()
    cluster.scheduler.kill()
    _, errors = process.communicate(timeout=100)
    assert process.returncode == 1 and "lost the Dask scheduler" in errors


def test_a_cluster_without_workers(cluster, monkeypatch):
    monkeypatch.setattr(backend, "NO_WORKER_SECONDS", 0.5)
    with pytest.raises(experiments.RunError, match="no worker"):
        experiments.run(scheduler=cluster.address, progress=False)


def test_an_unreachable_scheduler():
    done = caid("run", "--scheduler", free_address())
    assert (
        done.returncode == 2
        and "cannot be reached" in done.stderr
        and "Traceback" not in done.stderr
    )
