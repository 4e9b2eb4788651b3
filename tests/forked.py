"""The real command in a real process, forked from this one to save its two seconds of imports."""

import contextlib
import multiprocessing
import os
import signal
import sys
import uuid
from pathlib import Path

from helpers import HUNG_SECONDS

from experiments.cli import main


class Command:
    """It leads a process group, as a terminal's job does. `before` runs first, in the child."""

    def __init__(self, *words, before=None, **environment):
        self._errors = Path(f"stderr-{uuid.uuid4().hex}").absolute()
        self._errors.touch()
        arguments = ([*map(str, words)], before, environment)
        self._process = multiprocessing.get_context("fork").Process(
            target=self._run, args=arguments
        )
        self._process.start()
        self.pid = self._process.pid

    def _run(self, words, before, environment):
        os.setsid()
        os.environ.update(environment)
        sys.argv = ["caid", *words]
        with self._errors.open("a", buffering=1) as errors, open(os.devnull, "w") as output:
            os.dup2(errors.fileno(), 2)
            os.dup2(output.fileno(), 1)
        sys.stdout, sys.stderr = (os.fdopen(fd, "w", 1, closefd=False) for fd in (1, 2))
        if before:
            before()
        main()

    @property
    def stderr(self):
        return self._errors.read_text()

    @property
    def returncode(self):
        return self._process.exitcode

    def wait(self, seconds=HUNG_SECONDS):
        self._process.join(seconds)
        assert self.returncode is not None, f"it never ended: {self.stderr}"
        return self

    def press_ctrl_c(self):
        os.killpg(self.pid, signal.SIGINT)

    def kill(self):
        """The parent alone."""
        self._process.kill()
        self._process.join()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self.kill()


def caid(*words, **options):
    with Command(*words, **options) as command:
        return command.wait()
