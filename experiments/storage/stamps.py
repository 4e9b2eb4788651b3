"""A mark inside each chunk file that tells it from a chunk of another experiment."""

import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq

from experiments.design.model import Design
from experiments.storage import manifest

_KEY = b"caid_cell"


def cell_stamps(design: Design) -> list[str]:
    """For each cell in order, a hash of all that decides its games."""
    experiment = manifest.experiment_json(design)
    boards = {
        name: _hash([{k: v for k, v in row.items() if k not in ("x", "y")} for row in rows])
        for name, rows in experiment["boards"].items()
    }
    stamps = []
    for cell in design.games:
        settings = experiment["variants"][cell.variant]
        rules = settings | {"board": boards[settings["board"]]}
        agents = design.lineups[cell.lineup]
        parts = [design.seed, design.engine_version, cell, rules, agents]
        stamps.append(
            _hash([*parts, design.format_version] if design.counts_idle_passes else parts)
        )
    return stamps


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def stamped(table: pa.Table, stamp: str) -> pa.Table:
    at = table.schema.get_field_index("game")
    return table.set_column(at, table.field(at).with_metadata({_KEY: stamp}), table.column(at))


def stamp_of(data: bytes) -> str | None:
    """None for a file of the first release, which made no stamp."""
    metadata = pq.read_schema(pa.BufferReader(data)).field("game").metadata or {}
    return metadata[_KEY].decode(errors="replace") if _KEY in metadata else None
