"""The grid of the versions that have been played, and what lies behind a cell."""

import functools
from pathlib import Path

from experiments.api.kinds import reading_of
from experiments.reporting.page import REPORT
from experiments.results.reading import Reading
from experiments.storage.folder import Folder
from experiments.studio.runs import Stage, results_of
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


def furthest(versions: Versions) -> dict[str, tuple[Stage, Path]]:
    """The furthest stage that each version has reached, with its folder."""
    folders = ((name, s, results_of(versions, name, s)) for s in Stage for name in versions.rules)
    return {name: (stage, folder) for name, stage, folder in folders if folder}


def grid(say: Words, versions: Versions) -> Grid:
    """A version is set against the first at the same stage, so that the same bots play both."""
    rows, first, reached = [], versions.baseline, furthest(versions)
    for name in filter(reached.__contains__, versions.rules):
        (stage, folder), reference = reached[name], None
        if name != first and (first_folder := results_of(versions, first, stage)):
            reference = _judged(first_folder)
        label = name if stage else say("{version} (first look)", version=name)
        about = new_rules(say, versions[first], versions[name])
        rows.append(Version(name, label, _judged(folder), reference, about))
    return Grid(rows)


def cell(say: Words, versions: Versions, name: str, topic: str) -> tuple[Path, Verdict, Line]:
    if reached := furthest(versions).get(name):
        _, folder = reached
        verdict = _verdict(_reading(folder, edition(folder)), say.language)
        for line in (each for each in verdict.lines if each.judgement.topic.name == topic):
            return folder, verdict, line
    raise InputError("this version has not been played yet.")
