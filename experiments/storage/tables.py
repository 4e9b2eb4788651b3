"""Played games as Parquet tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from agents.selfplay.playing import Played
from experiments.plan.model import Cell
from experiments.storage.minutes import (
    HOUSE_SECONDS,
    IDLE_PASSES,
    OTHER_COUNTS,
    SUPER_JOKER_COLUMNS,
    minutes,
)
from sim.house.combined import column
from sim.kernels import layout
from sim.rules import Rules

Columns = dict[str, Any]
# Compressing a smaller table saves next to nothing, and doubles the time to write and read it.
_SMALL_BYTES = 8_000
# Columns of few values, which a dictionary makes smaller and quicker to read.
_REPETITIVE = ("win", "points", "round", "seat", *SUPER_JOKER_COLUMNS, *OTHER_COUNTS, IDLE_PASSES)
# Only games with house rules have these. The first has the index of each district's party, or -1.
HOLDERS, STANDINGS = "final_holders", "points_by_round"
_STAMP = b"caid_cell"


def _ints(values: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(values, np.int32).reshape(-1)


def _named(codes: np.ndarray, names: Sequence[str], nullable: bool = False) -> pa.Array:
    codes = _ints(codes)
    indices = pa.array(codes, mask=codes < 0 if nullable else None)
    return pa.DictionaryArray.from_arrays(indices, pa.array(names, pa.string()), safe=False)


def _lists(values: np.ndarray, lengths: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(_ints(np.append(0, np.cumsum(lengths))), _ints(values))


def _house_counts(played: Played, rules: Rules) -> Columns:
    """What a report could not work out without running the house rules."""
    rows, actions, districts = played.house, rules.house.actions, len(rules.board.names)
    counts = rows["actions"][:, : len(actions)]
    return {column(each): _ints(counts[:, i]) for i, each in enumerate(actions)} | {
        HOUSE_SECONDS: counts @ np.array([each.seconds for each in actions], float),
        HOLDERS: _lists(rows["holders"][:, :districts], np.full(len(rows), districts)),
    }


def _standings(played: Played, rules: Rules) -> Columns:
    if not rules.house_rules:
        return {}
    rounds = played.outcomes["rounds"].repeat(rules.players)
    points = played.house["standings"][:, :, : rules.players].transpose(0, 2, 1)
    points = points.reshape(len(rounds), -1)
    return {STANDINGS: _lists(points[np.arange(points.shape[1]) < rounds[:, None]], rounds)}


def _games(played: Played, rules: Rules, idle_passes: bool) -> Columns:
    outcomes, super_jokers = played.outcomes, played.outcomes["super_jokers"]
    decisions = _ints(outcomes["decisions_in"].T).reshape(4, -1)
    counted = _ints(outcomes["counted_elections"])
    columns = {
        "rounds": _ints(outcomes["rounds"]),
        "elections": _ints(outcomes["elections"]),
        "decisions": _ints(decisions.sum(axis=0)),
        "minutes": None,
        "truncated": outcomes["truncated"],
        **{name: _ints(super_jokers[:, i]) for i, name in enumerate(SUPER_JOKER_COLUMNS)},
        "movement_decisions": decisions[layout.MOVEMENT],
        "step_decisions": decisions[layout.CARRYING] + decisions[layout.PLACING],
        "card_decisions": decisions[layout.ELECTION],
        "counted_elections": counted,
        "opinion_elections": counted * rules.opinion,
    }
    if idle_passes:
        columns[IDLE_PASSES] = _ints(outcomes["idle_passes"])
    if rules.house_rules:
        columns |= _house_counts(played, rules)
    return columns | {"minutes": minutes(lambda name: columns.get(name, 0), rules.seconds)}


def _players(played: Played, rules: Rules, agents: Sequence[str]) -> Columns:
    outcomes, n = played.outcomes, rules.players
    labels = list(dict.fromkeys(agents))
    label_of_place = np.array([labels.index(agent) for agent in agents], np.int32)
    return {
        "seat": np.tile(np.arange(1, n + 1, dtype=np.int32), len(outcomes)),
        "agent": _named(label_of_place[played.seatings], labels),
        "main_party": _named(outcomes["main"][:, :n], rules.parties),
        "ally_party": _named(outcomes["ally"][:, :n], rules.parties),
        "points": _ints(outcomes["points"][:, :n]),
        "win": outcomes["win"][:, :n].reshape(-1),
    } | _standings(played, rules)


def _elections(played: Played, rules: Rules) -> Columns:
    rows = played.elections
    return {
        "number": _ints(rows["number"]),
        "round": _ints(rows["round_number"]),
        "district": _named(rows["district"], rules.board.names),
        "winner": _named(rows["winner"], rules.parties, nullable=True),
        "assassinated_in": _ints(rows["assassinated_in"]),
        "vignette_decided": np.ascontiguousarray(rows["vignette_decided"]),
        "ballot_decided": np.ascontiguousarray(rows["ballot_decided"]),
    }


def _super_jokers(played: Played, rules: Rules) -> Columns:
    rows = played.super_jokers
    return {
        "round": _ints(rows["round_number"]),
        "seat": _ints(rows["seat"]),
        "effect": _named(rows["effect"], list(rules.effect)),
    }


def _table(cell: Cell, game: np.ndarray, columns: Columns) -> pa.Table:
    """`game` has the number of each row's game."""
    same = np.zeros(len(game), np.int32)
    keys = {"variant": _named(same, [cell.variant]), "lineup": _named(same, [cell.lineup])}
    return pa.table(keys | {"game": game} | columns)


def renamed(table: pa.Table, cell: Cell) -> pa.Table:
    """The same rows, as those of another cell."""
    columns = {name: table[name] for name in table.column_names[3:]}
    return _table(cell, table["game"].to_numpy(), columns)


def stamped(table: pa.Table, stamp: str) -> pa.Table:
    """With a mark that tells its file from a chunk of another experiment."""
    at = table.schema.get_field_index("game")
    return table.set_column(at, table.field(at).with_metadata({_STAMP: stamp}), table.column(at))


def stamp_of(data: bytes) -> str | None:
    """None for a file that has none."""
    metadata = pq.read_schema(pa.BufferReader(data)).field("game").metadata or {}
    return metadata[_STAMP].decode(errors="replace") if _STAMP in metadata else None


def parquet(table: pa.Table) -> bytes:
    fields = [field.with_nullable(field.name == "winner") for field in table.schema]
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays(table.columns, schema=pa.schema(fields)),
        sink,
        compression="zstd" if table.nbytes > _SMALL_BYTES else "none",
        write_statistics=False,  # they would cost more than the rest of the writing
        use_dictionary=[
            f.name for f in fields if pa.types.is_dictionary(f.type) or f.name in _REPETITIVE
        ],
        column_encoding={f.name: "PLAIN" for f in fields if f.type == pa.bool_()},
        write_batch_size=1 << 16,
    )
    return sink.getvalue().to_pybytes()


def result_tables(
    played: Played,
    cell: Cell,
    rules: Rules,
    agents: Sequence[str],
    first: int,
    idle_passes: bool = True,
) -> dict[str, pa.Table]:
    """`idle_passes` says whether the games table has that column."""
    outcomes = played.outcomes
    games = np.arange(first, first + len(outcomes), dtype=np.int32)
    super_jokers = outcomes["super_jokers"].sum(axis=1)
    return {
        "games": _table(cell, games, _games(played, rules, idle_passes)),
        "players": _table(cell, games.repeat(rules.players), _players(played, rules, agents)),
        "elections": _table(cell, games.repeat(outcomes["elections"]), _elections(played, rules)),
        "super_jokers": _table(cell, games.repeat(super_jokers), _super_jokers(played, rules)),
    }


def actions_table(played: Played, cell: Cell, first: int) -> pa.Table:
    ends = np.cumsum(played.outcomes["decisions_in"].sum(axis=1))
    codes = pa.ListArray.from_arrays(_ints(np.append(0, ends)), played.actions)
    return _table(cell, np.arange(first, first + len(ends), dtype=np.int32), {"actions": codes})
