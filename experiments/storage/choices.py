"""What a designer has told a folder, which later commands go on from."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, with_config

from experiments.plan.model import Design, Outline
from experiments.storage.files import write_files, writing_to
from sim.errors import InputError
from sim.files.playtest_file import Playtest
from sim.rules import Seconds

CHOICES = "choices.json"


@dataclass(frozen=True)
class PlaytestLog:
    games: tuple[Playtest, ...]
    warnings: tuple[str, ...]  # on the sheet that they were read from
    flags: tuple[str, str]  # that gave them


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Choices:
    lang: str | None = None  # the system's
    threshold: dict[str, float] = field(default_factory=dict)  # those that are not the usual ones
    judge: str | None = None
    seconds: Seconds = field(default_factory=Seconds)  # before any fit to the playtests
    playtests: PlaytestLog | None = None
    # What the rules file last said, so that only an edit to it replaces a pace given since.
    file_seconds: dict[str, float] = field(default_factory=dict)

    def judged(self, outline: Outline) -> str:
        return self.judge or outline.usually_judged()


_JSON = TypeAdapter(Choices)


def read_choices(folder: Path, design: Design) -> Choices:
    path = folder / CHOICES
    try:
        choices = _JSON.validate_json(path.read_bytes())
    except FileNotFoundError:
        return Choices(seconds=design.seconds, file_seconds=dict(design.seconds))
    except (OSError, ValueError):
        choices = None
    if choices is None or choices.judge not in (None, *design.outline.variants):
        raise InputError(
            "{path}: cannot be read. If a later release wrote it, upgrade caid-sim. Otherwise "
            "delete it, and give the folder its language, limits and playtests again.",
            path=path,
        )
    return choices


def write_choices(folder: Path, choices: Choices) -> None:
    with writing_to(folder):
        write_files({folder / CHOICES: _JSON.dump_json(choices, indent=1)}, durable=True)
