"""What a worker is given, and what has workers."""

from dataclasses import dataclass
from typing import Any, Protocol

from experiments.running.logs import Records, collected
from experiments.running.watch import Delay


@dataclass(frozen=True)
class Failed:
    cause: str
    final: bool = False  # trying again would fail the same way


class Task(Protocol):
    """A `Chunk` of games, or an `Errand`."""

    @property
    def has_bots(self) -> bool: ...

    def attempt(self) -> Any:
        """Its outcome, which has the `seconds` that it took, or a `Failed`."""
        ...

    def portable(self) -> "Task":
        """The same, for a worker that does not share this disk."""
        ...


class Backend(Protocol):
    cores: int
    slots: int  # how many tasks it takes at once

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> list[tuple[Any, Any]]:
        """The tasks that have ended, with their outcomes. It waits at most `timeout` for one."""
        ...

    def delays(self) -> list[Delay]:
        """What it is waiting for, and since how long. This does not wait itself."""
        ...

    def close(self) -> None:
        """Stop at once, whatever is under way."""
        ...


def attempt_with_log(task: Task) -> tuple[Any, Records]:
    with collected() as records:
        return task.attempt(), records
