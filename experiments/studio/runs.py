"""Starting and stopping the process that plays, and keeping it to what the study file says."""

import contextlib
import subprocess
import sys
import threading
from pathlib import Path

from experiments.studio import jobs
from experiments.studio.jobs import Job, RunState, write_status
from experiments.studio.study_text import own_file
from experiments.studio.versions import Versions
from sim import InputError
from sim.house.files import CONSENT
from sim.language import say, speaking
from sim.messages import later

_LOOK_SECONDS = 0.5


class Runs:
    def __init__(self, study_file: Path, workers: int | None) -> None:
        self._file, self._workers = study_file, workers
        self._lock, self._closed = threading.RLock(), threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        self._started: tuple[Versions, Job] | None = None
        self._spare = self._waiting_process()
        threading.Thread(target=self._follow_the_file, daemon=True).start()

    def _waiting_process(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", jobs.__name__, f"./{self._file.name}"],
            cwd=self._file.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the server
        )

    @property
    def _stored(self) -> RunState:
        with contextlib.suppress(OSError, ValueError):
            return RunState.model_validate_json(own_file(self._file, "status").read_bytes())
        return RunState()

    @property
    def _is_playing(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def status(self) -> RunState:
        with self._lock:
            is_playing, status = self._is_playing, self._stored
        if status.running and not is_playing:
            return RunState(text=say("The run broke off. The terminal may say why."), failed=True)
        if status.text and not (status.running or status.failed):
            return RunState(text=say(status.text))  # it outlasts a change of language
        return status

    def resume(self, language: str) -> None:
        """A run that was cut off goes on, unless that would run a bot that nobody has asked for."""
        if self._stored.running and Versions(self._file).bots:
            self.stop()
        elif self._stored.running:
            self.start(Job(language=language))

    def start(self, job: Job) -> None:
        with self._lock:
            self._started = Versions(self._file), job
            self._end()
            write_status(self._file, RunState(running=True, text=say("Starting.")))
            self._process = self._spare if self._spare.poll() is None else self._waiting_process()
            assert self._process.stdin
            own = {"workers": self._workers, "house_rules": sorted(CONSENT.digests)}
            line = job.model_copy(update=own).model_dump_json()
            self._process.stdin.write(f"{line}\n".encode())
            self._process.stdin.flush()

    def _follow_the_file(self) -> None:
        while not self._closed.wait(_LOOK_SECONDS):
            with self._lock, contextlib.suppress(InputError):  # a file may be half edited
                if self._spare is self._process and not self._is_playing:
                    self._spare = self._waiting_process()
                if self._is_playing and self._started:
                    self._keep_up(*self._started)

    def _keep_up(self, started: Versions, job: Job) -> None:
        """Once the file asks for other games, the run starts again. A new bot waits to be asked."""
        now = Versions(self._file)
        with speaking(job.language, apart=True):
            if now.bots and now.raw.get("agents") != started.raw.get("agents"):
                self.stop()
            elif now.experiment != started.experiment:
                self.start(Job(language=job.language))

    def _end(self) -> None:
        """A results folder is made to survive this."""
        if self._process:
            self._process.kill()
            self._process.communicate()

    def stop(self) -> None:
        with self._lock:
            self._end()
            write_status(self._file, RunState(text=later("Stopped. Finished games are kept.")))

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            self._end()
            self._spare.kill()
            self._spare.wait()
