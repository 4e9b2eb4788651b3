"""How an analysis hands out work, without knowing who does it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

T = TypeVar("T", covariant=True)


class Work(Protocol[T]):
    """If it reads files, it also has a method `portable`, which returns it with their bytes."""

    def __call__(self) -> T: ...


Spreader = Callable[[Iterable[Work[Any]]], Iterator[Any]]
_SPREADER: ContextVar[Spreader | None] = ContextVar("spreader", default=None)


@contextlib.contextmanager
def spreading_with(spreader: Spreader) -> Iterator[None]:
    token = _SPREADER.set(spreader)
    try:
        yield
    finally:
        _SPREADER.reset(token)


def spread(works: Iterable[Work[T]], worth_it: bool) -> Iterator[T]:
    """Each one's result, in order: from the workers, if there are any and it is worth it."""
    spreader = _SPREADER.get()
    return spreader(works) if spreader and worth_it else (work() for work in works)
