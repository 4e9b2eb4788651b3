"""bot-data.json: a hash of each file that a folder's bots read while they played its games."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from agents.bot_reads import ABSENT, CHANGED, Hashes, hashes_now
from agents.spec import AgentSpec
from experiments.errors import RunError
from experiments.plan.model import abstaining_label
from experiments.storage.files import write_files, writing_to
from sim.errors import InputError
from sim.language import say

BOT_DATA = "bot-data.json"


class Change(NamedTuple):
    bot: str
    file: str
    is_gone: bool


class BotData:
    """The record of the folder at `path`, for those of these agents that are bots."""

    def __init__(self, path: Path, agents: Sequence[AgentSpec]) -> None:
        self.path = path
        self._codes = {agent.label: agent.bot.code for agent in agents if agent.bot}
        # A bot that abstains from the Super Joker reads its files under another label.
        self._readers = self._codes | {abstaining_label(k): code for k, code in self._codes.items()}
        self._stored = _read(path / BOT_DATA) if self._codes else {}
        self._hashes = {label: Hashes(hashes) for label, hashes in self._stored.items()}

    def checks(self) -> list[Callable[[], list[Change]]]:
        """For each bot that has read a file, a task that finds its changes wherever it is run."""
        return [
            partial(_changes, label, code.folder, self._stored[label])
            for label, code in self._codes.items()
            if label in self._stored
        ]

    def add(self, reads: Mapping[str, Hashes]) -> None:
        """Note what a chunk's bots read. Call it first, since it may refuse the chunk."""
        for label, name, digest in self._shared(reads):
            known = self._hashes.setdefault(label, {})
            if digest is None or known.setdefault(name, digest) is None:
                known[name] = None
            elif digest == CHANGED or digest != known[name]:
                raise RunError(
                    say(
                        "{file}, which the bot {bot} reads, changed during the run or differs "
                        "between workers. Only the games played with its first contents are kept. "
                        "Put the file back to resume, or play the new games into another folder.",
                        file=name,
                        bot=label,
                    )
                )
        self._write()

    def _write(self) -> None:
        """A file that the bot writes is left out, since it may have any name and contents."""
        files = {
            label: read
            for label, hashes in self._hashes.items()
            if (read := {name: digest for name, digest in hashes.items() if digest})
        }
        if files != self._stored:
            text = json.dumps(files, indent=1, sort_keys=True)
            with writing_to(self.path):
                write_files({self.path / BOT_DATA: f"{text}\n".encode()}, durable=True)
            self._stored = files

    def _shared(self, reads: Mapping[str, Hashes]) -> Iterator[tuple[str, str, str | None]]:
        """Bots from one file share their modules, and so whatever any of them has read."""
        for reader, hashes in reads.items():
            for label, code in self._codes.items():
                if code == self._readers[reader]:
                    yield from ((label, *file) for file in hashes.items())


def _changes(label: str, folder: str, stored: Mapping[str, str]) -> list[Change]:
    now = hashes_now(folder, stored)
    return [Change(label, name, now[name] == ABSENT) for name in now if now[name] != stored[name]]


def _read(file: Path) -> dict[str, dict[str, str]]:
    try:
        return {label: {**hashes} for label, hashes in json.loads(file.read_bytes()).items()}
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        raise InputError(
            "{file}: cannot be read. Restore it from a copy, or play into another folder.",
            file=file,
        ) from None
