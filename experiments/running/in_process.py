"""Doing tasks in the calling process, for a daemonic one, which may not have children."""

import functools
from concurrent.futures import Future, wait
from typing import Any

from experiments.running.backend import Task, attempt_with_log
from experiments.running.logs import Records, relay_all
from experiments.running.watch import Delay, Desk, in_thread


class InProcess:
    """A `Backend` of one thread."""

    cores = slots = 1

    def __init__(self) -> None:
        self._desk = Desk()
        self._futures: dict[Future[tuple[Any, Records]], Task] = {}

    def submit(self, task: Task) -> None:
        self._futures[in_thread(functools.partial(attempt_with_log, task), self._desk)] = task

    def collect(self, timeout: float) -> list[tuple[Task, Any]]:
        ended = []
        for future in wait(self._futures, timeout).done:
            outcome, records = future.result()
            relay_all(records)
            ended.append((self._futures.pop(future), outcome))
        return ended

    def delays(self) -> list[Delay]:
        return self._desk.delays()

    def close(self) -> None:
        self._futures = {}
