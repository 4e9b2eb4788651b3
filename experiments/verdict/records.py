"""The verdict for scripts: the objects of verdict.json."""

import math
from typing import Any

from experiments.verdict.checks import Check
from experiments.verdict.measures import Measure
from experiments.verdict.wording import Line, Verdict

_UNMEASURED = dict.fromkeys(("lineup", "value", "low", "high", "games"))


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _figures(measure: Measure) -> dict[str, Any]:
    numbers = {name: _number(getattr(measure, name)) for name in ("value", "low", "high")}
    return {"lineup": measure.lineup, **numbers, "games": int(measure.games)}


def _measure(check: Check, measure: Measure) -> dict[str, Any]:
    rates = {name: _number(row.value) for name, row in measure.rates.items()}
    return {"status": check.says(measure).value, **_figures(measure), "made_from": rates}


def _range(check: Check) -> list[float] | None:
    return [float(end) for end in check.range] if check.range else None


def _check(check: Check) -> dict[str, Any]:
    return {
        "measure": check.figure.key,
        "subject": check.subject,
        "status": check.status.value,
        "threshold": check.threshold,
        "ok_when": "above" if check.figure.at_least else "below",
        "tables": [_measure(check, each) for each in check.measures],
        "range": _range(check),
    }


def _record(verdict: Verdict, line: Line) -> dict[str, Any]:
    judgement, check, cure = line.judgement, line.judgement.deciding, line.cure
    return {
        "topic": judgement.topic.name,
        "status": judgement.status.value,
        "provisional": verdict.provisional,
        "text": str(line.text),
        "notes": " ".join(line.notes),
        "variant": judgement.case.variant,
        "measure": check and check.figure.key,
        "threshold": check and check.threshold,
        **(_figures(check.lead) if check and check.measures else _UNMEASURED),
        "range": check and _range(check),
        "doubt": check and check.doubt and check.doubt.value,
        "games_needed": line.advice.extension and line.advice.extension.games,
        "command": line.advice.command or None,
        "cause": line.cause,
        "why": [str(each.text) for each in line.why],
        "try": cure and {"settings": cure.settings, "text": str(cure.text), "value": cure.value},
        "tried_in_vain": str(line.in_vain) or None,
        "holds": line.survival and line.survival.holds,
        "tried": line.survival and line.survival.tried,
        "checks": [_check(each) for each in judgement.checks if each.threshold is not None],
        "without_options": judgement.without and _check(judgement.without),
    }


def records(verdict: Verdict) -> list[dict[str, Any]]:
    return [_record(verdict, line) for line in verdict.lines]
