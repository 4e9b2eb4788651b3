"""The one shape of what `--json` prints."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from sim.rules import Rules


def _settings(rules: Rules) -> dict[str, Any]:
    board = [asdict(district) for district in rules.board.districts]
    for district in board:
        del district["row"]
    return dict(rules) | {"board": board, "seconds": dict(rules.seconds)}


def _plain(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        return json.loads(value.to_json(orient="records", double_precision=15))
    return _settings(value) if isinstance(value, Rules) else str(value)


def document(
    kind: str,
    *,
    path: Path | None = None,
    report: Path | None = None,
    rules: Rules | None = None,
    seed: int | None = None,
    warnings: Iterable[str] = (),
    **parts: Any,
) -> str:
    """A DataFrame among the `parts` becomes a list of its rows."""
    shared = {"kind": kind, "path": path, "report": report, "rules": rules, "seed": seed}
    whole = shared | {"warnings": list(warnings)} | parts
    return json.dumps(whole, allow_nan=False, default=_plain)
