"""What has workers, here or on a cluster, and what it is given."""

import contextlib
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

from experiments.console import tell
from experiments.running.delays import Delay, Notices
from experiments.running.spreading import SPREADER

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

    @contextlib.contextmanager
    def lent(self, most: int) -> Iterator[None]:
        """Meanwhile, `spread` uses this pool, which is then closed."""
        token = SPREADER.set(lambda tasks: self.results(tasks, most))
        try:
            yield
        finally:
            SPREADER.reset(token)
            self.close()

    def results(self, tasks: Iterable[Task], most: int) -> Iterator[Any]:
        """As `outcomes`, but a task that fails is done again in this process.

        It then either succeeds, or raises its error here.
        """
        for task, outcome in self.outcomes(tasks, most):
            yield task() if isinstance(outcome, Failed) else outcome

    def outcomes(self, tasks: Iterable[Task], most: int) -> Iterator[tuple[Task, Any]]:
        """Yield each task with its outcome, in order. No more than `most` are out at once."""
        waiting, notices = iter(tasks), Notices(self.delays, tell)
        sent: deque[tuple[Task, Future]] = deque()
        while True:
            under_way = [future for _, future in sent if not future.done()]
            room = min(self.slots, most)
            # Results wait for a slow one before them, but not without limit.
            if len(under_way) < room and len(sent) < 4 * room and (task := next(waiting, None)):
                sent.append((task, self.submit(task)))
            elif not sent:
                return
            elif sent[0][1].done():
                task, future = sent.popleft()
                yield task, future.result()
            else:
                with notices.watching():
                    self.wait(under_way)
