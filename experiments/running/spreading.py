"""How an analysis hands out tasks, without knowing who does them."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")

# What gives the results of tasks while a pool is lent: see `Pool.lent`.
SPREADER: ContextVar[Callable[[Any], Iterator[Any]] | None] = ContextVar("spreader", default=None)


def spread(tasks: Iterable[Callable[[], T]], worth_it: bool) -> Iterator[T]:
    """Each one's result, in order: from the workers, if there are any and it is worth it."""
    spreader = SPREADER.get()
    return spreader(tasks) if spreader and worth_it else (task() for task in tasks)
