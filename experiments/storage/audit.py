"""Checking that this engine plays a store's games as they were stored.

Version numbers rely on someone raising them. This compares every stored column instead.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import GameError, Played, play, play_again
from experiments.storage import ranges
from experiments.storage.claiming import another_experiment
from experiments.storage.files import ACTIONS
from experiments.storage.ranges import Ranges
from experiments.storage.store import Store
from experiments.storage.stored_cell import StoredCell
from experiments.storage.tables import result_tables
from sim.kernels.jit import INTERPRETED
from sim.language import say
from sim.sizes import usual_decisions

# The most that are sampled: cells of a lineup, and games of a cell.
_CELLS, _GAMES = (2, 12) if INTERPRETED else (32, 200)
# For each lineup, as its agents' rough costs reckon it.
_AGENT_SECONDS = 0.0 if INTERPRETED else 1.0
_FEWEST_GAMES = 12  # of a lineup, however slow, when it has a bot or no recorded game

Sample = tuple[StoredCell, tuple[int, int]]  # with its first and last game


class Mismatch(NamedTuple):
    game: int
    what: str


def recorded_actions(cell: StoredCell, first: int, last: int) -> list[list[int]]:
    pieces = cell.read(ACTIONS, first, last, ["actions"])
    return [codes for piece in pieces for codes in piece["actions"].to_pylist()]


def replay_mismatch(cell: StoredCell, first: int, actions: list[list[int]]) -> Mismatch | None:
    """The first of the games from `first` on whose recorded actions now give other results."""
    try:
        played = play_again(cell.rules, cell.seated, cell.seed, first, actions)
    except GameError as error:
        return Mismatch(error.game, say("its actions do not fit the rules"))
    return _mismatch(cell, first, played)


def check_extendable(store: Store, lineups: Sequence[Lineup]) -> None:
    """Refuse to add games to a store if a sample of these lineups' comes out differently."""
    for cell, mismatch in _replayed(store, lineups):
        if mismatch:
            reason = say(
                "game {game} of variant {variant}, lineup {lineup}, now comes out differently "
                "({what}), so the engine or an agent has changed",
                **cell.name._asdict(),
                **mismatch._asdict(),
            )
            raise another_experiment(store.path, reason)


def _cells(store: Store, lineup: Lineup) -> list[StoredCell]:
    """Some of those that the lineup has played, spread evenly."""
    seats = [agent.identity() for agent in lineup.agents]
    cells = [cell for cell in store.cells if cell.agents == seats and cell.coverage()]
    places = np.linspace(0, len(cells) - 1, min(len(cells), _CELLS)).round().astype(int)
    return [cells[place] for place in places]


def _replayed(
    store: Store, lineups: Sequence[Lineup]
) -> Iterator[tuple[StoredCell, Mismatch | None]]:
    tried: set[str] = set()
    for lineup in lineups:
        for cell in _cells(store, lineup):
            for first, last in _both_ends(cell.recorded, _GAMES):
                yield cell, replay_mismatch(cell, first, recorded_actions(cell, first, last))
        labels = {agent.label for agent in lineup.agents}
        if labels <= tried or lineup.has_bot:  # the workers play a bot's games
            continue
        for cell, (first, last) in samples(store, lineup):
            agents = lineup.seated(cell.rules.players)
            played = play(cell.rules, agents, cell.seed, first, last - first + 1)
            tried |= labels
            yield cell, _mismatch(cell, first, played)


def samples(store: Store, lineup: Lineup) -> list[Sample]:
    """The stored games that a lineup's agents are to play again."""
    if not (cells := _cells(store, lineup)):
        return []
    microseconds = np.mean([agent.microseconds() for agent in lineup.agents])
    seconds = 1e-6 * microseconds * usual_decisions(cells[0].rules)
    games = min(int(_AGENT_SECONDS / seconds), _GAMES * len(cells))
    if lineup.has_bot or not any(cell.recorded for cell in cells):
        games = max(games, _FEWEST_GAMES)
    counts = Counter(cells[i % len(cells)] for i in range(games))
    return [(cell, span) for cell, n in counts.items() for span in _both_ends(cell.coverage(), n)]


def _both_ends(coverage: Ranges, games: int) -> Ranges:
    """The oldest and the newest games, in case the folder has already been mixed."""
    if not coverage:
        return []
    first, last = coverage[0][0], coverage[-1][1]
    ends = [(first, first + (games + 1) // 2 - 1), (last - games // 2 + 1, last)]
    return ranges.common(ranges.merged(ends), coverage)


def _mismatch(cell: StoredCell, first: int, played: Played) -> Mismatch | None:
    tables = result_tables(
        played, cell.name, cell.rules, cell.seated, first, cell.counts_idle_passes
    )
    return table_mismatch(cell, first, first + len(played.outcomes) - 1, tables)


def table_mismatch(
    cell: StoredCell, first: int, last: int, tables: Mapping[str, pa.Table]
) -> Mismatch | None:
    """The first game in which these tables differ from the cell's."""
    found = []
    for name, table in tables.items():
        stored = pa.concat_tables(cell.read(name, first, last, table.column_names))
        # A missing or extra row shows in the counts of the games table.
        rows = min(len(table), len(stored))
        for column in table.column_names:
            wrong = np.flatnonzero(_values(table[column])[:rows] != _values(stored[column])[:rows])
            if wrong.size:
                game = min(each["game"][wrong[0]].as_py() for each in (stored, table))
                found.append(
                    Mismatch(
                        game,
                        say("in the column `{column}` of `{table}`", column=column, table=name),
                    )
                )
    return min(found, key=lambda each: each.game, default=None)


def _values(column: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_list(column.type):
        return np.array(list(map(str, column.to_pylist())))
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.string())
    return column.to_numpy()
