"""Checking that this engine plays a folder's games as they were stored.

Version numbers rely on someone raising them. This compares every stored column instead.
"""

from collections import Counter
from collections.abc import Iterator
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
_FEWEST_GAMES = 12  # of a lineup, however slow, when none of its games is recorded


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


def _samples(folder: Folder, plan: Plan) -> Iterator[tuple[Cell, Mismatch | None]]:
    for lineup in plan.lineups:
        cells = [c for c in folder.design.games if c.lineup == lineup and folder.coverage(c)]
        places = np.linspace(0, len(cells) - 1, min(len(cells), _CELLS)).round().astype(int)
        cells = [cells[place] for place in places]
        for cell in cells:
            for first, last in _both_ends(recorded(folder, cell), _GAMES):
                actions = recorded_actions(folder, cell, first, last)
                yield cell, replay_mismatch(folder, cell, first, actions)
        for cell, games in _games_for_agents(folder, plan, cells).items():
            for first, last in _both_ends(folder.coverage(cell), games):
                table = (folder.design.rules(cell), plan.seated(cell), folder.design.seed)
                played = play(*table, first, last - first + 1)
                yield cell, _mismatch(folder, cell, first, played)


def _games_for_agents(folder: Folder, plan: Plan, cells: list[Cell]) -> Counter[Cell]:
    """How many games of each cell its agents play afresh."""
    if not cells:
        return Counter()
    agents, rules = plan.seated(cells[0]), folder.design.rules(cells[0])
    seconds = 1e-6 * np.mean([agent.microseconds() for agent in agents]) * usual_decisions(rules)
    games = min(int(_AGENT_SECONDS / seconds), _GAMES * len(cells))
    if not any(recorded(folder, cell) for cell in cells):
        games = max(games, _FEWEST_GAMES)
    elif any(agent.bot for agent in agents):
        games = 0  # a bot's hash vouches for it, and it need not play the same way twice
    return Counter(cells[i % len(cells)] for i in range(games))


def _both_ends(coverage: Ranges, games: int) -> Ranges:
    """The oldest and the newest games, in case the folder has already been mixed."""
    if not coverage:
        return []
    first, last = coverage[0][0], coverage[-1][1]
    ends = [(first, first + (games + 1) // 2 - 1), (last - games // 2 + 1, last)]
    return ranges.common(ranges.merged(ends), coverage)


def _mismatch(folder: Folder, cell: Cell, first: int, played: Played) -> Mismatch | None:
    last, found = first + len(played.outcomes) - 1, []
    design = folder.design
    tables = result_tables(
        played, cell, design.rules(cell), design.seated(cell), first, design.counts_idle_passes
    )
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
