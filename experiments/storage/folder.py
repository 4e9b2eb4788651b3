"""Reading a results folder, and claiming one to write in."""

import bisect
import contextlib
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import filelock
import pyarrow as pa

from experiments.plan.model import Cell, Design
from experiments.plan.practice import PRACTICE
from experiments.storage import manifest, ranges
from experiments.storage.deduplicate import SET_ASIDE, deduplicate
from experiments.storage.files import check_writable, write_files, writing_to
from experiments.storage.inventory import ChunkFile, take_inventory
from experiments.storage.ranges import Ranges
from sim.errors import InputError, InputWarning
from sim.files.paths import user_path

_LOCK_SECONDS = 1.0  # long enough for the workers of a killed run to leave


class Folder:
    """The sound games of a results folder, each once, as they were when it was opened."""

    def __init__(
        self, path: str | os.PathLike[str], design: Design | None = None, verify: bool = True
    ) -> None:
        self.path = user_path(path)
        self.design = design or manifest.read(self.path)
        self.numbers = {cell: number for number, cell in enumerate(self.design.games)}
        self.stamps = manifest.cell_stamps(self.design)
        try:
            unstamped = self.design.format_version == 1
            self.inventory = take_inventory(self.path, self.stamps, verify, unstamped)
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{self.path}: cannot be read ({error}).") from None
        if foreign := self.inventory.foreign:
            warnings.warn(
                f"{self.path}: {len(foreign):,} of its files, such as "
                f"{foreign[0].relative_to(self.path)}, are left out: they are of another "
                "experiment, or altered copies, or disagree about a game. A resume moves them to "
                f"{SET_ASIDE}/.",
                InputWarning,
                stacklevel=2,
            )

    def coverage(self, cell: Cell, table: str = "games") -> Ranges:
        return self.inventory.coverage(table, self.numbers[cell])

    def missing(self, cell: Cell) -> Ranges:
        return ranges.without([(1, self.design.games[cell])], self.coverage(cell))

    def stored(self) -> dict[Cell, int]:
        return {cell: ranges.count(self.coverage(cell)) for cell in self.design.games}

    def damage(self) -> list[str]:
        """A line naming each damaged chunk."""
        return [
            f"Damaged chunk {file.path.relative_to(self.path)} (games {file.first} to {file.last})"
            for _, file in self.inventory.damaged
        ]

    def files(self, table: str, cell: Cell, first: int, last: int) -> list[ChunkFile]:
        """Those that hold any of games `first` to `last`."""
        files = self.inventory.files[table, self.numbers[cell]]
        start = bisect.bisect_left(files, first, key=lambda file: file.last)
        return files[start : bisect.bisect_right(files, last, key=lambda file: file.first)]

    def read(
        self, table: str, cell: Cell, first: int, last: int, columns: Sequence[str]
    ) -> list[pa.Table]:
        """The rows of games `first` to `last`, a piece for each file."""
        return [file.read(first, last, columns) for file in self.files(table, cell, first, last)]

    def table(self, name: str, cells: Sequence[Cell] | None = None) -> pa.Table:
        """Of these cells or of all, in the order of cells and games."""
        numbers = self.numbers.values() if cells is None else map(self.numbers.__getitem__, cells)
        files = [file for number in numbers for file in self.inventory.files[name, number]]
        if not files:
            raise InputError(f"{self.path}: holds no games yet. Run the same command to resume.")
        return pa.concat_tables(file.read(file.first, file.last) for file in files)

    def write_manifest(self) -> None:
        parts = manifest.to_json(self.design, self.stored())
        with writing_to(self.path):
            write_files({self.path / manifest.MANIFEST: parts}, durable=True)


def check_no_file_in_the_way(path: Path) -> None:
    if any(each.exists() and not each.is_dir() for each in (path, *path.parents)):
        raise InputError(f"--out {path}: a file is in the way. Name a folder.")


def check_empty(path: Path) -> None:
    path = user_path(path)
    with writing_to(path):
        check_no_file_in_the_way(path)
        names = [each.name for each in path.glob("*")]
        # Practice comes before the first game, and so before the manifest.
        if any(not name.startswith(".") and name != PRACTICE for name in names):
            raise InputError(f"--out {path}: holds other files. Name a new or empty folder.")


def check_usable(path: Path, design: Design) -> Design | None:
    """Refuse a path that holds anything but this experiment. Returns its stored design, if any."""
    path = user_path(path)
    with writing_to(path):
        if not (path / manifest.MANIFEST).exists():
            check_empty(path)
            return None
    stored = manifest.read(path)
    if reason := manifest.difference(stored, design):
        raise InputError(
            f"{path}: holds a different experiment: {reason}. Nothing was changed, and "
            "`caid report` still reads it. Play the new games into another folder."
        )
    return stored


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes out of a folder, creating it if need be."""
    with writing_to(path):
        check_writable(path)  # on Windows, a lock that is denied looks like one that is held
        try:
            lock = filelock.FileLock(path / ".lock").acquire(timeout=_LOCK_SECONDS)
        except filelock.Timeout:
            raise InputError(
                f"--out {path}: another process is using this folder. Wait for it, or name another."
            ) from None
    with lock:
        yield


@contextlib.contextmanager
def claimed(path: Path, design: Design, check: Callable[[Folder], None]) -> Iterator[Folder]:
    """Lock a folder for this experiment. `check` may still refuse it."""
    with locked(path):
        if stored := check_usable(path, design):
            # The cells keep their numbers, and the `minutes` column keeps its paces.
            games = {cell: design.games[cell] for cell in (*stored.games, *design.games)}
            probes = stored.probes | design.probes
            design = replace(design, games=games, seconds=stored.seconds, probes=probes)
            design = replace(design, format_version=stored.format_version)
        folder = Folder(path, design)
        check(folder)
        folder.write_manifest()
        if deduplicate(path, folder.inventory):
            damaged = folder.inventory.damaged  # their files are gone, but not their games
            folder = Folder(path, design, verify=False)
            folder.inventory.damaged = damaged
        yield folder
