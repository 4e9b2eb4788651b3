"""Games that a verdict needs and that a study file did not ask for.

They have a folder of their own inside the study's, so that its tables hold only what was asked.
"""

from dataclasses import replace
from pathlib import Path

from experiments.plan.model import Cell
from experiments.storage.folder import Folder
from experiments.storage.inventory import ChunkFile
from experiments.storage.manifest import MANIFEST
from experiments.storage.ranges import Ranges

COMPANIONS, CHECKS, FURTHER = "companions", "checks", "further"


class Joined(Folder):
    """A folder and its companions, to be read as one."""

    def __init__(self, main: Folder, companions: Folder) -> None:
        own, more = main.design, companions.design
        outline = replace(
            own.outline,
            variants=more.outline.variants | own.outline.variants,
            groups=more.outline.groups | own.outline.groups,
            comparisons=list(dict.fromkeys(own.outline.comparisons + more.outline.comparisons)),
            notes=own.outline.notes | more.outline.notes,
        )
        self.path, self.inventory = main.path, main.inventory
        self.design = replace(
            own, outline=outline, lineups=own.lineups | more.lineups, games=more.games | own.games
        )
        self._homes = dict.fromkeys(more.games, companions) | dict.fromkeys(own.games, main)

    def coverage(self, cell: Cell, table: str = "games") -> Ranges:
        return self._homes[cell].coverage(cell, table)

    def files(self, table: str, cell: Cell, first: int, last: int) -> list[ChunkFile]:
        return self._homes[cell].files(table, cell, first, last)


def inner_folder(path: Path) -> Folder | None:
    return Folder(path) if (path / MANIFEST).is_file() else None


def companions_of(folder: Folder) -> Folder | None:
    return inner_folder(folder.path / COMPANIONS)
