"""Playing chunks on a Dask cluster. Results come back over the network, not through a disk."""

import contextlib
import functools
import logging
import threading
import time
from pathlib import Path
from typing import Any

import agents
import experiments
import sim
from experiments.errors import RunError
from experiments.extras import require
from experiments.running.chunk import Chunk, Done, Failed, attempt
from experiments.running.logs import relay
from experiments.storage.manifest import package_version
from sim.errors import InputError
from sim.kernels.cache import source_digest

CONNECT_SECONDS = 5
NO_WORKER_SECONDS = 30.0
_TASKS_PER_THREAD = 2  # one playing, and one waiting so that the thread never idles
_SAME_RELEASE = "Install the same release of caid-sim on the scheduler and on every worker."


@functools.cache
def release() -> str:
    """The version with a hash of the sources, since two checkouts can share a version."""
    packages = (Path(package.__path__[0]) for package in (sim, agents, experiments))
    return f"{package_version()} ({source_digest(*packages)})"


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.records: list[dict[str, Any]] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            plain = {"msg": record.getMessage(), "args": None, "exc_info": None}
            self.records.append(vars(record) | plain)


def _task(chunk: Chunk, expected: str) -> tuple[Done | Failed, list[dict[str, Any]]]:
    if release() != expected:  # a worker that joined after the first check
        problem = f"a worker has caid-sim version {release()}, not {expected}. {_SAME_RELEASE}"
        return Failed(problem, final=True), []
    collector = _Collector()
    logging.getLogger("caid.worker").setLevel(logging.INFO)
    logging.root.addHandler(collector)
    try:
        return attempt(chunk), collector.records
    finally:
        logging.root.removeHandler(collector)


class Cluster:
    """A `Backend` on a scheduler's address, or on a `Client`, which is left open."""

    def __init__(self, scheduler: Any) -> None:
        self._dask = require("distributed", "cluster")
        self._own = isinstance(scheduler, str)
        if not (self._own or isinstance(scheduler, self._dask.Client)):
            raise InputError(f"scheduler must be an address or a Dask Client, not {scheduler!r}.")
        try:
            self._client = (
                self._dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
                if self._own
                else scheduler
            )
        except Exception as error:
            raise InputError(
                f"--scheduler {scheduler}: cannot be reached ({error}). Check the address, and "
                "that `dask scheduler` is running."
            ) from None
        self._futures: dict[Any, Chunk] = {}
        self._counted_at = self._seen_worker_at = time.monotonic()
        self.cores = self.slots = 1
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
            raise InputError(f"a worker cannot run caid-sim ({error!r}). {_SAME_RELEASE}") from None
        for address, theirs in releases.items():
            if theirs != release():
                raise InputError(
                    f"worker {address} has caid-sim version {theirs}, and this machine "
                    f"{release()}. {_SAME_RELEASE}"
                )

    def _count_workers(self) -> None:
        try:
            threads = sum(
                self._client.sync(self._client.scheduler.ncores, callback_timeout=30).values()
            )
        except Exception as error:
            raise RunError(
                f"lost the Dask scheduler ({error!r}). Restart it, then resume."
            ) from None
        self._counted_at = time.monotonic()
        self.cores = max(threads, 1)
        self.slots = self.cores * _TASKS_PER_THREAD
        if threads:
            self._seen_worker_at = self._counted_at
        elif self._counted_at - self._seen_worker_at > NO_WORKER_SECONDS:
            raise RunError(
                f"the Dask scheduler has had no worker for {NO_WORKER_SECONDS:.0f} s. Start one "
                "with `dask worker ADDRESS`, then resume."
            )

    def submit(self, chunk: Chunk) -> None:
        try:
            # As a partial, the chunk is opaque: Dask would otherwise take dataclasses apart.
            task = functools.partial(_task, chunk, release())
            self._futures[self._client.submit(task, pure=False)] = chunk
        except Exception as error:
            raise RunError(
                f"lost the Dask scheduler ({error!r}). Restart it, then resume."
            ) from None

    def collect(self, timeout: float) -> list[tuple[Chunk, Done | Failed]]:
        deadline = time.monotonic() + timeout
        while not (ended := [f for f in self._futures if f.done()]) and time.monotonic() < deadline:
            time.sleep(0.01)
        if time.monotonic() - self._counted_at > 1.0:
            self._count_workers()
        return [(self._futures.pop(future), self._outcome(future)) for future in ended]

    def _outcome(self, future: Any) -> Done | Failed:
        async def fetch() -> Any:
            return await self._client.gather(future, asynchronous=True)

        try:
            # The timeout covers a worker that dies after finishing and before handing over.
            outcome, records = self._client.sync(fetch, callback_timeout=NO_WORKER_SECONDS)
        except Exception as error:
            return Failed(f"{type(error).__name__}: {error}")
        finally:
            future.release()
        for record in records:
            relay(logging.makeLogRecord(record))
        return outcome

    def close(self) -> None:
        for future in self._futures:
            future.release()
        self._futures = {}
        if self._own:
            with contextlib.suppress(Exception):
                self._client.close(timeout=1)
