"""Which files of a folder count, so that each game is read once whatever was copied in."""

import bisect
import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from experiments.storage import ranges
from experiments.storage.files import ACTIONS, PARTIAL, TABLES, checksum, chunk_name
from experiments.storage.tables import stamp_of

# File managers add to the name of a copy: "x (1).parquet", "x - Copy.parquet", "Copy of x.parquet".
_NAME = re.compile(r"(?![._]).*?(\d{5})-(\d{10})-(\d{10})-([0-9a-f]{8}).*\.parquet.*")


@dataclass(frozen=True, order=True, slots=True)
class ChunkFile:
    """Games `first` to `last` are read from it. If it is `cut`, it holds earlier ones too."""

    first: int
    last: int
    location: str  # a Path takes five times the memory, and there can be millions
    cut: bool = False
    data: bytes | None = field(default=None, repr=False)  # its bytes, if it is to travel

    @property
    def path(self) -> Path:
        return Path(self.location)

    def loaded(self) -> "ChunkFile":
        return replace(self, data=self.path.read_bytes())

    def read(self, first: int, last: int, columns: Sequence[str] | None = None) -> pa.Table:
        partly = self.cut or self.first < first or self.last > last
        wanted = columns and list(dict.fromkeys([*columns, "game"] if partly else columns))
        source = pa.BufferReader(self.data or self.path.read_bytes())
        with pq.ParquetFile(source, pre_buffer=False) as parquet:
            rows = parquet.read(wanted, use_threads=False)
        if not partly:
            return rows
        start, end = np.searchsorted(rows["game"].to_numpy(), [max(first, self.first), last + 1])
        return rows.slice(start, end - start).select(list(columns or rows.column_names))


@dataclass
class Inventory:
    """What a folder holds. Cells go by their number."""

    folder: Path
    files: dict[tuple[str, int], list[ChunkFile]] = field(default_factory=lambda: defaultdict(list))
    damaged: list[tuple[int, ChunkFile]] = field(default_factory=list)
    leftovers: list[Path] = field(default_factory=list)  # damaged, half-written or doubled
    foreign: list[Path] = field(default_factory=list)  # of another experiment, or may be

    def coverage(self, table: str, cell: int) -> ranges.Ranges:
        return ranges.merged((file.first, file.last) for file in self.files.get((table, cell), ()))

    def add(self, table: str, cell: int, file: ChunkFile) -> None:
        """Note a file that has just been written."""
        bisect.insort(self.files[table, cell], file)
        self.damaged = [each for each in self.damaged if not self._is_mended(*each)]

    def _is_mended(self, cell: int, damaged: ChunkFile) -> bool:
        table = ACTIONS if damaged.path.parent.name == ACTIONS else "games"
        return not ranges.without([(damaged.first, damaged.last)], self.coverage(table, cell))


@dataclass(frozen=True, slots=True)
class _Found:
    path: Path
    span: tuple[int, int]  # its first and last game
    check: str
    sound: bool
    stamp: str | None = None


@dataclass(eq=False)
class _Chunk:
    """For each table, its different sound files. There is one, unless folders were mixed."""

    first: int
    last: int
    tables: dict[str, list[_Found]]

    @property
    def stamped(self) -> bool:
        return all(each.stamp for found in self.tables.values() for each in found)

    @property
    def paths(self) -> list[Path]:
        return [each.path for found in self.tables.values() for each in found]

    def versions(self, table: str) -> list[ChunkFile]:
        return [ChunkFile(self.first, self.last, str(each.path)) for each in self.tables[table]]


_Listing = dict[tuple[int, int], dict[str, list[_Found]]]  # by span, then table


def _parts(path: Path) -> tuple[int, int, int, str]:
    match = _NAME.fullmatch(path.name)
    assert match
    return int(match[1]), int(match[2]), int(match[3]), match[4]


def proper_name(path: Path) -> str:
    return chunk_name(*_parts(path))


def take_inventory(
    folder: Path, stamps: Mapping[int, str], verify: bool, strict: bool, unstamped: bool = False
) -> Inventory:
    """`stamps` has each cell's, and files with none may belong if `unstamped`.

    Without `verify` no file is opened, and all are taken as sound. If `strict`, a file with another
    stamp is left out even where no file has the right one.
    """
    own = {cell: (stamp, None) if unstamped else (stamp,) for cell, stamp in stamps.items()}
    inventory = Inventory(folder)
    cells = _names(folder, inventory)
    # A manifest that fits no file at all has been edited, which replays and resumes find out for
    # themselves. Only if it fits some are the others strangers.
    fitting = (
        each.sound and each.stamp in own[cell]
        for cell, names in cells.items()
        if cell in stamps
        for each in (_found(folder / name, verify) for name in names)
    )
    mixed = verify and (strict or any(fitting))
    for cell in sorted(cells):
        listing: _Listing = defaultdict(lambda: defaultdict(list))
        for name in cells.pop(cell):
            found = _found(folder / name, verify)
            if cell not in stamps or _is_foreign(found, own[cell], mixed):
                inventory.foreign.append(found.path)
            else:
                listing[found.span][name.partition("/")[0]].append(found)
        for tables in (TABLES, (ACTIONS,)):
            whole, damaged = _sort_out(folder, cell, listing, tables, inventory)
            _take_each_game_once(cell, _undisputed(whole, inventory), inventory)
            have = inventory.coverage(tables[-1], cell)
            inventory.damaged += [
                (cell, file) for file in damaged if ranges.without([(file.first, file.last)], have)
            ]
    return inventory


def _names(folder: Path, inventory: Inventory) -> dict[int, list[str]]:
    """Each cell's files, as "table/name"."""
    cells = defaultdict(list)
    # `games` is listed first, so that a chunk that lands meanwhile is not taken for damaged.
    for table in (*reversed(TABLES), ACTIONS):
        names = os.listdir(folder / table) if (folder / table).is_dir() else []
        # An original has a shorter name than its copies, and is preferred.
        for name in sorted(sorted(names), key=len):
            if name.startswith(PARTIAL):
                inventory.leftovers.append(folder / table / name)
            elif match := _NAME.fullmatch(name):
                cells[int(match[1])].append(f"{table}/{name}")
    return cells


def _found(path: Path, verify: bool) -> _Found:
    _, first, last, check = _parts(path)
    if not verify:
        return _Found(path, (first, last), check, sound=True)
    try:
        if checksum(data := path.read_bytes()) == check:
            return _Found(path, (first, last), check, sound=True, stamp=stamp_of(data))
    except (FileNotFoundError, pa.ArrowException, KeyError):  # being cleared away, or no chunk
        pass
    return _Found(path, (first, last), check, sound=False)


def _is_foreign(found: _Found, own: Sequence[str | None], mixed: bool) -> bool:
    if found.sound:
        return mixed and found.stamp not in own
    # A damaged file has no stamp that can be read, which does not make it a stranger. But a copy
    # that someone has edited is theirs, and must not be deleted.
    return found.path.name != proper_name(found.path)


def _sort_out(
    folder: Path, cell: int, listing: _Listing, tables: Sequence[str], inventory: Inventory
) -> tuple[list[_Chunk], list[ChunkFile]]:
    """The chunks that have all these tables, longest first at each start, and the damaged ones."""
    whole, damaged = [], []
    for first, last in sorted(listing, key=lambda span: (span[0], -span[1])):
        found = {table: listing[first, last].get(table, []) for table in tables}
        sound = {t: {e.check: e for e in reversed(found[t]) if e.sound} for t in tables}
        kept = []
        if all(sound.values()):
            whole.append(_Chunk(first, last, {t: list(sound[t].values()) for t in tables}))
            kept = whole[-1].paths
        elif found[tables[-1]]:
            table = next(table for table in tables if not sound[table])
            absent = folder / table / chunk_name(cell, first, last, "*")
            faulty = found[table][0].path if found[table] else absent
            damaged.append(ChunkFile(first, last, str(faulty)))
        inventory.leftovers += [e.path for t in tables for e in found[t] if e.path not in kept]
    return whole, damaged


def _undisputed(chunks: list[_Chunk], inventory: Inventory) -> list[_Chunk]:
    """Leave out chunks that tell the same game differently, when no stamp says which is right."""
    disputed: set[_Chunk] = set()
    earlier: list[_Chunk] = []
    for chunk in chunks:
        earlier = [other for other in earlier if other.last >= chunk.first]
        for other in (chunk, *(each for each in earlier if not (each.stamped and chunk.stamped))):
            if not _agree(chunk, other):
                disputed |= {chunk, other}
        earlier.append(chunk)
    inventory.foreign += [path for chunk in chunks if chunk in disputed for path in chunk.paths]
    return [chunk for chunk in chunks if chunk not in disputed]


def _agree(one: _Chunk, other: _Chunk) -> bool:
    span = max(one.first, other.first), min(one.last, other.last)
    for table in one.tables:
        files = {*one.versions(table), *other.versions(table)}
        if len(files) > 1:
            rows, *others = (_comparable(file.read(*span)) for file in files)
            if not all(rows.equals(each) for each in others):
                return False
    return True


def _comparable(rows: pa.Table) -> pa.Table:
    """Names in place of their codes, and no `minutes`, since paces are no part of a game."""
    plain = [f.with_type(pa.string()) if pa.types.is_dictionary(f.type) else f for f in rows.schema]
    return rows.cast(pa.schema(plain)).select([f.name for f in plain if f.name != "minutes"])


def _take_each_game_once(cell: int, chunks: list[_Chunk], inventory: Inventory) -> None:
    reached = 0
    for chunk in chunks:
        if chunk.last <= reached:
            inventory.leftovers += chunk.paths
            continue
        first, reached = max(chunk.first, reached + 1), chunk.last
        for table, (taken, *spare) in chunk.tables.items():
            file = ChunkFile(first, chunk.last, str(taken.path), cut=first > chunk.first)
            inventory.files[table, cell].append(file)
            inventory.leftovers += [each.path for each in spare]
