"""One log file for a run, which the parent writes for itself and for every worker."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

LOG_FILE = "run.log"
FORMAT = "%(asctime)s %(process)d %(name)s %(levelname)s %(message)s"

Records = list[dict[str, Any]]  # log records as plain data, to send with a result

log = logging.getLogger("caid.run")
log.setLevel(logging.INFO)
log.propagate = False
log.addHandler(logging.NullHandler())


def relay(record: logging.LogRecord) -> None:
    """Write a worker's record."""
    log.handle(record)


def relay_all(records: Records) -> None:
    for record in records:
        relay(logging.makeLogRecord(record))


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.thread = threading.get_ident()
        self.records: Records = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            plain = {"msg": record.getMessage(), "args": None, "exc_info": None}
            self.records.append(vars(record) | plain)


@contextlib.contextmanager
def collected() -> Iterator[Records]:
    """What this thread logs meanwhile, in a process whose logging is not ours to set up."""
    collector = _Collector()
    logging.getLogger("caid.worker").setLevel(logging.INFO)
    logging.root.addHandler(collector)
    try:
        yield collector.records
    finally:
        logging.root.removeHandler(collector)


class Relay(logging.Handler):
    """Passes on one worker's records, and knows when it has heard the last."""

    LAST = "caid.last"  # the name of the record that a worker sends as it leaves

    def __init__(self) -> None:
        super().__init__()
        self.heard_all = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == self.LAST:
            self.heard_all.set()
        else:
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
