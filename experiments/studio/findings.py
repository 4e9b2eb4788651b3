"""The grid of the versions that have been played, and what lies behind a cell."""

import functools
from pathlib import Path

from experiments.api.kinds import reading_of
from experiments.reporting.page import REPORT
from experiments.results.reading import Reading
from experiments.storage.folder import Folder
from experiments.studio.runs import Stage, folder_of, is_played
from experiments.studio.versions import Versions
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import Judged
from experiments.verdict.wording import Line, Verdict, worded
from experiments.words.rules import new_rules
from experiments.words.say import Words
from sim import InputError


def edition(folder: Path) -> str:
    """It changes when a command such as `caid extend` writes the folder's report again."""
    return f"{folder.name} {(folder / REPORT).stat().st_mtime_ns}"


@functools.lru_cache(maxsize=100)
def _reading(folder: Path, _edition: str) -> Reading:
    return reading_of(Folder.open(folder))


def _judged(folder: Path) -> Judged:
    reading = _reading(folder, edition(folder))
    return reading.judge(reading.variant)


@functools.lru_cache(maxsize=100)
def _verdict(reading: Reading, language: str) -> Verdict:
    return worded(Words(language), reading.judge(reading.variant), reading.commands)


def stages(versions: Versions) -> dict[str, Stage]:
    """The furthest that each has reached."""
    return {name: s for s in Stage for name in versions.rules if is_played(versions, name, s)}


def grid(say: Words, versions: Versions) -> Grid:
    """A version is set against the first at the same stage, so that the same bots play both."""
    rows, first, reached = [], versions.baseline, stages(versions)
    for name in filter(reached.__contains__, versions.rules):
        stage, reference = reached[name], None
        if name != first and is_played(versions, first, stage):
            reference = _judged(folder_of(versions, first, stage))
        label = name if stage else say("{version} (first look)", version=name)
        about = new_rules(say, versions[first], versions[name])
        rows.append(
            Version(name, label, _judged(folder_of(versions, name, stage)), reference, about)
        )
    return Grid(rows)


def cell(say: Words, versions: Versions, name: str, topic: str) -> tuple[Path, Verdict, Line]:
    if (stage := stages(versions).get(name)) is not None:
        folder = folder_of(versions, name, stage)
        verdict = _verdict(_reading(folder, edition(folder)), say.language)
        for line in (each for each in verdict.lines if each.judgement.topic.name == topic):
            return folder, verdict, line
    raise InputError("this version has not been played yet.")
