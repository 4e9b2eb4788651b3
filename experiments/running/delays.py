"""Saying why a run is not advancing: a bot that does not answer, or a cluster with no worker."""

import contextlib
import ctypes
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import NamedTuple, TypeVar

from agents.bots import ON_DECISION
from experiments.console import duration, tell
from experiments.running.logs import log
from sim.language import say

T = TypeVar("T")

NOTICE_SECONDS = 10.0
INTERRUPTED_SECONDS = 1.0  # a decision this old is named when the run is interrupted
_TEXT_BYTES = 1000


class Delay(NamedTuple):
    seconds: float
    what: str
    advice: str

    def __str__(self) -> str:
        return say(
            "Waiting {time} for {what}. {advice}",
            time=duration(self.seconds),
            what=self.what,
            advice=self.advice,
        )


class Decision(ctypes.Structure):
    """The decision that a bot is making.

    It is plain memory, which a parent can share and read even if the bot never releases the GIL.
    """

    _fields_ = (("since", ctypes.c_double), ("who", ctypes.c_char * _TEXT_BYTES))

    def note(self, who: str) -> None:
        self.since = time.monotonic()
        self.who = who.encode(errors="replace")[: _TEXT_BYTES - 1]

    def delays(self) -> list[Delay]:
        who = self.who.decode(errors="replace")
        advice = say("If it is not just slow, look for an endless loop in it.")
        return [Delay(time.monotonic() - self.since, who, advice)] if who else []


class Notices:
    """Tells of the longest delay, at doubling intervals so that a slow bot is no nuisance."""

    def __init__(self, delays: Callable[[], Iterable[Delay]], say: Callable[[str], None]) -> None:
        self._delays, self._say = delays, say
        self._interval, self._quiet_until = NOTICE_SECONDS, 0.0

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Put this around a short wait. It tells of a long delay, and of any at Ctrl-C."""
        try:
            yield
        except BaseException as error:
            if not isinstance(error, Exception):
                self._tell(INTERRUPTED_SECONDS)
            raise
        if time.monotonic() >= self._quiet_until and self._tell(NOTICE_SECONDS):
            self._interval *= 2
            self._quiet_until = time.monotonic() + self._interval

    def _tell(self, seconds: float) -> bool:
        delay = max(self._delays(), default=None)
        if delay is None or delay.seconds < seconds:
            return False
        log.warning("%s", delay)
        self._say(str(delay))
        return True


def in_thread(work: Callable[[], T]) -> Future[T]:
    """A daemon thread, since the work may never end and the process must still be able to."""
    future: Future[T] = Future()

    def guarded() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=guarded, daemon=True).start()
    return future


def watched(work: Callable[[], T]) -> T:
    """Play games in this process, answering Ctrl-C and naming a bot that does not answer."""
    decision = Decision()
    notices = Notices(decision.delays, tell)

    def noting_decisions() -> T:
        ON_DECISION.set(decision.note)
        return work()

    with notices.watching():  # the work may be stuck before its thread is known to have started
        future = in_thread(noting_decisions)
    while not future.done():
        with notices.watching():
            wait([future], 0.1)
    return future.result()
