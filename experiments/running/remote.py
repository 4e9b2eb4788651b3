"""What runs on a Dask worker."""

import functools
import threading
import time
from pathlib import Path
from typing import Any

import agents
import experiments
import sim
from agents.bots import ON_DECISION
from experiments.running.delays import Decision, Delay
from experiments.running.logs import Records, collected
from experiments.running.pool import Failed, Task, attempt
from experiments.storage.manifest import package_version
from sim.kernels.cache import source_digest
from sim.language import lazily

SAME_RELEASE = lazily("Install the same release of caid-sim on the scheduler and on every worker.")
_LEFT_OVER = "It is left over from another run, and holds a thread until its worker is restarted."

_decisions: dict[int, tuple[str, Decision]] = {}  # by thread, with the run that it works for


@functools.cache
def release() -> str:
    """The version with a hash of the sources, since two checkouts can share a version."""
    packages = (Path(package.__path__[0]) for package in (sim, agents, experiments))
    return f"{package_version()} ({source_digest(*packages)})"


def do(task: Task, expected: str, run: str) -> tuple[Any, Records, float]:
    """The task's outcome, what it logged, and the seconds that it took."""
    if release() != expected:  # a worker that joined after the first check
        problem = f"a worker has caid-sim version {release()}, not {expected}. {SAME_RELEASE}"
        return Failed(problem, final=True), [], 0.0
    decision, start = Decision(), time.perf_counter()
    _decisions[threading.get_ident()] = (run, decision)
    token = ON_DECISION.set(decision.note)
    try:
        with collected() as records:
            return attempt(task), records, time.perf_counter() - start
    finally:
        ON_DECISION.reset(token)
        del _decisions[threading.get_ident()]


def delays(run: str) -> list[Delay]:
    """The decisions under way here."""
    return [
        delay if its_run == run else delay._replace(advice=_LEFT_OVER)
        for its_run, decision in list(_decisions.values())
        for delay in decision.delays()
    ]
