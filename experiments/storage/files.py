"""Writing files whole or not at all. A chunk's name says which games it holds, and its checksum."""

import contextlib
import itertools
import os
import shutil
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import filelock

from experiments.errors import RunError
from sim.errors import InputError, reason_of
from sim.language import say

MANIFEST = "manifest.json"
# In the order of writing. `games` goes last, so a chunk that has it was once whole.
TABLES = ("super_jokers", "elections", "players", "games")
ACTIONS = "actions"
BLOCK = 20_000  # no chunk crosses a multiple of this, so an analysis reads each file once
PARTIAL = ".partial-"  # Parquet readers skip names that start with a dot
SET_ASIDE = "set-aside"
_LOCK_SECONDS = 1.0  # long enough for the workers of a killed run to leave
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)

Contents = Mapping[Path, bytes | Iterable[bytes]]  # a large file comes in parts


def checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def chunk_name(cell: int, first: int, last: int, check: str) -> str:
    return f"{cell:05}-{first:010}-{last:010}-{check}.parquet"


@contextlib.contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn a full disk or a missing permission into a message."""
    try:
        yield
    except OSError as error:
        raise RunError(
            "cannot write to {folder}: {reason}. Finished games are kept: make room or allow "
            "writing, then run the same command again.",
            folder=folder,
            reason=reason_of(error),
        ) from None


def patiently(step: Callable[[], object]) -> None:
    """Windows denies renaming or deleting a file while a virus scanner or an indexer reads it."""
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            step()
            return
        time.sleep(pause)
    step()


@contextlib.contextmanager
def _staged(contents: Contents, durable: bool) -> Iterator[dict[Path, Path]]:
    """Write every file out of sight. Not with `tempfile`, which spins if Windows denies it."""
    hidden = {path: path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}") for path in contents}
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with hidden[path].open("wb") as file:
                with contextlib.suppress(OSError):  # a file that is replaced keeps its mode
                    shutil.copymode(path, hidden[path])
                file.writelines([data] if isinstance(data, bytes) else data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        yield hidden
    finally:
        for path in hidden.values():
            with contextlib.suppress(OSError):
                path.unlink()


def write_files(contents: Contents, durable: bool = False) -> None:
    """Replace each file whole. One that another program holds is named once the rest are done."""
    held = []
    with _staged(contents, durable) as hidden:
        for path in contents:
            try:
                patiently(partial(hidden[path].replace, path))
            except PermissionError:
                held.append(str(path))
    if held:
        raise RunError(
            "cannot replace {files}: open in another program, such as Excel, or read-only.{rest} "
            "Close that program, then run the same command again.",
            files=", ".join(held),
            rest=say(" The other files were written.") if len(held) < len(contents) else "",
        )


def write_chunk(
    folder: Path, cell: int, first: int, last: int, tables: dict[str, bytes], durable: bool = False
) -> dict[str, Path]:
    """Write a Parquet file for each table. Returns their paths."""
    paths = {
        table: folder / table / chunk_name(cell, first, last, checksum(tables[table]))
        for table in (ACTIONS, *TABLES)
        if table in tables
    }
    contents = {path: tables[table] for table, path in paths.items()}
    with writing_to(folder), _staged(contents, durable) as hidden:
        for path in contents:
            patiently(partial(hidden[path].replace, path))
    return paths


def locked(file: Path, refusal: InputError) -> filelock.AcquireReturnProxy:
    """Take a lock, to be used with `with`. It raises `refusal` if another process has the lock."""
    with writing_to(file.parent):
        # On Windows, a lock that is denied looks like one that is held, so first try to write.
        with _staged({file.parent / "probe": b""}, durable=False):
            pass
        try:
            return filelock.FileLock(file).acquire(timeout=_LOCK_SECONDS)
        except filelock.Timeout:
            raise refusal from None


def set_aside(folder: Path, path: Path) -> Path:
    """Move a file of the folder out of the way, without replacing any. Returns its new path."""
    place = folder / SET_ASIDE / path.parent.relative_to(folder)
    place.mkdir(parents=True, exist_ok=True)
    numbered = (place / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1))
    kept = next(each for each in numbered if not each.exists())
    patiently(partial(path.replace, kept))
    return kept
