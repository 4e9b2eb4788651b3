"""Playing the versions, in a process apart. Each has a first look, and then a full study."""

import contextlib
import hashlib
import os
import subprocess
import sys
import threading
from enum import IntEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from agents.bots import BotError
from experiments.api.studying import study
from experiments.errors import RunError
from experiments.plan.details import Identity
from experiments.plan.lineups import GREEDY, LEARNED, identity_of
from experiments.reporting.document import document
from experiments.reporting.page import REPORT
from experiments.storage.files import write_files, writing_to
from experiments.storage.naming import folder_name
from experiments.studio.versions import Versions
from experiments.verdict.twins import SWITCHES
from experiments.words.names import options_of
from sim import InputError
from sim.language import language, say, speaking
from sim.rules import ENGINE_VERSION

_FIRST_LOOK_GAMES = 1000
_RELEASED_LEARNED = {"version": 3, "weights": "62093ab00d152db7"}


class Stage(IntEnum):
    FIRST_LOOK = 0
    FULL = 1


class Status(BaseModel):
    running: bool = False
    text: str = ""
    done: float | None = None
    failed: bool = False


def own_file(study_file: Path, name: str) -> Path:
    return study_file.with_name(f".{study_file.name}.{name}")


def _write_status(study_file: Path, status: Status) -> None:
    with writing_to(study_file.parent):
        write_files({own_file(study_file, "status"): status.model_dump_json().encode()})


def folder_of(versions: Versions, name: str, stage: Stage, learned: Identity | None = None) -> Path:
    """It depends on all that decides the games, so equal versions share one, whatever the name."""
    rules, kind = versions[name], "studio" if stage else "first-look"
    asked = {key: versions.raw.get(key) for key in ("agents", "games", "seed", "record")}
    bots = [identity_of(GREEDY), learned or identity_of(LEARNED)]
    identity = document(kind, rules=rules, asked=asked, bots=bots, engine=ENGINE_VERSION)
    digest = hashlib.sha256(identity.encode()).hexdigest()[:8]
    return versions.folder / "results" / f"{folder_name(kind, rules)}-{digest}"


def is_played(versions: Versions, name: str, stage: Stage) -> bool:
    return (folder_of(versions, name, stage) / REPORT).is_file()


def results_of(versions: Versions, name: str, stage: Stage) -> Path | None:
    """The finished folder to show. Until today's bots have played, it is that of release 0.3."""
    released = identity_of(LEARNED) | _RELEASED_LEARNED
    folders = (folder_of(versions, name, stage, learned) for learned in (None, released))
    return next((each for each in folders if (each / REPORT).is_file()), None)


def _play(versions: Versions, name: str, stage: Stage, workers: int | None) -> None:
    def tell(text: str, done: float | None) -> None:
        what = say("in full") if stage else say("first look")
        line = say("{version} ({stage}). {text}", version=name, stage=what, text=text)
        _write_status(versions.path, Status(running=True, text=line, done=done))

    rules, raw, out = versions[name], versions.raw, folder_of(versions, name, stage)
    usual: dict[str, Any] = {
        "seed": raw.get("seed"),
        "record": raw.get("record"),
        "workers": workers,
        "out": out,
        "progress": tell,
        "lang": language(),
    }
    if stage == Stage.FULL:
        usual |= {key: raw.get(key) for key in ("agents", "games")}
        study(rules=rules, judge=options_of(rules), **usual)
    else:
        options = {key: getattr(rules, key) for key in SWITCHES}
        plain, games = rules.replace(**dict.fromkeys(SWITCHES, False)), raw.get("games")
        games = min(games or _FIRST_LOOK_GAMES, _FIRST_LOOK_GAMES)
        study(rules=plain, variants={"version": options}, agents=GREEDY, games=games, **usual)


def _play_all(study_file: Path, workers: int | None) -> Status:
    """The file is read again each time, since it is edited meanwhile."""
    failures: dict[Path, str] = {}
    while True:
        versions = Versions(study_file)
        waiting = [
            (name, stage)
            for stage in Stage
            for name in versions.rules
            if not is_played(versions, name, stage)
            and folder_of(versions, name, stage) not in failures
        ]
        if not waiting:
            return Status(text=" ".join(failures.values()) or say("Done."), failed=bool(failures))
        name, stage = waiting[0]
        try:
            _play(versions, name, stage, workers)
        except (InputError, RunError, BotError) as error:
            failures[folder_of(versions, name, stage)] = f"{name}: {error}"


class Runs:
    """The server's side. A run that a killed server left goes on when the next one starts."""

    def __init__(self, study_file: Path, workers: int | None) -> None:
        self._file, self._workers = study_file, workers
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def stored(self) -> Status:
        with contextlib.suppress(OSError, ValueError):
            return Status.model_validate_json(own_file(self._file, "status").read_bytes())
        return Status()

    @property
    def status(self) -> Status:
        has_ended = self._process is None or self._process.poll() is not None
        if (status := self.stored).running and has_ended:
            return Status(text=say("The run broke off. The terminal may say why."), failed=True)
        return status

    def start(self, language: str) -> None:
        self.close()
        _write_status(self._file, Status(running=True, text=say("Starting.")))
        words = [self._file.name, language, str(self._workers or 0)]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *words],
            cwd=self._file.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the server
        )

    def close(self) -> None:
        """A results folder is made to survive this."""
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def stop(self) -> None:
        self.close()
        _write_status(self._file, Status(text=say("Stopped. Finished games are kept.")))


def _leave_with_the_server() -> None:
    os.read(0, 1)  # its end of the pipe closes however it ends
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_leave_with_the_server, daemon=True).start()
    path, chosen, cores = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    with speaking(chosen):
        _write_status(path, _play_all(path, cores or None))
