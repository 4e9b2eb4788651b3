"""A store's games, under the names that one design gives them."""

import os
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from experiments.plan.model import Cell, Design
from experiments.storage import ranges
from experiments.storage.inventory import ChunkFile
from experiments.storage.ranges import Ranges
from experiments.storage.store import Store
from experiments.storage.stored_cell import OWN, StoredCell
from sim.errors import InputError


class Folder:
    """A results folder, seen through a design: by default, its study's own.

    A cell of the design that the store lacks simply has no games.
    """

    def __init__(self, store: Store, design: Design | None = None) -> None:
        self.store, self.path, self.design = store, store.path, design or store.design
        found = {cell: store.find(self.design, cell) for cell in self.design.games}
        self.cells: dict[Cell, StoredCell] = {cell: each for cell, each in found.items() if each}
        self._most = {
            cell: store.visible.get(each, 0)
            for cell, each in self.cells.items()
            if store.visible is not None and each.subfolder != OWN
        }

    @classmethod
    def open(cls, path: str | os.PathLike[str], verify: bool = True) -> "Folder":
        store = Store.open(path, verify)
        if store.design.outline.details.rebalancing:
            raise InputError(
                "{path}: holds a search for better rules, which has no tables of games. `caid "
                "report` writes its page again.",
                path=store.path,
            )
        return cls(store)

    def no_games(self) -> InputError:
        return InputError(
            "{path}: holds no games yet. Run the same command to resume.", path=self.path
        )

    def through(self, design: Design) -> "Folder":
        return Folder(self.store, design)

    def fresh(self, design: Design) -> Design:
        """The same cells on deals of their own, to confirm what was picked as the best of many."""
        return replace(design, seed=self.store.manifest.fresh_seed)

    def coverage(self, cell: Cell, table: str = "games") -> Ranges:
        if cell not in self.cells:
            return []
        stored = self.cells[cell].coverage(table)
        return ranges.common(stored, [(1, self._most[cell])]) if cell in self._most else stored

    def recorded(self, cell: Cell) -> Ranges:
        """The games that can be replayed."""
        if cell not in self.cells:
            return []
        return ranges.common(self.coverage(cell), self.cells[cell].recorded)

    def missing(self, cell: Cell) -> Ranges:
        return ranges.without([(1, self.design.games[cell])], self.coverage(cell))

    def stored(self) -> dict[Cell, int]:
        return {cell: ranges.count(self.coverage(cell)) for cell in self.design.games}

    def files(self, table: str, cell: Cell, first: int, last: int) -> list[ChunkFile]:
        """Those that hold any of games `first` to `last`."""
        return self.cells[cell].files(table, first, last)

    def read(
        self, table: str, cell: Cell, first: int, last: int, columns: Sequence[str]
    ) -> list[pa.Table]:
        """The rows of games `first` to `last`, a piece for each file."""
        return self.cells[cell].read(table, first, last, columns)

    def table(self, name: str, cells: Sequence[Cell] | None = None) -> pa.Table:
        """Of these cells or of all, in the order of cells and games."""
        pieces = [
            piece
            for cell in (self.design.games if cells is None else cells)
            for span in self.coverage(cell, name)
            for piece in self.cells[cell].read(name, *span)
        ]
        if not pieces:
            raise self.no_games()
        return pa.concat_tables(pieces, promote_options="default")  # house rules add columns
