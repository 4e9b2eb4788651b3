"""Reading a results folder, and claiming one to write in."""

import bisect
import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import filelock
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from experiments.design.model import Cell, Design
from experiments.storage import manifest, ranges
from experiments.storage.files import PARTIAL, take_inventory, write_files, writing_to
from experiments.storage.ranges import Ranges
from sim.errors import InputError

_LOCK_SECONDS = 1.0  # long enough for the workers of a killed run to leave


class Folder:
    """The whole, undamaged chunks of a results folder, as they were when it was opened."""

    def __init__(self, path: Path, design: Design | None = None, verify: bool = True) -> None:
        self.path, self.design = path, design or manifest.read(path)
        self.numbers = {cell: number for number, cell in enumerate(self.design.games)}
        try:
            self.inventory = take_inventory(path, verify)
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error}).") from None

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

    def warnings(self) -> list[str]:
        lines = [
            f"{line}: left out. Run the same command to play it again." for line in self.damage()
        ]
        missing = sum(ranges.count(self.missing(cell)) for cell in self.design.games)
        if missing:
            lines.append(
                f"This run is unfinished: {missing:,} of {sum(self.design.games.values()):,} games "
                "are missing. Each paired comparison uses only complete pairs of games. Run the "
                "same command to resume."
            )
        if any(n > self.design.games[cell] for cell, n in self.stored().items()):
            lines.append(
                "The folder holds more games than were last asked for. All of them are used."
            )
        return lines

    def read(
        self, table: str, cell: Cell, first: int, last: int, columns: Sequence[str]
    ) -> list[pa.Table]:
        """The rows of games `first` to `last`, a piece for each file."""
        files, pieces = self.inventory.files[table, self.numbers[cell]], []
        earliest = bisect.bisect_left(files, first, key=lambda file: file.last)
        for file in files[earliest : bisect.bisect_right(files, last, key=lambda file: file.first)]:
            partly = file.first < first or file.last > last
            wanted = list(dict.fromkeys([*columns, "game"] if partly else columns))
            with pq.ParquetFile(file.path) as parquet:
                piece = parquet.read(wanted, use_threads=False)
            if partly:
                start, end = np.searchsorted(piece["game"].to_numpy(), [first, last + 1])
                piece = piece.slice(start, end - start).select(list(columns))
            pieces.append(piece)
        return pieces

    def paths(self, table: str) -> list[Path]:
        return [
            f.path for number in self.numbers.values() for f in self.inventory.files[table, number]
        ]

    def write_manifest(self) -> None:
        text = manifest.to_json(self.design, self.stored())
        with writing_to(self.path):
            write_files({self.path / manifest.MANIFEST: text.encode()}, durable=True)


def check_empty(path: Path) -> None:
    with writing_to(path):
        if any(each.exists() and not each.is_dir() for each in (path, *path.parents)):
            raise InputError(f"--out {path}: a file is in the way. Name a folder.")
        if any(not each.name.startswith(".") for each in path.glob("*")):
            raise InputError(f"--out {path}: holds other files. Name a new or empty folder.")


def check_usable(path: Path, design: Design) -> Design | None:
    """Refuse a path that holds anything but this experiment. Returns its stored design, if any."""
    with writing_to(path):
        if not (path / manifest.MANIFEST).exists():
            check_empty(path)
            return None
    stored = manifest.read(path)
    if reason := manifest.difference(stored, design):
        raise InputError(
            f"--out {path}: holds a different experiment: {reason}. Nothing was changed, and "
            "`caid report` still reads it. Name another folder."
        )
    return stored


@contextlib.contextmanager
def claimed(path: Path, design: Design, check: Callable[[Folder], None]) -> Iterator[Folder]:
    """Lock a folder for this experiment, creating it if need be. `check` may still refuse it."""
    lock = filelock.FileLock(path / ".lock")
    with writing_to(path):
        path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=_LOCK_SECONDS)
        except filelock.Timeout:
            raise InputError(
                f"--out {path}: another process is using this folder. Wait for it, or name another."
            ) from None
    try:
        if stored := check_usable(path, design):
            # The cells keep their numbers, and the `minutes` column keeps its paces.
            games = {cell: design.games[cell] for cell in stored.games}
            probes = stored.probes | design.probes
            design = replace(design, games=games, seconds=stored.seconds, probes=probes)
        folder = Folder(path, design)
        check(folder)
        folder.write_manifest()
        with writing_to(path):
            # `games` files go first, so that a crash here leaves nothing that looks whole.
            for leftover in (*reversed(folder.inventory.leftovers), *path.glob(f"{PARTIAL}*")):
                leftover.unlink(missing_ok=True)
        yield folder
    finally:
        lock.release()
