"""What has workers, here or on a cluster, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

from experiments.running.delays import Delay

WAIT_SECONDS = 0.25

# A task that reads files also has a method `portable`, which returns it with their bytes.
Task = Callable[[], Any]


@dataclass(frozen=True)
class Failed:
    cause: str
    final: bool = False  # trying again would fail the same way


def attempt(task: Task) -> Any:
    try:
        return task()
    except Exception as error:
        return Failed(f"{type(error).__name__}: {error}")


class Pool(ABC):
    cores: int
    slots: int  # how many tasks it takes at once

    @abstractmethod
    def submit(self, task: Task) -> Future:
        """Its result is what the task returns, or `Failed`."""

    def wait(self, futures: Collection[Future]) -> Collection[Future]:
        """Those that have ended. It waits for one briefly, so that the caller can show progress."""
        return wait(futures, WAIT_SECONDS, FIRST_COMPLETED).done

    @abstractmethod
    def delays(self) -> list[Delay]:
        """What it is waiting for, and for how long."""

    @abstractmethod
    def close(self) -> None:
        """Stop at once, whatever is under way."""
