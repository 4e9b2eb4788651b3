"""Chunk files. A file's name says which games it holds and carries its checksum."""

import contextlib
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from experiments.errors import RunError
from experiments.storage.ranges import Ranges, merged

# In the order of writing. `games` goes last, so a chunk that has it was once whole.
TABLES = ("super_jokers", "elections", "players", "games")
ACTIONS = "actions"
BLOCK = 20_000  # no chunk crosses a multiple of this, so an analysis reads each file once
PARTIAL = ".partial-"  # Parquet readers skip names that start with a dot
_NAME = re.compile(r"(\d{5})-(\d{10})-(\d{10})-([0-9a-f]{8})\.parquet")


@dataclass(frozen=True, order=True)
class ChunkFile:
    first: int
    last: int
    path: Path


@dataclass
class Inventory:
    """What a folder holds. Cells go by their number."""

    files: dict[tuple[str, int], list[ChunkFile]] = field(default_factory=lambda: defaultdict(list))
    damaged: list[tuple[int, ChunkFile]] = field(default_factory=list)
    leftovers: list[Path] = field(default_factory=list)  # of damaged or half-written chunks

    def coverage(self, table: str, cell: int) -> Ranges:
        return merged((file.first, file.last) for file in self.files[table, cell])


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _is_sound(path: Path) -> bool:
    try:
        return _checksum(path.read_bytes()) == path.stem[-8:]
    except FileNotFoundError:  # a run is clearing it away
        return False


def take_inventory(folder: Path, verify: bool = True) -> Inventory:
    inventory = Inventory()
    chunks: dict[tuple[int, int, int], dict[str, Path]] = defaultdict(dict)
    # `games` is listed first, so that a chunk that lands meanwhile is not taken for damaged.
    for table in (*reversed(TABLES), ACTIONS):
        for path in sorted((folder / table).glob("*")):
            if path.name.startswith(PARTIAL):
                inventory.leftovers.append(path)
            elif match := _NAME.fullmatch(path.name):
                cell, first, last = map(int, match.groups()[:3])
                chunks[cell, first, last][table] = path
    for (cell, first, last), paths in sorted(chunks.items()):
        for tables in (TABLES, (ACTIONS,)):
            found = [paths[table] for table in tables if table in paths]
            faulty = [path for path in found if verify and not _is_sound(path)]
            if len(found) == len(tables) and not faulty:
                for table in tables:
                    inventory.files[table, cell].append(ChunkFile(first, last, paths[table]))
                continue
            inventory.leftovers += found
            if tables[-1] in paths:
                stem = found[0].name[:-17]
                faulty += [folder / table / f"{stem}-*" for table in tables if table not in paths]
                inventory.damaged.append((cell, ChunkFile(first, last, faulty[0])))
    return inventory


@contextlib.contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn a full disk or a missing permission into a message."""
    try:
        yield
    except OSError as error:
        raise RunError(
            f"cannot write to {folder}: {error.strerror or error}. Finished games are kept: "
            "make room or allow writing, then run the same command again."
        ) from None


def write_files(contents: dict[Path, bytes], durable: bool = False) -> None:
    """Write every file out of sight, then rename them into place in order."""
    partial = {path: path.with_name(f"{PARTIAL}{os.getpid()}-{path.name}") for path in contents}
    try:
        for path, data in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with partial[path].open("wb") as file:
                file.write(data)
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
        for path in contents:
            partial[path].replace(path)
    finally:
        for path in partial.values():
            with contextlib.suppress(OSError):
                path.unlink()


def write_chunk(folder: Path, cell: int, first: int, last: int, tables: dict[str, bytes]) -> None:
    stem = f"{cell:05}-{first:010}-{last:010}"
    names = [table for table in (ACTIONS, *TABLES) if table in tables]
    with writing_to(folder):
        write_files(
            {folder / t / f"{stem}-{_checksum(tables[t])}.parquet": tables[t] for t in names}
        )
