"""One log file for a run, which the parent writes for itself and for every worker."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from experiments.storage.files import writing_to

LOG_FILE = "run.log"
FORMAT = "%(asctime)s %(process)d %(name)s %(levelname)s %(message)s"
_PATIENCE_SECONDS = 10.0  # a worker may be killed before its last records have left it

Records = list[dict[str, Any]]  # log records as plain data, to send with a result

log = logging.getLogger("caid.run")
log.setLevel(logging.INFO)
log.propagate = False
log.addHandler(logging.NullHandler())


def relay(records: Records) -> None:
    """Write the records that came with a result."""
    for record in records:
        log.handle(logging.makeLogRecord(record))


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
    """Writes one worker's records as they come, and knows when a task's have all come."""

    END_OF_TASK = "caid.end"  # the name of the record that a worker sends after each task

    def __init__(self) -> None:
        super().__init__()
        self._ends = threading.Semaphore(0)

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == self.END_OF_TASK:
            self._ends.release()
        else:
            log.handle(record)

    def wait_for_end_of_task(self) -> None:
        self._ends.acquire(timeout=_PATIENCE_SECONDS)


class _QuietFile(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported once, by whoever fails to write a chunk."""


@contextlib.contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    with writing_to(folder):
        handler = _QuietFile(folder / LOG_FILE, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter(FORMAT))
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
