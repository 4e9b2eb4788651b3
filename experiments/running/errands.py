"""Work other than games, such as compiling and summing, done by the workers that play them."""

import contextlib
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from experiments.console import tell
from experiments.running.backend import Backend, Failed
from experiments.running.spreading import T, Work, spreading_with
from experiments.running.watch import Watch


class _Result(NamedTuple):
    value: Any
    seconds: float


@dataclass(frozen=True, eq=False)
class Errand:
    work: Work[Any]
    has_bots = False

    def attempt(self) -> _Result | Failed:
        start = time.perf_counter()
        try:
            return _Result(self.work(), time.perf_counter() - start)
        except Exception as error:
            return Failed(f"{type(error).__name__}: {error}")

    def portable(self) -> "Errand":
        return Errand(self.work.portable()) if hasattr(self.work, "portable") else self


class Crew:
    """Workers, which start when they are first needed. At most `most` errands are out at once."""

    def __init__(self, start: Callable[[], Backend], most: int) -> None:
        self._start, self._most = start, most
        self._backend: Backend | None = None

    def results(self, works: Iterable[Work[T]]) -> Iterator[T]:
        """In the order of `works`, whichever ends first.

        Work that fails is done again in this process, which then succeeds or says why not.
        """
        backend = self._backend = self._backend or self._start()
        waiting, watch = map(Errand, works), Watch(backend.delays, tell)
        sent: deque[Errand] = deque()
        ended: dict[Errand, _Result | Failed] = {}
        while True:
            # Results wait for a slow one before them, but not without limit.
            room = min(backend.slots, self._most)
            while len(sent) - len(ended) < room and len(sent) < 4 * room:
                if not (errand := next(waiting, None)):
                    break
                backend.submit(errand)
                sent.append(errand)
            if not sent:
                return
            if sent[0] in ended:
                outcome = ended.pop(errand := sent.popleft())
                yield errand.work() if isinstance(outcome, Failed) else outcome.value
            else:
                ended.update(backend.collect(0.25))
                watch.check()

    @contextlib.contextmanager
    def employed(self) -> Iterator[None]:
        """Meanwhile, `spread` gives its work to this crew."""
        with contextlib.closing(self), spreading_with(self.results):
            yield

    def close(self) -> None:
        if self._backend:
            self._backend.close()
            self._backend = None
