"""Handing out tasks other than games, such as compiling and summing, to the workers that play."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextvars import ContextVar
from typing import TypeVar

from experiments.console import tell
from experiments.running.delays import Notices
from experiments.running.pool import Failed, Pool

T = TypeVar("T")

# The pool, and how many tasks may be out at once.
_LENT: ContextVar[tuple[Pool, int] | None] = ContextVar("lent", default=None)


@contextlib.contextmanager
def spreading_over(pool: Pool, most: int) -> Iterator[None]:
    """Meanwhile, `spread` uses this pool, which is then closed."""
    token = _LENT.set((pool, most))
    try:
        yield
    finally:
        _LENT.reset(token)
        pool.close()


def spread(tasks: Iterable[Callable[[], T]], worth_it: bool) -> Iterator[T]:
    """Each one's result, in order: from the workers, if there are any and it is worth it."""
    lent = _LENT.get()
    return _in_order(iter(tasks), *lent) if lent and worth_it else (task() for task in tasks)


def _in_order(tasks: Iterator[Callable[[], T]], pool: Pool, most: int) -> Iterator[T]:
    """A task that fails is done again in this process, which then succeeds or says why not."""
    notices = Notices(pool.delays, tell)
    sent: deque[tuple[Callable[[], T], Future]] = deque()
    while True:
        under_way = [future for _, future in sent if not future.done()]
        room = min(pool.slots, most)
        # Results wait for a slow one before them, but not without limit.
        if len(under_way) < room and len(sent) < 4 * room and (task := next(tasks, None)):
            sent.append((task, pool.submit(task)))
        elif not sent:
            return
        elif sent[0][1].done():
            task, future = sent.popleft()
            yield task() if isinstance(future.result(), Failed) else future.result()
        else:
            pool.wait(under_way)
            notices.check()
