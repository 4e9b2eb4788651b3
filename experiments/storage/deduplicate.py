"""Leaving only the files that count, so that a plain Parquet reader sees each game once.

Whatever holds a game is written before what held it goes, so a crash here loses nothing.
"""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from experiments.storage.files import (
    ACTIONS,
    PARTIAL,
    TABLES,
    patiently,
    set_aside,
    write_chunk,
    writing_to,
)
from experiments.storage.inventory import Inventory, proper_name
from experiments.storage.tables import parquet


def deduplicate(folder: Path, inventory: Inventory) -> bool:
    """The inventory is of `folder`, or of one inside it.

    Returns whether a file that counts has moved, which makes the inventory stale.
    """
    with writing_to(folder):
        for path in _games_first(inventory.foreign):
            set_aside(folder, path)  # it may be all that is left of another experiment
        _delete([*inventory.leftovers, *inventory.folder.glob(f"{PARTIAL}*")])
        moved = False
        for table, cell in list(inventory.files):
            for place, file in enumerate(inventory.files[table, cell]):
                if file.cut and table in ("games", ACTIONS):
                    _trim(inventory, TABLES if table == "games" else [table], cell, place)
                    moved = True
                elif not file.cut and (name := proper_name(file.path)) != file.path.name:
                    patiently(partial(file.path.replace, file.path.with_name(name)))
                    moved = True
    return moved


def _games_first(paths: Iterable[Path]) -> list[Path]:
    """So that a crash leaves nothing that looks whole."""
    return sorted(paths, key=lambda path: path.parent.name != "games")


def _delete(paths: Iterable[Path]) -> None:
    for path in _games_first(paths):
        patiently(partial(path.unlink, missing_ok=True))


def _trim(inventory: Inventory, tables: Iterable[str], cell: int, place: int) -> None:
    """Store a chunk again without the games that an earlier one has."""
    files = {table: inventory.files[table, cell][place] for table in tables}
    ((first, last),) = {(file.first, file.last) for file in files.values()}
    data = {table: parquet(file.read(first, last)) for table, file in files.items()}
    write_chunk(inventory.folder, cell, first, last, data, durable=True)
    _delete(file.path for file in files.values())
