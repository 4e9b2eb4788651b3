"""A run of consecutive games of one cell, as numpy columns read on demand."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from experiments.plan.model import Cell
from experiments.stats import draws
from experiments.stats.turn_order import last_starters
from experiments.storage.excerpt import Excerpt
from experiments.storage.folder import Folder
from experiments.storage.minutes import (
    HOUSE_SECONDS,
    IDLE_PASSES,
    OTHER_COUNTS,
    SUPER_JOKER_COLUMNS,
)
from experiments.storage.tables import HOLDERS, STANDINGS
from sim.kernels.layout import NOBODY
from sim.rules import Seconds
from sim.standings import Elections, Standings, round_standings, supposed_standings


class Block:
    def __init__(self, excerpt: Excerpt, seconds: Seconds) -> None:
        self._excerpt = excerpt
        self._columns: dict[tuple[str, str], np.ndarray] = {}
        self.rules, self.agents, self.seconds = excerpt.rules, excerpt.agents, seconds
        self.effects = list(self.rules.effect)
        self._printed = self.rules.without_house_rules  # a report runs none of those
        self.first, self.size = excerpt.first, excerpt.last - excerpt.first + 1
        self.counts_idle_passes = excerpt.counts_idle_passes

    @classmethod
    def of(cls, folder: Folder, cell: Cell, first: int, last: int, seconds: Seconds) -> "Block":
        return cls(Excerpt.of(folder, cell, first, last), seconds)

    def column(self, table: str, name: str) -> np.ndarray:
        """Parties, districts, agents and effects come as their index, and null as NOBODY."""
        if (table, name) not in self._columns:
            wanted = _READ_TOGETHER.get(table, [])
            wanted = wanted if name in wanted else [name]
            pieces = self._excerpt.read(table, wanted)
            for each in wanted:
                parts = [
                    self._numbers(each, part) for piece in pieces for part in piece[each].chunks
                ] or [np.zeros(0, np.int32)]
                self._columns[table, each] = np.concatenate(parts) if parts[1:] else parts[0]
        return self._columns[table, name]

    def _numbers(self, name: str, array: pa.Array) -> np.ndarray:
        if pa.types.is_list(array.type):
            array = array.flatten()
        if not pa.types.is_dictionary(array.type):
            return array.to_numpy(zero_copy_only=False)
        names = {"district": self.rules.board.names, "agent": self.agents, "effect": self.effects}
        order = names.get(name, self.rules.parties)
        index = [*map(order.index, array.dictionary.to_pylist())]
        codes = (array.indices.fill_null(NOBODY) if array.null_count else array.indices).to_numpy()
        if index == list(range(len(index))):  # as they were written
            return codes
        return np.array([*index, NOBODY], np.int32)[codes]

    def games(self, name: str) -> np.ndarray:
        is_kept = {IDLE_PASSES: self.counts_idle_passes, HOUSE_SECONDS: self.rules.house_rules}
        if not is_kept.get(name, True):
            return np.zeros(self.size, np.int32)
        return self.column("games", name)

    def players(self, name: str) -> np.ndarray:
        """As [seat, game]."""
        if ("seats", name) not in self._columns:
            by_seat = self.column("players", name).reshape(self.size, -1).T
            kind = np.int8 if name in _NAMED else by_seat.dtype
            self._columns["seats", name] = np.ascontiguousarray(by_seat, kind)
        return self._columns["seats", name]

    def elections(self, name: str) -> np.ndarray:
        return self.column("elections", name)

    @cached_property
    def last_order(self) -> np.ndarray | None:
        """The seats, from 0, in the last round's turn order, as [place - 1, game].

        It is None if they were drawn by lot in another version of the engine.
        """
        rounds, mains = self.games("rounds"), self.players("main_party")
        starters = last_starters(self._printed, self._excerpt.seed, self.first, rounds, mains)
        places = np.arange(self.rules.players)[:, None]
        return None if starters is None else (starters + places) % self.rules.players

    @cached_property
    def election_game(self) -> np.ndarray:
        """Each election's game, counted from the block's first."""
        return np.repeat(np.arange(self.size, dtype=np.int32), self.games("elections"))

    def count_elections(self, chosen: np.ndarray) -> np.ndarray:
        """How many of each game's elections are among those marked."""
        return np.bincount(self.election_game[np.flatnonzero(chosen)], minlength=self.size)

    def _stored_standings(self) -> np.ndarray:
        lengths = self.games("rounds").repeat(self.rules.players)
        rounds = np.minimum(np.arange(lengths.max())[:, None], lengths - 1)
        points = self.column("players", STANDINGS)[np.cumsum(lengths) - lengths + rounds]
        return np.ascontiguousarray(points.reshape(len(rounds), self.size, -1).transpose(0, 2, 1))

    @cached_property
    def _by_round(self) -> tuple[np.ndarray, np.ndarray]:
        if self.rules.house_rules:
            holders = self.games(HOLDERS).reshape(self.size, -1).T
            return np.ascontiguousarray(holders, np.int8), self._stored_standings()
        elections = Elections(self.games("elections"), *map(self.elections, Elections._fields[1:]))
        mains, allies = self.players("main_party").T, self.players("ally_party").T
        rounds = self.games("rounds").max()
        holders, points = round_standings(self.rules, rounds, mains, allies, elections)
        return holders, points - self._paid

    @cached_property
    def _paid(self) -> np.ndarray:
        """For effects, by the end of each round, as [round - 1, seat, game]."""
        costs = np.array([dials.cost for dials in self.rules.effect.values()], np.int32)
        paid = np.zeros((self.games("rounds").max(), self.rules.players, self.size), np.int32)
        if not costs.any():
            return paid
        names = ("round", "seat", "game", "effect")
        round_, seat, game, effect = (self.column("super_jokers", name) for name in names)
        paid[round_ - 1, seat - 1, game - self.first] = costs[effect]
        return paid.cumsum(axis=0, dtype=np.int32)

    @property
    def holders(self) -> np.ndarray:
        """The party that holds each district at the end, or NOBODY, as [district, game]."""
        return self._by_round[0]

    @property
    def standings(self) -> np.ndarray:
        """Points after each round, as [round - 1, seat, game]. The last repeats to fill."""
        return self._by_round[1]

    @cached_property
    def leaders(self) -> np.ndarray:
        """The set of the seats with most points after each round, as [round - 1, game]."""
        leading = self.standings == self.standings.max(axis=1, keepdims=True)
        seats = np.arange(self.rules.players, dtype=np.uint8)[:, None]
        return (leading.view(np.uint8) << seats).sum(axis=1, dtype=np.uint8)

    @cached_property
    def wins_by_draw(self) -> tuple[np.ndarray, np.ndarray]:
        """Wins and seats, as [draw, game]: of the players with each trait, then those without."""
        mains, allies = self.players("main_party"), self.players("ally_party")
        placed = draws.placed_mains(self._printed, self._excerpt.seed, self.first, mains)
        has = draws.traits(mains, allies, np.zeros_like(mains, bool) if placed is None else placed)
        lacks = ~has
        if placed is None:  # nobody is known to be on either side, which gives no figure
            lacks[-1] = False
        return self.wins_of(np.concatenate([has, lacks]))

    def wins_of(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The wins and the seats in each game of some sets of players, each [seat, game]."""
        wins = np.einsum("tsg,sg->tg", chosen, self.players("win"))
        return wins, chosen.sum(axis=1, dtype=np.int8)

    def scored(self, holders: np.ndarray, games: np.ndarray | slice = slice(None)) -> Standings:
        """Points and wins, as [seat, game], if these games had those holders."""
        mains, allies = (self.players(each)[:, games].T for each in ("main_party", "ally_party"))
        paid = self._paid[-1][:, games].T
        if self.rules.house_rules:  # what those gave is taken to stay the same
            printed, _ = supposed_standings(self._printed, self.holders[:, games].T, mains, allies)
            paid = printed - self.players("points")[:, games].T
        points, wins = supposed_standings(self._printed, holders.T, mains, allies, paid)
        return points.T, wins.T


_NAMED = ("agent", "main_party", "ally_party")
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
    "super_jokers": ["game", "round", "seat", "effect"],
}
