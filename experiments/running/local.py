"""Worker processes on this machine.

Each worker has a pipe of its own. The standard pools share one queue, so they cannot tell whose
chunk a killed worker held, and can wait for ever on a result that was half sent.
"""

import contextlib
import logging
import logging.handlers
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from multiprocessing.connection import wait
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from experiments.running.chunk import Chunk, Done, Failed, attempt
from experiments.running.logs import Relay, relay
from sim.errors import InputError, unknown

_GRACE_SECONDS = 1.0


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


def _serve(pipe: Any, handler: logging.Handler | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    outbox = _Outbox(pipe)
    logging.root.handlers = [handler or logging.handlers.QueueHandler(outbox)]  # type: ignore[arg-type]
    logging.root.setLevel(logging.INFO)
    logging.captureWarnings(True)
    with contextlib.suppress(EOFError, OSError):
        while (chunk := pipe.recv()) is not None:
            outbox.put_nowait(attempt(chunk))


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child inherits the mask, so Ctrl-C cannot catch it before it is ready."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


class _Worker:
    def __init__(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        # multiprocessing-logging needs fork. A killed worker breaks its queue, so none is shared.
        self.handler = MultiProcessingHandler("caid-log", Relay()) if method == "fork" else None
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, self.handler), daemon=True)
        self.process.start()
        far_end.close()
        self.chunk: Chunk | None = None

    def send(self, chunk: Chunk | None) -> None:
        self.chunk = chunk
        with contextlib.suppress(OSError):  # it has died, which `receive` will report
            self.pipe.send(chunk)

    def receive(self) -> Done | Failed | None:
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

    def end(self) -> threading.Thread:
        """Kill it if it still runs. Returns the thread that drains its log, which may never end."""
        self.process.kill()
        self.process.join()
        self.pipe.close()
        drain = threading.Thread(target=self.handler and self.handler.close, daemon=True)
        drain.start()
        return drain


class LocalPool:
    """A `Backend` that starts workers as they are needed, and replaces those that die."""

    def __init__(self, workers: int) -> None:
        self.cores = self.slots = workers
        self._method = start_method()
        self._workers: list[_Worker] = []

    def submit(self, chunk: Chunk) -> None:
        if all(worker.chunk for worker in self._workers):
            with _interrupts_held():
                self._workers.append(_Worker(self._method))
        next(worker for worker in self._workers if worker.chunk is None).send(chunk)

    def collect(self, timeout: float) -> list[tuple[Chunk, Done | Failed]]:
        wait([worker.pipe for worker in self._workers if worker.chunk], timeout)
        ended = []
        for worker in list(self._workers):
            if worker.chunk and (outcome := worker.receive()):
                ended.append((worker.chunk, outcome))
                worker.chunk = None
                if worker.pipe.closed:
                    self._workers.remove(worker)
        return ended

    def close(self) -> None:
        workers, self._workers = self._workers, []
        idle = [worker for worker in workers if worker.chunk is None]
        try:
            for worker in workers:
                if worker in idle:
                    worker.send(None)
                else:
                    worker.process.kill()
            # A forked worker flushes its log as it leaves; the others' lines have all arrived.
            for worker in idle if self._method == "fork" else ():
                worker.process.join(_GRACE_SECONDS)
        finally:
            drains = {worker: worker.end() for worker in workers}
        for worker in idle:
            drains[worker].join(_GRACE_SECONDS)
