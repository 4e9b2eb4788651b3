"""The process that plays for the studio. It calls what the command line calls, on one folder."""

import itertools
import os
import sys
import threading
from pathlib import Path

from pydantic import BaseModel

from agents.bots import BotError, bots_not_run
from agents.selfplay.lineup import listed, split_agents
from agents.spec import parse_agent
from experiments.api.extending import extend
from experiments.api.studying import revised_study
from experiments.errors import RunError
from experiments.options import StudyOptions
from experiments.storage.claiming import AnotherExperiment
from experiments.storage.files import write_files, writing_to
from experiments.studio.findings import folder_of
from experiments.studio.study_text import own_file
from experiments.studio.versions import Versions
from experiments.verdict.advice import Extension
from sim import InputError
from sim.errors import EngineError
from sim.house.files import CONSENT
from sim.language import speaking
from sim.messages import later


class Job(BaseModel):
    """The study file is played, and then any `extension`."""

    language: str
    workers: int | None = None
    judge: str | None = None  # the version for which to try cures
    practice: int | None = None  # the most games of it, if not the usual number
    extension: Extension | None = None
    house_rules: list[str] = []  # the hashes of those that the user has agreed to


class RunState(BaseModel):
    """What the page shows of a run."""

    running: bool = False
    text: str = ""
    done: float | None = None
    failed: bool = False


def write_status(study_file: Path, status: RunState) -> None:
    with writing_to(study_file.parent):
        write_files({own_file(study_file, "status"): status.model_dump_json().encode()})


def _as_in_the_file(versions: Versions, lineup: str) -> str:
    """A lineup whose bots have the paths that the study file gives them. No other bot is run."""
    texts = [a for each in listed(versions.raw.get("agents", [])) for a in split_agents(each)]
    with bots_not_run():
        known = {parse_agent(text, versions.folder).label: text for text in texts}
    labels = split_agents(lineup)
    if any(".py:" in each and each not in known for each in labels):
        raise InputError("This version has not been played yet.")
    return ",".join(known.get(each, each) for each in labels)


def _play(study_file: Path, job: Job) -> None:
    def tell(text: str, done: float | None) -> None:
        write_status(study_file, RunState(running=True, text=text, done=done))

    out = folder_of(study_file)
    if job.extension:
        lineup, games, arms = job.extension
        agents = _as_in_the_file(Versions(study_file), lineup)
        extend(
            out, agents, games, variants=arms, workers=job.workers, progress=tell, lang=job.language
        )
        return
    options = StudyOptions(
        study_file,
        adapt=job.practice,
        workers=job.workers,
        out=out,
        progress=tell,
        lang=job.language,
        judge=job.judge,
    )
    try:
        revised_study(options)
    except AnotherExperiment:  # a bot or the engine has changed, so no old game can count
        places = (out.with_name(f"{out.name}-{number}") for number in itertools.count(1))
        with writing_to(out):
            out.rename(next(each for each in places if not each.exists()))
        revised_study(options)


def _leave_with_the_server() -> None:
    os.read(0, 1)  # its end of the pipe closes however it ends
    os._exit(1)


def main(study_file: Path) -> None:
    """It is started ahead of need, and waits for its job with everything imported."""
    if not (line := sys.stdin.buffer.readline()):
        return
    job = Job.model_validate_json(line)
    CONSENT.digests.update(job.house_rules)
    threading.Thread(target=_leave_with_the_server, daemon=True).start()
    with speaking(job.language):
        try:
            _play(study_file, job)
        except (InputError, RunError, BotError, EngineError) as error:
            write_status(study_file, RunState(text=str(error), failed=True))
        else:
            write_status(study_file, RunState(text=later("Done.")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
