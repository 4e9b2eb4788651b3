"""Workers on this machine.

Each has a pipe of its own. Pebble's and loky's share one, so a worker that is killed while it sends
a result leaves all the others waiting for ever.
"""

import contextlib
import ctypes
import logging
import logging.handlers
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from multiprocessing import resource_tracker
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

from agents.bots import ON_DECISION
from experiments.running.delays import Decision, Delay, in_thread
from experiments.running.logs import Relay, collected, relay
from experiments.running.pool import Failed, Pool, Task, attempt
from sim.errors import InputError, unknown
from sim.language import say

_GRACE_SECONDS = 1.0  # for a dying worker to give its own exit code


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str:
    methods = multiprocessing.get_all_start_methods()
    default = multiprocessing.get_start_method(allow_none=True) or methods[0]
    chosen = os.environ.get("CAID_START_METHOD") or default
    if chosen not in methods:
        raise InputError(f"CAID_START_METHOD: {unknown('start method', chosen, methods)}")
    return chosen


def shielding_children(method: str) -> contextlib.AbstractContextManager[None]:
    """Ctrl-C cannot catch a worker before it is ready. The parent answers for both."""
    return _blocked(method) if hasattr(signal, "pthread_sigmask") else _ignored()


@contextlib.contextmanager
def _blocked(method: str) -> Iterator[None]:
    """A child inherits the mask, and the parent gets its Ctrl-C afterwards."""
    if method != "fork":
        resource_tracker.ensure_running()  # starting it later would unblock the signal
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


@contextlib.contextmanager
def _ignored() -> Iterator[None]:
    """Windows has no mask, but a child inherits being deaf. So, for an instant, is the parent."""
    with contextlib.ExitStack() as stack:
        previous = signal.getsignal(signal.SIGINT)
        if previous is not None and threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, previous)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
        if sys.platform == "win32" and hasattr(ctypes, "windll"):
            set_ignoring = ctypes.windll.kernel32.SetConsoleCtrlHandler
            stack.callback(set_ignoring, None, False)
            set_ignoring(None, True)
        yield


class _PipeHandler(logging.handlers.QueueHandler):
    """A worker's end of its pipe. The handler's lock keeps records and outcomes apart."""

    queue: Any
    lock: Any

    def enqueue(self, message: object) -> None:
        with self.lock:
            self.queue.send(message)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _serve(pipe: Any, handler: logging.Handler | None, decision: Decision) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    ON_DECISION.set(decision.note)
    to_parent = _PipeHandler(pipe)
    handler = handler or to_parent
    logging.root.handlers = [handler]
    logging.root.setLevel(logging.INFO)
    logging.captureWarnings(True)
    with contextlib.suppress(EOFError, OSError):
        while True:
            outcome = attempt(pipe.recv())
            print(end="", flush=True)  # what a bot has printed, since workers end by being killed
            handler.handle(logging.makeLogRecord({"name": Relay.END_OF_TASK}))
            to_parent.enqueue(outcome)


class _Worker:
    def __init__(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self._relay = Relay()
        # multiprocessing-logging needs fork. A killed worker breaks its queue, so none is shared.
        self._handler = MultiProcessingHandler("caid", self._relay) if method == "fork" else None
        self._pipe, far_end = context.Pipe()
        self.decision: Decision = context.RawValue(Decision)
        arguments = (far_end, self._handler, self.decision)
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        self._process.start()
        far_end.close()
        self.busy = self.ended = False

    def submit(self, task: Task) -> Future:
        self.busy = True
        # Not from the thread: pickling there would wait for a module that the caller is importing.
        with contextlib.suppress(OSError):  # it has died, which its outcome will say
            self._pipe.send(task)
        return in_thread(self._outcome)

    def _outcome(self) -> Any:
        """It is returned once all that the task logged is written."""
        with contextlib.suppress(EOFError, OSError):
            while self._process.is_alive() or self._pipe.poll():
                if not self._pipe.poll(_GRACE_SECONDS):
                    continue
                if not isinstance(message := self._pipe.recv(), logging.LogRecord):
                    self._relay.wait_for_end_of_task()
                    self.busy = False
                    return message
                self._relay.emit(message)
        self._process.join(_GRACE_SECONDS)
        if (code := self.end()) < 0:
            return Failed(
                say(
                    "its worker was killed by signal {number} ({name})",
                    number=-code,
                    name=signal.strsignal(-code),
                )
            )
        return Failed(say("its worker exited with code {code}", code=code))

    def end(self) -> int:
        """Kill it if it still runs, and return its exit code."""
        self.ended = True
        self._process.kill()
        while self._process.exitcode is None:  # `join` returns early if two threads call it
            time.sleep(0.001)
        if self._handler:  # closing waits on a queue that a killed worker may have broken
            threading.Thread(target=self._handler.close, daemon=True).start()
        return self._process.exitcode


class ProcessPool(Pool):
    """Starts workers as they are needed, and replaces those that die."""

    def __init__(self, workers: int) -> None:
        self.cores = self.slots = workers
        self._method = start_method()
        self._workers: list[_Worker] = []

    def submit(self, task: Task) -> Future:
        self._workers = [worker for worker in self._workers if not worker.ended]
        if all(worker.busy for worker in self._workers):
            with shielding_children(self._method):
                self._workers.append(_Worker(self._method))
        return next(worker for worker in self._workers if not worker.busy).submit(task)

    def delays(self) -> list[Delay]:
        living = [worker for worker in self._workers if not worker.ended]
        return [delay for worker in living for delay in worker.decision.delays()]

    def close(self) -> None:
        while self._workers:
            self._workers.pop().end()


class OneThread(Pool):
    """For a daemonic process, which may not have children."""

    cores = slots = 1

    def __init__(self) -> None:
        self._decision = Decision()

    def submit(self, task: Task) -> Future:
        return in_thread(lambda: self._do(task))

    def _do(self, task: Task) -> Any:
        ON_DECISION.set(self._decision.note)
        with collected() as records:
            outcome = attempt(task)
        relay(records)
        return outcome

    def delays(self) -> list[Delay]:
        return self._decision.delays()

    def close(self) -> None:
        """A thread cannot be stopped, but this one does not keep the process alive."""
