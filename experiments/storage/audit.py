"""Checking that this engine plays a folder's games as they were stored.

Version numbers rely on someone raising them. This compares every stored column instead.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from agents.selfplay.table import GameError, Played, play, play_again
from experiments.plan.model import Cell
from experiments.plan.plan import Plan
from experiments.storage import ranges
from experiments.storage.files import ACTIONS
from experiments.storage.folder import Folder
from experiments.storage.ranges import Ranges
from experiments.storage.tables import result_tables
from sim.errors import InputError
from sim.kernels.jit import INTERPRETED
from sim.sizes import usual_decisions

# The most that are sampled: cells of a lineup, and games of a cell.
_CELLS, _GAMES = (2, 12) if INTERPRETED else (32, 200)
# For each lineup, as its agents' rough costs reckon it.
_AGENT_SECONDS = 0.0 if INTERPRETED else 1.0
_FEWEST_GAMES = 12  # of a lineup, however slow, when it has a bot or no recorded game


class Mismatch(NamedTuple):
    game: int
    what: str


def recorded(folder: Folder, cell: Cell) -> Ranges:
    return ranges.common(folder.coverage(cell), folder.coverage(cell, ACTIONS))


def recorded_actions(folder: Folder, cell: Cell, first: int, last: int) -> list[list[int]]:
    pieces = folder.read(ACTIONS, cell, first, last, ["actions"])
    return [codes for piece in pieces for codes in piece["actions"].to_pylist()]


def replay_mismatch(
    folder: Folder, cell: Cell, first: int, actions: list[list[int]]
) -> Mismatch | None:
    """The first of the games from `first` on whose recorded actions now give other results."""
    design = folder.design
    try:
        played = play_again(design.rules(cell), design.seated(cell), design.seed, first, actions)
    except GameError as error:
        return Mismatch(error.game, "its actions do not fit the rules")
    return _mismatch(folder, cell, first, played)


def check_extendable(folder: Folder, plan: Plan) -> None:
    """Refuse to add games to a folder if a sample of its own comes out differently."""
    for cell, mismatch in _samples(folder, plan):
        if mismatch:
            raise InputError(
                f"{folder.path}: holds a different experiment: game {mismatch.game} of "
                f"variant {cell.variant}, lineup {cell.lineup}, now comes out differently "
                f"({mismatch.what}), so the engine or an agent has changed. Nothing was changed, "
                "and `caid report` still reads it. Play the new games into another folder."
            )


def bot_samples(folder: Folder, plan: Plan) -> Iterator[tuple[Cell, tuple[int, int]]]:
    """The stored games that the tables with a user's bot are to play again."""
    for lineup in plan.lineups:
        if _has_bot(plan, lineup):
            yield from _games_for_agents(folder, plan, _cells(folder, lineup))


def _has_bot(plan: Plan, lineup: str) -> bool:
    return any(agent.bot for agent in plan.lineups[lineup].agents)


def _cells(folder: Folder, lineup: str) -> list[Cell]:
    cells = [c for c in folder.design.games if c.lineup == lineup and folder.coverage(c)]
    places = np.linspace(0, len(cells) - 1, min(len(cells), _CELLS)).round().astype(int)
    return [cells[place] for place in places]


def _samples(folder: Folder, plan: Plan) -> Iterator[tuple[Cell, Mismatch | None]]:
    for lineup in plan.lineups:
        cells = _cells(folder, lineup)
        for cell in cells:
            for first, last in _both_ends(recorded(folder, cell), _GAMES):
                actions = recorded_actions(folder, cell, first, last)
                yield cell, replay_mismatch(folder, cell, first, actions)
        if _has_bot(plan, lineup):
            continue  # the workers play those: see `bot_samples`
        for cell, (first, last) in _games_for_agents(folder, plan, cells):
            table = (folder.design.rules(cell), plan.seated(cell), folder.design.seed)
            played = play(*table, first, last - first + 1)
            yield cell, _mismatch(folder, cell, first, played)


def _games_for_agents(
    folder: Folder, plan: Plan, cells: list[Cell]
) -> list[tuple[Cell, tuple[int, int]]]:
    """The games of these cells that their agents play afresh."""
    if not cells:
        return []
    agents, rules = plan.seated(cells[0]), folder.design.rules(cells[0])
    seconds = 1e-6 * np.mean([agent.microseconds() for agent in agents]) * usual_decisions(rules)
    games = min(int(_AGENT_SECONDS / seconds), _GAMES * len(cells))
    if any(agent.bot for agent in agents) or not any(recorded(folder, cell) for cell in cells):
        games = max(games, _FEWEST_GAMES)
    counts = Counter(cells[i % len(cells)] for i in range(games))
    return [(c, span) for c, n in counts.items() for span in _both_ends(folder.coverage(c), n)]


def _both_ends(coverage: Ranges, games: int) -> Ranges:
    """The oldest and the newest games, in case the folder has already been mixed."""
    if not coverage:
        return []
    first, last = coverage[0][0], coverage[-1][1]
    ends = [(first, first + (games + 1) // 2 - 1), (last - games // 2 + 1, last)]
    return ranges.common(ranges.merged(ends), coverage)


def _mismatch(folder: Folder, cell: Cell, first: int, played: Played) -> Mismatch | None:
    design = folder.design
    tables = result_tables(
        played, cell, design.rules(cell), design.seated(cell), first, design.counts_idle_passes
    )
    return table_mismatch(folder, cell, first, first + len(played.outcomes) - 1, tables)


def table_mismatch(
    folder: Folder, cell: Cell, first: int, last: int, tables: Mapping[str, pa.Table]
) -> Mismatch | None:
    """The first game in which these tables differ from the folder's."""
    found = []
    for name, table in tables.items():
        stored = pa.concat_tables(folder.read(name, cell, first, last, table.column_names))
        # A missing or extra row shows in the counts of the games table.
        rows = min(len(table), len(stored))
        for column in table.column_names:
            wrong = np.flatnonzero(_values(table[column])[:rows] != _values(stored[column])[:rows])
            if wrong.size:
                game = min(each["game"][wrong[0]].as_py() for each in (stored, table))
                found.append(Mismatch(game, f"in the column `{column}` of `{name}`"))
    return min(found, key=lambda each: each.game, default=None)


def _values(column: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(pa.string())
    return column.to_numpy()
