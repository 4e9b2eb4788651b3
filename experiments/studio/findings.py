"""The grid of the versions that have been played, and what lies behind a cell."""

import functools
from pathlib import Path

from experiments.api.kinds import reading_of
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


@functools.lru_cache(maxsize=100)
def _reading(folder: Path) -> Reading:
    return reading_of(Folder(folder))


def _judged(folder: Path) -> Judged:
    return _reading(folder).judge(_reading(folder).variant)


@functools.lru_cache(maxsize=100)
def _verdict(folder: Path, language: str) -> Verdict:
    return worded(Words(language), _judged(folder), _reading(folder).commands)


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
        verdict = _verdict(folder := folder_of(versions, name, stage), say.language)
        for line in (each for each in verdict.lines if each.judgement.topic.name == topic):
            return folder, verdict, line
    raise InputError("this version has not been played yet.")


def practised(versions: Versions, name: str) -> Path | None:
    """The weights that have practised a version, if any have."""
    weights = folder_of(versions, name, Stage.FULL) / "adapted.weights"
    return weights if weights.is_file() else None
