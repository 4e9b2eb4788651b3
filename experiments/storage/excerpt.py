"""Some games of one cell, with all that a process needs to read them without their folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from experiments.design.model import Cell, portable_rules
from experiments.storage.files import TABLES
from experiments.storage.folder import Folder
from experiments.storage.inventory import ChunkFile
from sim.rules import Rules


@dataclass(frozen=True, eq=False)
class Excerpt:
    rules: Rules
    agents: list[str]
    seed: int
    first: int
    last: int
    files: dict[str, list[ChunkFile]]  # by table
    counts_idle_passes: bool

    @classmethod
    def of(cls, folder: Folder, cell: Cell, first: int, last: int) -> "Excerpt":
        design = folder.design
        files = {table: folder.files(table, cell, first, last) for table in TABLES}
        rules, agents = design.outline.variants[cell.variant], design.agent_labels(cell.lineup)
        return cls(rules, agents, design.seed, first, last, files, design.counts_idle_passes)

    def read(self, table: str, columns: Sequence[str]) -> list[pa.Table]:
        return [file.read(self.first, self.last, columns) for file in self.files[table]]

    def portable(self, tables: Sequence[str]) -> "Excerpt":
        """With the bytes of these tables' files."""
        files = {table: [file.loaded() for file in self.files[table]] for table in tables}
        return replace(self, rules=portable_rules(self.rules), files=files)
