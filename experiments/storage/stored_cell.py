"""One cell of a store: what decides its games, and the files that hold them."""

import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from experiments.plan.details import Identity, Seats
from experiments.plan.model import Cell
from experiments.storage import ranges
from experiments.storage.files import ACTIONS, write_chunk
from experiments.storage.inventory import ChunkFile, Inventory
from experiments.storage.ranges import Ranges
from experiments.storage.rules_json import digest, played_json
from sim.rules import Rules

OWN, EVIDENCE = "", "evidence"  # sub-folders: of the study's own games, and of all the others
_COUNTS_IDLE_PASSES = 2  # as a stamp says it


AgentKey = tuple[str, str | None]


def agent_key(agent: Identity) -> AgentKey:
    """Its label, and its weights if someone chose them. A store never mixes two versions."""
    return agent["label"], agent.get("weights") if agent["options"].get("weights") else None


@dataclass(eq=False)
class StoredCell:
    name: Cell  # as its rows have it
    rules: Rules  # with the paces that the stored `minutes` are made from
    agents: Seats
    seed: int
    engine_version: int
    counts_idle_passes: bool
    requested: int  # the games that it should have
    subfolder: str
    number: int  # that its files' names start with
    inventory: Inventory = field(init=False, repr=False)  # of its sub-folder

    @property
    def stamp(self) -> str:
        """A hash of all that decides its files. They are marked with it."""
        parts = [self.seed, self.engine_version, self.name, played_json(self.rules), self.agents]
        return digest([*parts, _COUNTS_IDLE_PASSES] if self.counts_idle_passes else parts)

    @property
    def seated(self) -> list[str]:
        """The label of each place in its lineup, one for each player."""
        return [agent["label"] for agent in self.agents] * (self.rules.players // len(self.agents))

    def coverage(self, table: str = "games") -> Ranges:
        return self.inventory.coverage(table, self.number)

    @property
    def stored(self) -> int:
        return ranges.count(self.coverage())

    @property
    def recorded(self) -> Ranges:
        """The games that have their actions too."""
        return ranges.common(self.coverage(), self.coverage(ACTIONS))

    def lacking(self, games: int) -> Ranges:
        """The ranges of games, from 1 to `games`, that the cell does not have."""
        return ranges.without([(1, games)], self.coverage())

    @property
    def damaged(self) -> list[ChunkFile]:
        return [file for number, file in self.inventory.damaged if number == self.number]

    def files(self, table: str, first: int, last: int) -> list[ChunkFile]:
        """The files of this table that hold any of games `first` to `last`."""
        files = self.inventory.files[table, self.number]
        start = bisect.bisect_left(files, first, key=lambda file: file.last)
        return files[start : bisect.bisect_right(files, last, key=lambda file: file.first)]

    def read(
        self, table: str, first: int, last: int, columns: Sequence[str] | None = None
    ) -> list[pa.Table]:
        """The rows of games `first` to `last`, a piece for each file."""
        return [file.read(first, last, columns) for file in self.files(table, first, last)]

    def write(self, first: int, last: int, tables: dict[str, bytes]) -> None:
        """Store games that it lacks, given as a Parquet file for each table."""
        paths = write_chunk(self.inventory.folder, self.number, first, last, tables)
        for table, path in paths.items():
            self.inventory.add(table, self.number, ChunkFile(first, last, str(path)))
