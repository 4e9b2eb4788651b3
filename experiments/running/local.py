"""Worker processes on this machine.

Each worker has a pipe of its own. The standard pools share one queue, so they cannot tell whose
task a killed worker held, and can wait for ever on a result that was half sent.
"""

import contextlib
import logging
import logging.handlers
import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import wait
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from agents.bots import ON_DECISION
from experiments.running.backend import Failed, Task
from experiments.running.interrupts import shielding_children
from experiments.running.logs import Relay, relay
from experiments.running.watch import Delay, Desk
from sim.errors import InputError, unknown

_GRACE_SECONDS, _LEAVING_SECONDS = 1.0, 3.0
_MOST_WAITED = 60  # Windows cannot wait on many more pipes at once


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    methods = multiprocessing.get_all_start_methods()
    chosen = os.environ.get("CAID_START_METHOD") or multiprocessing.get_start_method(
        allow_none=True
    )
    if chosen is not None and chosen not in methods:
        raise InputError(f"CAID_START_METHOD: {unknown('start method', chosen, methods)}")
    return chosen or methods[0]


class _Outbox:
    """The worker's end of its pipe, which a QueueHandler can write to as well."""

    def __init__(self, pipe: Any) -> None:
        self._pipe, self._lock = pipe, threading.Lock()

    def put_nowait(self, message: object) -> None:
        with self._lock:
            self._pipe.send(message)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve(pipe: Any, handler: logging.Handler | None, desk: Desk) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    ON_DECISION.set(desk.note)
    outbox = _Outbox(pipe)
    logging.root.handlers = [handler or logging.handlers.QueueHandler(outbox)]  # type: ignore[arg-type]
    logging.root.setLevel(logging.INFO)
    logging.captureWarnings(True)
    with contextlib.suppress(EOFError, OSError):
        while (task := pipe.recv()) is not None:
            outbox.put_nowait(task.attempt())
    if handler:
        handler.handle(logging.makeLogRecord({"name": Relay.LAST}))


class _Worker:
    def __init__(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self.relay = Relay()
        # multiprocessing-logging needs fork. A killed worker breaks its queue, so none is shared.
        self.handler = MultiProcessingHandler("caid-log", self.relay) if method == "fork" else None
        self.pipe, far_end = context.Pipe()
        self.desk: Desk = context.RawValue(Desk)
        arguments = (far_end, self.handler, self.desk)
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        far_end.close()
        self.task: Task | None = None

    def send(self, task: Task | None) -> None:
        self.task = task
        with contextlib.suppress(OSError):  # it has died, which `receive` will report
            self.pipe.send(task)

    def receive(self) -> Any:
        """The outcome of its task, or None if it is still at work."""
        try:
            while self.pipe.poll():
                if not isinstance(message := self.pipe.recv(), logging.LogRecord):
                    return message
                relay(message)
            if self.process.is_alive():
                return None
        except (EOFError, OSError):
            self.process.join(_GRACE_SECONDS)
        self.end()
        code = self.process.exitcode
        how = (
            f"was killed by signal {-code} ({signal.strsignal(-code)})"
            if code < 0
            else f"exited with code {code}"
        )
        return Failed(f"its worker {how}")

    def end(self) -> None:
        """Kill it if it still runs."""
        self.process.kill()
        self.process.join()
        self.pipe.close()
        if self.handler:  # closing waits on a queue that a killed worker may have broken
            threading.Thread(target=self.handler.close, daemon=True).start()


class LocalPool:
    """A `Backend` that starts workers as they are needed, and replaces those that die."""

    def __init__(self, workers: int) -> None:
        self.cores = self.slots = workers
        self._method = start_method()
        self._workers: list[_Worker] = []

    def submit(self, task: Task) -> None:
        if all(worker.task for worker in self._workers):
            with shielding_children(self._method):
                self._workers.append(_Worker(self._method))
        next(worker for worker in self._workers if worker.task is None).send(task)

    def collect(self, timeout: float) -> list[tuple[Task, Any]]:
        pipes = [worker.pipe for worker in self._workers if worker.task]
        # Every worker is polled below, so those past the limit only need a short wait.
        wait(pipes[:_MOST_WAITED], timeout if len(pipes) <= _MOST_WAITED else min(timeout, 0.01))
        ended = []
        for worker in list(self._workers):
            if worker.task and (outcome := worker.receive()):
                ended.append((worker.task, outcome))
                worker.task = None
                if worker.pipe.closed:
                    self._workers.remove(worker)
        return ended

    def delays(self) -> list[Delay]:
        return [delay for worker in self._workers if worker.task for delay in worker.desk.delays()]

    def close(self) -> None:
        workers, self._workers = self._workers, []
        idle = [worker for worker in workers if worker.task is None]
        try:
            for worker in workers:
                if worker in idle:
                    worker.send(None)
                else:
                    worker.process.kill()
            # A forked worker flushes its log as it leaves; the others' lines have all arrived.
            for worker in idle if self._method == "fork" else ():
                worker.process.join(_LEAVING_SECONDS)
                if worker.process.exitcode == 0:
                    worker.relay.heard_all.wait(_LEAVING_SECONDS)
        finally:
            for worker in workers:
                worker.end()
