"""The tables of one variant's and one lineup's games: those stored, and those worked out."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experiments.plan.model import Cell
from experiments.stats.block import Block
from experiments.stats.draws import DEALT_AT_ONCE
from experiments.stats.scan import block_size
from experiments.storage import ranges
from experiments.storage.files import TABLES
from experiments.storage.folder import Folder
from experiments.storage.minutes import minutes
from experiments.storage.replays import Trace, traced
from experiments.watching.stored import parse_games
from sim import InputError, Rules
from sim.actions import codebook
from sim.batch import dealt
from sim.errors import unknown
from sim.kernels.layout import CARRYING, ELECTION, Array
from sim.language import say
from sim.packing import pack
from sim.rules import Seconds

Games = int | str | None  # 7, "1-300", or all
_NAMED = ("kind", "party", "from", "to", "district")
_ACTION = dict.fromkeys(_NAMED, "category") | {"value": "Int64"}
_PHASES = ("movement", "election")
_ROUNDS = 1 << 8  # more than any game has


def _blocks(folder: Folder, cell: Cell, games: Games) -> Iterator[Block]:
    stored = folder.coverage(cell)
    wanted = stored if games is None else [parse_games(games)]
    if not wanted or ranges.without(wanted, stored):
        have = ", ".join(f"{a}-{b}" for a, b in stored) or say("none")
        raise InputError(
            "{path}: does not hold those games of variant {variant}, lineup {lineup} (stored: "
            "{have}).",
            path=folder.path,
            variant=cell.variant,
            lineup=cell.lineup,
            have=have,
        )
    size = min(block_size(folder.design.rules(cell)), DEALT_AT_ONCE)
    for first, last in wanted:
        for start in range(first, last + 1, size):
            yield Block.of(folder, cell, start, min(start + size - 1, last), folder.design.seconds)


def _other_engine(folder: Folder, what: str) -> InputError:
    return InputError(
        "{path}: this engine's {what} differ from those stored, so they cannot be worked out "
        "again. The stored tables still load.",
        path=folder.path,
        what=what,
    )


def _stacked(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """Unlike `pd.concat`, it keeps categories that differ between the parts."""
    for name in parts[0].select_dtypes("category"):
        values = dict.fromkeys(value for part in parts for value in part[name].cat.categories)
        parts = [part.assign(**{name: part[name].cat.set_categories([*values])}) for part in parts]
    return pd.concat(parts, ignore_index=True)


def _cities(rules: Rules, first: int, states: Array) -> pd.DataFrame:
    districts, parties = rules.board.names, rules.parties
    militants = states["militants"][:, : len(districts), : len(parties)]
    game, district, party = np.indices(militants.shape, np.int32).reshape(3, -1)
    columns = {
        "game": first + game,
        "district": pd.Categorical.from_codes(district, districts),
        "party": pd.Categorical.from_codes(party, parties),
        "militants": militants.ravel().astype(int),
        "holds": states["representative"][game, district] == party,
    }
    return pd.DataFrame(columns)


def _setups(folder: Folder, cell: Cell, games: Games) -> Iterator[pd.DataFrame]:
    rules = folder.design.rules(cell)
    for block in _blocks(folder, cell, games):
        states = dealt(pack(rules), folder.design.seed, block.first, block.size)
        if not np.array_equal(states["main"][:, : rules.players], block.players("main_party").T):
            raise _other_engine(folder, say("deals"))
        yield _cities(rules, block.first, states).drop(columns="holds")


def _round_standings(folder: Folder, cell: Cell, games: Games) -> Iterator[pd.DataFrame]:
    for block in _blocks(folder, cell, games):
        if not np.array_equal(block.standings[-1], block.players("points")):
            raise _other_engine(folder, say("points"))
        points = block.standings.transpose(2, 0, 1)  # [game, round, seat]
        game, round_, seat = np.indices(points.shape).reshape(3, -1)
        columns = {
            "game": block.first + game,
            "round": round_ + 1,
            "seat": seat + 1,
            "points": points.ravel().astype(int),
            "rank": 1 + (points[..., None] < points[:, :, None]).sum(axis=3).ravel(),
        }
        yield pd.DataFrame(columns)[round_ < block.games("rounds")[game]]


def _traces(folder: Folder, cell: Cell, games: Games) -> Iterator[Trace]:
    # With no game recorded, asking for the first gets the message that says how to record it.
    wanted = (folder.recorded(cell) or [(1, 1)]) if games is None else [parse_games(games)]
    return (trace for first, last in wanted for trace in traced(folder, cell, first, last))


def _positions(folder: Folder, cell: Cell, games: Games) -> Iterator[pd.DataFrame]:
    for trace in _traces(folder, cell, games):
        yield _cities(folder.design.rules(cell), trace.first, trace.ends)


def _placed(actions: pd.DataFrame, rules: Rules, before: dict[str, Array]) -> pd.DataFrame:
    """With each one's district. A card or a carry names none, since the position already does."""
    districts = pd.CategoricalDtype(rules.board.names)
    actions = actions.astype(dict.fromkeys(("from", "to", "district"), districts))
    current = pd.Series(np.array(rules.board.names)[before["district"]], dtype=districts)
    origin = actions["from"].fillna(current.where(before["phase"] == CARRYING))
    district = actions["district"].fillna(current.where(before["phase"] == ELECTION))
    district = district.fillna(origin).fillna(actions["to"])
    return actions.assign(**{"from": origin, "district": district})


def _actions(folder: Folder, cell: Cell, games: Games) -> Iterator[pd.DataFrame]:
    rules = folder.design.rules(cell)
    jokers = {"joker": rules.joker_value, "super_ballot": rules.super_ballot_value}
    for trace in _traces(folder, cell, games):
        game, number = np.nonzero(trace.codes >= 0)
        before = {name: values[game, number].astype(int) for name, values in trace.before.items()}
        codes, which = np.unique(trace.codes[game, number], return_inverse=True)
        actions = codebook(rules).actions(codes)
        described = [{"value": jokers.get(each.kind)} | each.as_dict() for each in actions]
        has_rival = any("rival" in each.fields for each in rules.house.actions)
        columns = _ACTION | ({"rival": "Int64"} if has_rival else {})
        table = pd.DataFrame(described, columns=list(columns)).astype(columns)
        table = table.take(which).reset_index(drop=True)

        last = trace.first + len(trace.codes) - 1
        block = Block.of(folder, cell, trace.first, last, folder.design.seconds)
        counts = block.election_game * _ROUNDS + block.elections("round")
        earlier = np.searchsorted(counts, game * _ROUNDS + before["round_number"])
        election = earlier - np.searchsorted(counts, game * _ROUNDS) + before["agenda_done"] + 1
        is_a_vote = before["phase"] == ELECTION
        table = _placed(table, rules, before)
        yield table.assign(
            game=trace.first + game,
            number=number + 1,
            round=before["round_number"],
            seat=before["seat"] + 1,
            election=pd.arrays.IntegerArray(election, ~is_a_vote),
            phase=pd.Categorical.from_codes(is_a_vote.astype(np.int8), _PHASES),
            starter=before["starter"] + 1,
            forced=before["is_forced"].astype(bool),
        )[["game", "number", "round", "seat", *columns, "election", "phase", "starter", "forced"]]


_WORKED_OUT = {
    "setups": _setups,
    "round_standings": _round_standings,
    "actions": _actions,
    "positions": _positions,
}


def _of_cell(folder: Folder, name: str, cell: Cell, games: Games) -> pd.DataFrame:
    rows = _stacked(list(_WORKED_OUT[name](folder, cell, games)))
    for column, text in (("lineup", cell.lineup), ("variant", cell.variant)):
        rows.insert(0, column, pd.Categorical.from_codes(np.zeros(len(rows), np.int8), [text]))
    return rows


def worked_out(folder: Folder, name: str, cells: list[Cell], games: Games = None) -> pd.DataFrame:
    return _stacked([_of_cell(folder, name, cell, games) for cell in cells])


def table(folder: Folder, name: str, cells: list[Cell], seconds: Seconds) -> pd.DataFrame:
    if name in _WORKED_OUT:
        return worked_out(folder, name, cells)
    if name not in TABLES:
        raise InputError(unknown("table", name, [*TABLES, *_WORKED_OUT]))
    rows = folder.table(name, cells).to_pandas()
    if name == "games":
        rows["minutes"] = minutes(lambda name: rows[name].fillna(0) if name in rows else 0, seconds)
    return rows


@dataclass
class CellTables:
    """Each table is an attribute, which is read when it is first used."""

    _folder: Folder
    _seconds: Seconds
    variant: str
    lineup: str
    rules: Rules

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in (*TABLES, *_WORKED_OUT):
            raise AttributeError(unknown("table", name, [*TABLES, *_WORKED_OUT]))
        cell = Cell(self.variant, self.lineup)
        setattr(self, name, found := table(self._folder, name, [cell], self._seconds))
        return found
