"""Tables that are not stored, but worked out from one variant's and one lineup's games."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from experiments.plan.model import Cell
from experiments.stats.block import Block
from experiments.stats.draws import DEALT_AT_ONCE
from experiments.stats.scan import block_size
from experiments.storage import ranges
from experiments.storage.audit import recorded
from experiments.storage.folder import Folder
from experiments.storage.replays import replayed
from experiments.watching.stored import parse_games
from sim import Announcement, Election, Game, InputError, Turn
from sim.batch import dealt
from sim.packing import pack

_ACTIONS = {
    **dict.fromkeys(("game", "number", "round", "seat"), "int64"),
    **dict.fromkeys(("kind", "party", "from", "to", "district"), "category"),
    **dict.fromkeys(("value", "election"), "Int64"),
}


def _blocks(folder: Folder, cell: Cell, games: int | str | None) -> Iterator[Block]:
    stored = folder.coverage(cell)
    wanted = stored if games is None else [parse_games(games)]
    if not wanted or ranges.without(wanted, stored):
        have = ", ".join(f"{a}-{b}" for a, b in stored) or "none"
        raise InputError(
            f"{folder.path}: does not hold those games of variant {cell.variant}, lineup "
            f"{cell.lineup} (stored: {have})."
        )
    size = min(block_size(folder.design.rules(cell)), DEALT_AT_ONCE)
    for first, last in wanted:
        for start in range(first, last + 1, size):
            yield Block.of(folder, cell, start, min(start + size - 1, last), folder.design.seconds)


def _other_engine(folder: Folder, what: str) -> InputError:
    return InputError(
        f"{folder.path}: this engine's {what} differ from those stored, so they cannot be worked "
        "out again. The stored tables still load."
    )


def _joined(cell: Cell, parts: list[pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(parts, ignore_index=True)
    for name, text in (("lineup", cell.lineup), ("variant", cell.variant)):
        table.insert(0, name, pd.Categorical.from_codes(np.zeros(len(table), np.int8), [text]))
    return table


def setups(folder: Folder, cell: Cell, games: int | str | None) -> pd.DataFrame:
    rules, parts = folder.design.rules(cell), []
    districts, parties = rules.board.names, rules.parties
    for block in _blocks(folder, cell, games):
        states = dealt(pack(rules), folder.design.seed, block.first, block.size)
        if not np.array_equal(states["main"][:, : rules.players], block.players("main_party").T):
            raise _other_engine(folder, "deals")
        militants = states["militants"][:, : len(districts), : len(parties)]
        game, district, party = np.indices(militants.shape).reshape(3, -1)
        columns = {
            "game": block.first + game,
            "district": pd.Categorical.from_codes(district, districts),
            "party": pd.Categorical.from_codes(party, parties),
            "militants": militants.ravel().astype(int),
        }
        parts.append(pd.DataFrame(columns))
    return _joined(cell, parts)


def round_standings(folder: Folder, cell: Cell, games: int | str | None) -> pd.DataFrame:
    parts = []
    for block in _blocks(folder, cell, games):
        if not np.array_equal(block.standings[-1], block.players("points")):
            raise _other_engine(folder, "points")
        points = block.standings.transpose(2, 0, 1)  # [game, round, seat]
        game, round_, seat = np.indices(points.shape).reshape(3, -1)
        columns = {
            "game": block.first + game,
            "round": round_ + 1,
            "seat": seat + 1,
            "points": points.ravel().astype(int),
            "rank": 1 + (points[..., None] < points[:, :, None]).sum(axis=3).ravel(),
        }
        parts.append(pd.DataFrame(columns)[round_ < block.games("rounds")[game]])
    return _joined(cell, parts)


def actions(folder: Folder, cell: Cell, games: int | str | None) -> pd.DataFrame:
    # With no game recorded, asking for the first gets the message that says how to record it.
    wanted = (recorded(folder, cell) or [(1, 1)]) if games is None else [parse_games(games)]
    played = (game for first, last in wanted for game in replayed(folder, cell, first, last))
    rows = [row for game in played for row in _action_rows(game)]
    return _joined(cell, [pd.DataFrame(rows, columns=list(_ACTIONS)).astype(_ACTIONS)])


def _action_rows(game: Game) -> Iterator[tuple[Any, ...]]:
    number, round_, counted = 0, 0, 0
    for event in game.events:
        if isinstance(event, Announcement):
            round_ = event.round
        elif isinstance(event, Election):
            counted += 1
        elif isinstance(event, Turn):
            number, action = number + 1, event.action
            election = counted + 1 if action.kind in ("card", "joker", "super_ballot") else None
            fields = (action.kind, action.party, action.origin, action.to, action.district)
            yield game.number, number, round_, event.seat, *fields, action.value, election
