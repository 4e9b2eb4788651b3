"""A run of consecutive games of one cell, as numpy columns read on demand."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from experiments.analysis import draws
from experiments.design.model import Cell
from experiments.storage.folder import Folder
from experiments.storage.minutes import OTHER_COUNTS, SUPER_JOKER_COLUMNS
from sim.kernels.layout import NOBODY
from sim.rules import EFFECTS, Seconds
from sim.standings import Standings, supposed_standings


class Block:
    def __init__(self, folder: Folder, cell: Cell, first: int, last: int, seconds: Seconds) -> None:
        self._source = (folder, cell, first, last)
        self._columns: dict[tuple[str, str], np.ndarray] = {}
        self.rules, self.seconds = folder.design.outline.variants[cell.variant], seconds
        self.agents = folder.design.agent_labels(cell.lineup)
        self.first, self.size = first, last - first + 1

    def column(self, table: str, name: str) -> np.ndarray:
        """Parties, districts, agents and effects come as their index, and null as NOBODY."""
        if (table, name) not in self._columns:
            folder, cell, first, last = self._source
            wanted = _READ_TOGETHER.get(table, [])
            wanted = wanted if name in wanted else [name]
            pieces = folder.read(table, cell, first, last, wanted)
            for each in wanted:
                parts = [
                    self._numbers(each, part) for piece in pieces for part in piece[each].chunks
                ]
                self._columns[table, each] = np.concatenate(parts or [np.zeros(0, np.int32)])
        return self._columns[table, name]

    def _numbers(self, name: str, array: pa.Array) -> np.ndarray:
        if not pa.types.is_dictionary(array.type):
            return array.to_numpy(zero_copy_only=False)
        names = {"district": self.rules.board.names, "agent": self.agents, "effect": EFFECTS}
        order = names.get(name, self.rules.parties)
        index = np.array([*map(order.index, array.dictionary.to_pylist()), NOBODY], np.int8)
        return index[array.indices.fill_null(-1).to_numpy()]

    def games(self, name: str) -> np.ndarray:
        return self.column("games", name)

    def players(self, name: str) -> np.ndarray:
        """As [seat, game]."""
        return self.column("players", name).reshape(self.size, -1).T

    def elections(self, name: str) -> np.ndarray:
        return self.column("elections", name)

    @cached_property
    def election_game(self) -> np.ndarray:
        """Each election's game, counted from the block's first."""
        return np.repeat(np.arange(self.size), self.games("elections"))

    def _holders_after(self, round_number: int) -> np.ndarray:
        winner, removed = self.elections("winner"), self.elections("assassinated_in")
        stands = (winner != NOBODY) & (self.elections("round") <= round_number)
        stands &= (removed == 0) | (removed > round_number)
        holders = np.full((len(self.rules.board.districts), self.size), NOBODY, np.int8)
        holders[self.elections("district")[stands], self.election_game[stands]] = winner[stands]
        return holders

    @cached_property
    def holders(self) -> np.ndarray:
        """The party that holds each district at the end, or NOBODY, as [district, game]."""
        return self._holders_after(self.rules.max_rounds)

    @cached_property
    def wins_by_draw(self) -> tuple[np.ndarray, np.ndarray]:
        """Wins and seats, as [draw, game]: of the players with each trait, then those without."""
        mains, allies = map(np.ascontiguousarray, map(self.players, ("main_party", "ally_party")))
        placed = draws.placed_mains(self.rules, self._source[0].design.seed, self.first, mains)
        has = draws.traits(mains, allies, np.zeros_like(mains, bool) if placed is None else placed)
        lacks = ~has
        if placed is None:  # nobody is known to be on either side, which gives no figure
            lacks[-1] = False
        return self.wins_of(np.concatenate([has, lacks]))

    def wins_of(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The wins and the seats in each game of some sets of players, each [seat, game]."""
        wins = np.einsum("tsg,sg->tg", chosen, np.ascontiguousarray(self.players("win")))
        return wins, chosen.sum(axis=1, dtype=np.int8).astype(float)

    def scored(self, holders: np.ndarray, games: np.ndarray | slice = slice(None)) -> Standings:
        """Points and wins, as [seat, game], if these games had those holders."""
        mains, allies = (self.players(each)[:, games].T for each in ("main_party", "ally_party"))
        points, wins = supposed_standings(self.rules, holders.T, mains, allies)
        return points.T, wins.T

    @cached_property
    def standings(self) -> np.ndarray:
        """Points after each round, as [round - 1, seat, game]. The last repeats to fill."""
        rounds = range(1, self.games("rounds").max() + 1)
        return np.array([self.scored(self._holders_after(each))[0] for each in rounds], np.int32)


_READ_TOGETHER = {
    "games": ["rounds", "elections", "decisions", "truncated", *OTHER_COUNTS, *SUPER_JOKER_COLUMNS],
    "players": ["agent", "main_party", "ally_party", "points", "win"],
    "elections": [
        "round",
        "district",
        "winner",
        "assassinated_in",
        "vignette_decided",
        "ballot_decided",
    ],
    "super_jokers": ["game", "round", "effect"],
}
