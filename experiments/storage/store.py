"""A results folder as one store of cells, each known by its rules, its agents and its seed."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from experiments.plan.details import Seats
from experiments.plan.model import Cell, Design
from experiments.plan.seeds import Deals, other_seed
from experiments.storage import house_copies, manifest, migration, ranges
from experiments.storage.deduplicate import deduplicate
from experiments.storage.files import MANIFEST, SET_ASIDE, write_files, writing_to
from experiments.storage.inventory import ChunkFile, Inventory, take_inventory
from experiments.storage.manifest import Manifest
from experiments.storage.rules_json import game_id
from experiments.storage.stored_cell import EVIDENCE, OWN, AgentKey, StoredCell, agent_key
from sim.errors import InputError, InputWarning, reason_of
from sim.files.paths import user_path
from sim.language import say
from sim.rules import Rules


class _Seating(NamedTuple):
    """All that a cell is known by, but for its rules."""

    agents: tuple[AgentKey, ...]
    seed: int


def _seating(agents: Seats, seed: int) -> _Seating:
    keys = tuple(map(agent_key, agents))
    return _Seating(keys[:1] if len(set(keys)) == 1 else keys, seed)


CellKey = tuple[str, _Seating]


def cell_key(design: Design, cell: Cell) -> CellKey:
    """Equal for cells that have the same games, whatever their names."""
    rules = design.outline.variants[cell.variant]
    return game_id(rules), _seating(design.lineups[cell.lineup], design.seed)


class Store:
    """The sound games of a results folder, each once.

    Its own cells are those of the study, whose games are in its tables. The rest are evidence: the
    games that a question about the study has needed.
    """

    def __init__(self, path: Path, described: Manifest, verify: bool = True) -> None:
        """Without `verify` no file is opened, and all are taken as sound."""
        self.path, self.manifest = path, described
        self.own: dict[Cell, StoredCell] = {}
        # While a command plays, the games of evidence that it has asked for. It sees no others, so
        # that it decides alike whether or not it has been run before.
        self.visible: dict[StoredCell, int] | None = None
        self._inventories: dict[str, Inventory] = {}
        self._by_seating: dict[_Seating, list[StoredCell]] = defaultdict(list)
        self._by_game: dict[_Seating, dict[str, list[StoredCell]]] = {}  # made when first asked for
        self._add_own_cells()
        for cell in described.evidence:
            self._list(cell)
        try:
            self._take_stock(verify)
        except (OSError, pa.ArrowException) as error:
            raise InputError(
                "{path}: cannot be read ({reason}).", path=path, reason=reason_of(error)
            ) from None
        if foreign := [file for each in self._inventories.values() for file in each.foreign]:
            message = say(
                "{path}: {count:,} of its files, such as {file}, are left out: they are of another "
                "experiment, or altered copies, or disagree about a game. A resume moves them to "
                "{folder}/.",
                path=path,
                count=len(foreign),
                file=foreign[0].relative_to(path),
                folder=SET_ASIDE,
            )
            warnings.warn(message, InputWarning, stacklevel=2)

    @classmethod
    def open(cls, path: str | os.PathLike[str], verify: bool = True) -> "Store":
        return cls(user_path(path), manifest.read(user_path(path)), verify)

    @classmethod
    def new(cls, path: Path, design: Design) -> "Store":
        """It exists only in memory until it is saved."""
        return cls(path, Manifest(design, other_seed(design.seed, Deals.FRESH)))

    @property
    def design(self) -> Design:
        return self.manifest.design

    @property
    def cells(self) -> list[StoredCell]:
        return [*self.own.values(), *self.manifest.evidence]

    def _take_stock(self, verify: bool) -> None:
        stamps: dict[str, dict[int, str]] = {EVIDENCE: {}}
        for cell in self.manifest.evidence:
            stamps.setdefault(cell.subfolder, {})[cell.number] = cell.stamp
        for name, each in stamps.items():
            self._inventories[name] = take_inventory(self.path / name, each, verify, strict=True)
        self._inventories[OWN] = take_inventory(
            self.path,
            {cell.number: cell.stamp for cell in self.own.values()},
            verify,
            # If the evidence fits the manifest, then the manifest has not been edited.
            strict=any(self._inventories[name].files for name in stamps),
            unstamped=not self.design.counts_idle_passes,
        )
        for cell in self.cells:
            cell.inventory = self._inventories[cell.subfolder]

    def _list(self, cell: StoredCell) -> None:
        seating = _seating(cell.agents, cell.seed)
        self._by_seating[seating].append(cell)
        if seating in self._by_game:
            self._by_game[seating][game_id(cell.rules)].append(cell)
        if cell.subfolder in self._inventories:
            cell.inventory = self._inventories[cell.subfolder]

    def _new_cell(self, design: Design, cell: Cell, subfolder: str, number: int) -> StoredCell:
        rules, own = design.outline.variants[cell.variant], self.design
        stored = StoredCell(
            cell,
            rules if rules.seconds == own.seconds else rules.replace(seconds=own.seconds),
            design.lineups[cell.lineup],
            design.seed,
            own.engine_version,
            own.counts_idle_passes,
            0,
            subfolder,
            number,
        )
        self._list(stored)
        return stored

    def _add_own_cells(self) -> None:
        for cell, games in self.design.games.items():
            if cell not in self.own:
                self.own[cell] = self._new_cell(self.design, cell, OWN, len(self.own))
            self.own[cell].requested = games

    def adopt(self, design: Design) -> None:
        """Make this design the study. It must have every cell that the study had."""
        stored = self.design
        # The cells keep their numbers, and the `minutes` column keeps its paces.
        self.manifest.design = replace(
            design,
            games={cell: design.games[cell] for cell in (*stored.games, *design.games)},
            seconds=stored.seconds,
            probes=stored.probes | design.probes,
            counts_idle_passes=stored.counts_idle_passes,
        )
        self._add_own_cells()

    def add(self, design: Design, cell: Cell) -> StoredCell:
        """A new cell of evidence, with no games yet."""
        number = sum(each.subfolder == EVIDENCE for each in self.manifest.evidence)
        self.manifest.evidence.append(self._new_cell(design, cell, EVIDENCE, number))
        return self.manifest.evidence[-1]

    def alike(self, rules: Rules, agents: Seats, seed: int) -> list[StoredCell]:
        """Every cell that has these games."""
        seating = _seating(agents, seed)
        if seating not in self._by_seating:
            return []
        if seating not in self._by_game:
            self._by_game[seating] = defaultdict(list)
            for cell in self._by_seating[seating]:
                self._by_game[seating][game_id(cell.rules)].append(cell)
        return self._by_game[seating].get(game_id(rules), [])

    def find(self, design: Design, cell: Cell) -> StoredCell | None:
        """Where the games of a design's cell are: in the study's own cell, if it has one."""
        rules, agents = design.outline.variants[cell.variant], design.lineups[cell.lineup]
        own = self.own.get(cell)
        is_named = own and (own.agents, own.seed) == (agents, design.seed)
        if is_named and self.design.outline.variants[cell.variant] == rules:
            return own
        alike = self.alike(rules, agents, design.seed)
        if owned := [each for each in alike if each.subfolder == OWN]:
            return max(owned, key=lambda each: each.requested)
        return max(alike, key=lambda each: each.stored, default=None)

    def missing(self) -> int:
        """How many of the games that were asked for are not there."""
        return sum(ranges.count(cell.lacking(cell.requested)) for cell in self.cells)

    def damaged(self) -> Iterator[tuple[StoredCell, ChunkFile]]:
        if any(each.damaged for each in self._inventories.values()):
            yield from ((cell, file) for cell in self.cells for file in cell.damaged)

    def damage_line(self, file: ChunkFile) -> str:
        name = file.path.relative_to(self.path)
        return say(
            "Damaged chunk {name} (games {first} to {last})",
            name=name,
            first=file.first,
            last=file.last,
        )

    def save(self) -> None:
        stored = {name: cell.stored for name, cell in self.own.items()}
        with writing_to(self.path):
            parts = manifest.to_json(self.manifest, stored)
            copies = house_copies.copies(self.manifest.all_rules)
            new = {self.path / name: data for name, data in copies.items()}
            new = {path: data for path, data in new.items() if not path.exists()}
            write_files(new | {self.path / MANIFEST: parts}, durable=True)

    def tidy(self) -> None:
        """Leave only the files that count. The store must be locked, and saved."""
        with writing_to(self.path):
            migration.retire_manifests(self.path, self._inventories.keys() - {OWN})
        before = dict(self._inventories)
        moved = [deduplicate(self.path, inventory) for inventory in before.values()]
        if any(moved):
            self._take_stock(verify=False)
            for name, inventory in before.items():  # their files are gone, but not their games
                self._inventories[name].damaged = inventory.damaged
