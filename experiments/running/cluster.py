"""Doing tasks on a Dask cluster. They and their results go over the network, not through a disk."""

import contextlib
import functools
import math
import time
import uuid
import warnings
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future
from typing import Any

from experiments.console import duration
from experiments.errors import RunError
from experiments.extras import require
from experiments.running import remote
from experiments.running.chunk import Chunk
from experiments.running.delays import Delay
from experiments.running.logs import relay
from experiments.running.pool import WAIT_SECONDS, Failed, Pool, Task
from experiments.running.remote import SAME_RELEASE, release
from sim.errors import InputError
from sim.language import lazily, say

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 3600.0  # a batch queue or a cloud can take long to grant the first one
_ANSWER_SECONDS, _BOTS_ANSWER_SECONDS, _LOOK_SECONDS = 30.0, 2.0, 1.0
# For each thread, at least one task under way and one waiting, so that it never idles.
_LEAST_DEPTH, _MOST_DEPTH, _MOST_EXTRA_TASKS = 2, 128, 2000
_GROWTH = 2.0  # an adaptive cluster is shown work for this many times its size
_NO_WORKER = lazily("Start one with `dask worker ADDRESS`, unless the cluster is still starting.")
_PAUSED = lazily("Dask pauses a worker that is short of memory: raise its --memory-limit.")


@contextlib.contextmanager
def _reaching_the_scheduler() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise RunError(
            "lost the Dask scheduler ({error!r}). Restart it, then resume.", error=error
        ) from None


def _target_seconds() -> float:
    """An adaptive cluster asks for the threads that would finish its tasks in this time."""
    import dask.config
    import dask.utils

    return dask.utils.parse_timedelta(dask.config.get("distributed.adaptive.target-duration"))


class Cluster(Pool):
    """On a scheduler's address, or on a `Client`, which is left open.

    Dask's own executor would fetch every result at once, and leave tasks with a paused worker.
    """

    def __init__(self, scheduler: Any) -> None:
        dask = require("distributed", "cluster")
        self._own = isinstance(scheduler, str)
        if not (self._own or isinstance(scheduler, dask.Client)):
            raise InputError(
                "scheduler must be an address or a Dask Client, not {scheduler!r}.",
                scheduler=scheduler,
            )
        try:
            self._client = (
                dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                if self._own
                else scheduler
            )
        except Exception as error:
            raise InputError(
                "--scheduler {scheduler}: cannot be reached ({error}). Check the address, and "
                "that `dask scheduler` is running.",
                scheduler=scheduler,
                error=error,
            ) from None
        self._run = uuid.uuid4().hex
        self._sent: dict[Future, tuple[Task, Any]] = {}  # with Dask's own future
        self._task_seconds: deque[float] = deque(maxlen=20)
        self._looked_at = self._seen_worker_at = time.monotonic()
        self._threads, self._depth = 0, _LEAST_DEPTH
        self._paused: list[str] = []
        self._deciding: list[Delay] = []
        try:
            self._count_workers()
            self._check_releases()
        except BaseException:
            self.close()
            raise

    def _check_releases(self) -> None:
        try:
            releases = self._client.run(release)
        except Exception as error:
            raise InputError(
                "a worker cannot run caid-sim ({error!r}). {same_release}",
                error=error,
                same_release=SAME_RELEASE,
            ) from None
        for address, theirs in releases.items():
            if theirs != release():
                raise InputError(
                    "worker {address} has caid-sim version {theirs}, and this machine {release}. "
                    "{same_release}",
                    address=address,
                    theirs=theirs,
                    release=release(),
                    same_release=SAME_RELEASE,
                )

    def _ask(self, question: str, **arguments: Any) -> Any:
        with _reaching_the_scheduler():
            call = getattr(self._client.scheduler, question)
            return self._client.sync(call, callback_timeout=_ANSWER_SECONDS, **arguments)

    def _count_workers(self) -> None:
        present, running = self._ask("ncores"), self._ask("ncores_running")
        self._threads, self._paused = sum(running.values()), list(present.keys() - running.keys())
        self.cores = max(self._threads, 1)
        extra = min(self.cores * (self._depth - _LEAST_DEPTH), _MOST_EXTRA_TASKS)
        self.slots = self.cores * _LEAST_DEPTH + extra
        if self._threads:
            self._seen_worker_at = time.monotonic()

    def _look(self) -> None:
        if self._task_seconds:
            # Dask sizes an adaptive cluster by the work queued. Short runs never queue much.
            usual = max(sum(self._task_seconds) / len(self._task_seconds), 1e-3)
            wanted = math.ceil(_GROWTH * _target_seconds() / usual)
            self._depth = max(min(wanted, 2 * self._depth, _MOST_DEPTH), _LEAST_DEPTH)
        self._count_workers()
        if not self._threads and time.monotonic() - self._seen_worker_at > NO_WORKER_SECONDS:
            raise RunError(
                "the Dask scheduler has had no {worker} for {time}. {advice} Then resume.",
                worker=say("worker that is not paused") if self._paused else say("worker"),
                time=duration(NO_WORKER_SECONDS),
                advice=_PAUSED if self._paused else _NO_WORKER,
            )
        if self._threads and self._paused:
            self._take_back()
        self._deciding = []
        if any(isinstance(task, Chunk) and task.has_bots for task, _ in self._sent.values()):
            self._ask_after_bots()
        self._looked_at = time.monotonic()

    def _take_back(self) -> None:
        """Dask leaves a paused worker its last tasks, however idle the others are."""
        held = self._ask("processing")
        keys = {key for worker in self._paused for key in held.get(worker, ())}
        for future, (task, there) in list(self._sent.items()):
            if there.key in keys:
                there.release()
                self._send(task, future)

    def _ask_after_bots(self) -> None:
        ask = functools.partial(self._client.run, remote.delays, self._run, on_error="ignore")
        with contextlib.suppress(Exception):  # a worker that is too busy is asked again soon
            answers = self._within(_BOTS_ANSWER_SECONDS, ask)
            self._deciding = [delay for answer in answers.values() for delay in answer]

    def _within(self, seconds: float, call: Any) -> Any:
        """A client's methods have no timeout, but are awaitable inside its own loop."""

        async def wait() -> Any:
            return await call()

        return self._client.sync(wait, callback_timeout=seconds)

    def delays(self) -> list[Delay]:
        if self._threads:
            return self._deciding
        waited = time.monotonic() - self._seen_worker_at
        what = (
            say("a Dask worker: all are paused")
            if self._paused
            else say("a Dask worker: the scheduler has none")
        )
        advice = _PAUSED if self._paused else _NO_WORKER
        return [
            Delay(
                waited,
                what,
                say(
                    "{advice} The run ends after {time}.",
                    advice=advice,
                    time=duration(NO_WORKER_SECONDS),
                ),
            )
        ]

    def submit(self, task: Task) -> Future:
        future: Future = Future()
        self._send(task.portable() if hasattr(task, "portable") else task, future)
        return future

    def _send(self, task: Task, future: Future) -> None:
        # As a partial, the task is opaque: Dask would otherwise take dataclasses apart.
        call = functools.partial(remote.do, task, release(), self._run)
        # Dask times tasks by the start of their key, and another run's times would mislead it.
        key = f"caid_{self._run}-{uuid.uuid4().hex}"
        with _reaching_the_scheduler(), warnings.catch_warnings():
            # Stored games are large, but scattering them would tie them to a worker that may go.
            warnings.filterwarnings("ignore", "Sending large graph")
            self._sent[future] = (task, self._client.submit(call, key=key))

    def wait(self, futures: Collection[Future]) -> Collection[Future]:
        if time.monotonic() - self._looked_at > _LOOK_SECONDS:
            self._look()
        deadline = time.monotonic() + WAIT_SECONDS
        while not (ended := [future for future in futures if self._sent[future][1].done()]):
            if not futures or time.monotonic() > deadline:
                break
            time.sleep(0.01)
        # A few at a time, so that a deep queue's results are not all held at once.
        ended = ended[: 2 * self.cores]
        for future in ended:
            future.set_result(self._outcome(self._sent.pop(future)[1]))
        return ended

    def _outcome(self, there: Any) -> Any:
        try:
            # The timeout covers a worker that dies after finishing and before handing over.
            fetch = functools.partial(self._client.gather, there, asynchronous=True)
            outcome, records, seconds = self._within(_ANSWER_SECONDS, fetch)
        except Exception as error:
            self._count_workers()  # which raises, if it is the scheduler that has gone
            return Failed(f"{type(error).__name__}: {error}")
        finally:
            there.release()
        relay(records)
        if not isinstance(outcome, Failed):
            self._task_seconds.append(seconds)
        return outcome

    def close(self) -> None:
        for _, there in self._sent.values():
            there.release()
        self._sent = {}
        if self._own:
            with contextlib.suppress(Exception):
                self._client.close(timeout=1)
