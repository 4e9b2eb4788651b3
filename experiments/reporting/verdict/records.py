"""The verdict for scripts: the objects of verdict.json."""

import json
import math
from typing import Any

from experiments.analysis.measures import Measure
from experiments.analysis.verdict import AT_LEAST, Check, Doubt
from experiments.reporting.verdict.model import Entry, Verdict

_UNMEASURED = dict.fromkeys(("lineup", "value", "low", "high", "games"))


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _figures(measure: Measure) -> dict[str, Any]:
    numbers = {name: _number(getattr(measure, name)) for name in ("value", "low", "high")}
    return {"lineup": measure.lineup, **numbers, "games": int(measure.games)}


def _table(check: Check, measure: Measure) -> dict[str, Any]:
    rates = {name: _number(row.value) for name, row in measure.rates.items()}
    return {"status": check.says(measure).value, **_figures(measure), "made_from": rates}


def _check(check: Check) -> dict[str, Any]:
    return {
        "measure": check.name,
        "subject": check.subject,
        "status": check.status.value,
        "threshold": check.threshold,
        "ok_when": "above" if check.name in AT_LEAST else "below",
        "tables": [_table(check, each) for each in check.measures],
    }


def _record(verdict: Verdict, entry: Entry) -> dict[str, Any]:
    judgement, check = entry.judgement, entry.judgement.deciding
    doubt = check.doubt if check else None
    simulate = doubt == Doubt.TOO_FEW and entry.command  # with no command, it takes real games
    return {
        "topic": judgement.topic.value,
        "status": str(entry.status),
        "provisional": verdict.provisional,
        "text": str(entry.text),
        "notes": " ".join(entry.notes),
        "variant": verdict.judged.variant,
        "measure": check and check.name,
        "threshold": check and check.threshold,
        **(_figures(check.lead) if check and check.measures else _UNMEASURED),
        "doubt": doubt and doubt.value,
        "games_needed": check.games_needed if check and simulate else None,
        "command": entry.command or None,
        "checks": [_check(each) for each in judgement.checks],
        "without_options": judgement.without and _check(judgement.without),
    }


def records(verdict: Verdict) -> list[dict[str, Any]]:
    return [_record(verdict, entry) for entry in verdict.entries]


def json_bytes(verdict: Verdict) -> bytes:
    # In ASCII, so that it reads the same whatever encoding a script opens it with.
    return json.dumps(records(verdict), indent=1, allow_nan=False).encode() + b"\n"
