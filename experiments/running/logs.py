"""One log file for a run, which the parent writes for itself and for every worker."""

import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path

LOG_FILE = "run.log"
FORMAT = "%(asctime)s %(process)d %(name)s %(levelname)s %(message)s"

log = logging.getLogger("caid.run")
log.setLevel(logging.INFO)
log.propagate = False
log.addHandler(logging.NullHandler())


def relay(record: logging.LogRecord) -> None:
    """Write a worker's record."""
    log.handle(record)


class Relay(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        relay(record)


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by whoever fails to write a chunk."""


@contextlib.contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    handler = _QuietFile(folder / LOG_FILE, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter(FORMAT))
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
