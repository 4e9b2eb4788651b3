"""Giving a cell the games that another cell already has, in place of playing them again."""

import pyarrow as pa

from experiments.storage import ranges
from experiments.storage.files import ACTIONS, TABLES
from experiments.storage.minutes import minutes
from experiments.storage.stored_cell import StoredCell
from experiments.storage.tables import parquet, renamed, stamped


def _with_paces(games: pa.Table, target: StoredCell) -> pa.Table:
    def counts(name: str) -> object:
        return games[name].to_numpy() if name in games.column_names else 0

    values = pa.array(minutes(counts, target.rules.seconds))
    return games.set_column(games.column_names.index("minutes"), "minutes", values)


def _copy(source: StoredCell, target: StoredCell, tables: tuple[str, ...], games: int) -> None:
    available = ranges.common(source.coverage(tables[-1]), [(1, games)])
    for start, end in ranges.without(available, target.coverage(tables[-1])):
        for file in source.files(tables[-1], start, end):
            first, last, files = max(start, file.first), min(end, file.last), {}
            for name in tables:
                rows = renamed(pa.concat_tables(source.read(name, first, last)), target.name)
                rows = _with_paces(rows, target) if name == "games" else rows
                files[name] = parquet(stamped(rows, target.stamp))
            target.write(first, last, files)


def copy_games(source: StoredCell, target: StoredCell, games: int, record: int) -> None:
    """Copy from `source` whichever of games 1 to `games` it has and `target` lacks.

    Their actions are copied too, up to game `record`.
    """
    _copy(source, target, (ACTIONS,), min(games, record))
    _copy(source, target, TABLES, games)
