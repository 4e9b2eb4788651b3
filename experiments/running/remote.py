"""What runs on a Dask worker."""

import functools
import threading
from pathlib import Path
from typing import Any

import agents
import experiments
import sim
from agents.bots import ON_DECISION
from experiments.running.backend import Failed, Task, attempt_with_log
from experiments.running.logs import Records
from experiments.running.watch import Delay, Desk
from experiments.storage.manifest import package_version
from sim.kernels.cache import source_digest

SAME_RELEASE = "Install the same release of caid-sim on the scheduler and on every worker."

_desks: dict[int, tuple[str, Desk]] = {}  # by thread, with the run that it works for


@functools.cache
def release() -> str:
    """The version with a hash of the sources, since two checkouts can share a version."""
    packages = (Path(package.__path__[0]) for package in (sim, agents, experiments))
    return f"{package_version()} ({source_digest(*packages)})"


def attempt(task: Task, expected: str, run: str) -> tuple[Any, Records]:
    if release() != expected:  # a worker that joined after the first check
        problem = f"a worker has caid-sim version {release()}, not {expected}. {SAME_RELEASE}"
        return Failed(problem, final=True), []
    desk = Desk()
    _desks[threading.get_ident()], token = (run, desk), ON_DECISION.set(desk.note)
    try:
        return attempt_with_log(task)
    finally:
        ON_DECISION.reset(token)
        del _desks[threading.get_ident()]


def delays(run: str) -> list[tuple[bool, Delay]]:
    """The decisions under way here, each with whether it belongs to that run."""
    return [(its == run, delay) for its, desk in list(_desks.values()) for delay in desk.delays()]
