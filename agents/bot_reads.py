"""Noting which files a bot reads, and what they held, whenever it reads them."""

import contextlib
import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from agents.bot_code import OUR_FOLDERS, SITES, Code

# A hash for each file, by its name from `Reads`, or None for a file that the bot writes itself.
Hashes = dict[str, str | None]
ABSENT, CHANGED = "absent", "changed"  # in place of a hash
IMPORTED: set[str] = set()  # the files of modules that any bot has had Python import

_LIBRARIES = [*OUR_FOLDERS, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib"))]
_SYSTEM = ("/proc", "/sys", "/etc", "/usr/lib", "/usr/share")
_CACHES = ("__pycache__", ".cache", ".egg-info", ".dist-info", ".nbi", ".nbc")  # ends of names
_WRITING = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_deaf = ContextVar("deaf", default=False)


class Reads:
    """The files that one import of a bot has opened, in whichever game.

    A name leads from the bot's folder, or from the current one if it starts with `./`.
    """

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._names: dict[str, set[str]] = {}  # this and the rest go by absolute path
        self._hashes: Hashes = {}
        self._stamps: dict[str, object] = {}
        self._writable: set[str] = set()

    def hashes(self) -> Hashes:
        """Each file is looked at again, since the bot may have kept it open."""
        files = list(self._names.items())
        return {name: self._look(path) for path, names in files for name in list(names)}

    def own_data(self, code: Code) -> tuple[tuple[str, str], ...]:
        """The `data` of a bot that read these files."""
        return tuple(
            sorted(
                (Path(path).relative_to(code.folder).as_posix(), digest)
                for path, digest in self._hashes.items()
                if digest and digest != ABSENT and code.owns(Path(path))
            )
        )

    def opened(self, given: str, flags: int) -> None:
        if is_module := given.endswith(".pyc") and "__pycache__" in given and not flags & _WRITING:
            given = importlib.util.source_from_cache(given)
        path = os.path.abspath(given)
        if path not in self._names and not _may_be_data(Path(path), self._folder):
            return
        if is_module:
            IMPORTED.add(path)
        if flags & _WRITING:
            self._hashes[path] = None
        elif flags & os.O_RDWR:
            self._writable.add(path)
        self._look(path)
        self._names.setdefault(path, set()).add(_name(given, self._folder))

    def _look(self, path: str) -> str | None:
        held = self._hashes.get(path, ABSENT)
        if held in (None, CHANGED):
            return held
        stamp = _stamp(path)
        if path not in self._hashes or stamp != self._stamps.get(path):
            now = _hash(path)
            if self._hashes.setdefault(path, now) != now:
                # A database is opened the same way whether it is only read or also written.
                self._hashes[path] = None if path in self._writable else CHANGED
            self._stamps[path] = stamp
        return self._hashes[path]


def hashes_now(folder: str, names: Iterable[str]) -> dict[str, str]:
    """What the files of these names now hold, for a bot in this folder."""
    paths = {name: os.path.join("" if name.startswith("./") else folder, name) for name in names}
    return {name: _hash(os.path.abspath(path)) for name, path in paths.items()}


def _name(given: str, folder: str) -> str:
    """It still leads to the file when the bot and what lies near it are moved together."""
    if not os.path.isabs(given):
        return f"./{Path(os.path.normpath(given)).as_posix()}"
    path = Path(os.path.abspath(given))
    is_near = path.parts[:2] == Path(folder).parts[:2]
    return (Path(os.path.relpath(path, folder)) if is_near else path).as_posix()


def _may_be_data(path: Path, folder: str) -> bool:
    if any(map(path.is_relative_to, _LIBRARIES)) or (path.exists() and not path.is_file()):
        return False
    if path.is_relative_to(folder):
        path = path.relative_to(folder)
    is_system = any(map(path.is_relative_to, _SYSTEM))
    return not is_system and not any(part.endswith(SITES + _CACHES) for part in path.parts)


def _stamp(path: str) -> object:
    """It spares hashing a file again for each decision."""
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _hash(path: str) -> str:
    token = _deaf.set(True)
    try:
        if not os.path.isfile(path):  # a pipe might never end
            return ABSENT
        with open(path, "rb") as contents:
            return hashlib.file_digest(contents, "sha256").hexdigest()
    except OSError:
        return ABSENT
    finally:
        _deaf.reset(token)


def listen(reader: Callable[[], Reads | None]) -> None:
    """From now on, each file that Python opens is noted in what `reader` then returns."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.rename", "sqlite3.connect") or _deaf.get():
            return
        if (reads := reader()) is None:
            return
        # A descriptor or a bad name is no file, and an error here would become the bot's own.
        with contextlib.suppress(OSError, TypeError, ValueError):
            if event == "open":
                reads.opened(os.fsdecode(arguments[0]), arguments[2])
            elif event == "os.rename":
                reads.opened(os.fsdecode(arguments[1]), os.O_WRONLY)
            else:
                database = os.fsdecode(arguments[0]).removeprefix("file:").partition("?")[0]
                if os.path.isfile(database):
                    reads.opened(database, os.O_RDWR)

    sys.addaudithook(note)
