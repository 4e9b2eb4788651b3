"""Which assumed rules to look up first: those whose other answers move the headlines most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from experiments.analysis.claims import Claims
from experiments.analysis.readings import SEAT, STRONGEST, Finding, Reading
from experiments.analysis.robustness import Verdict
from experiments.design.scenarios import AS_ASSUMED, is_single

HEADLINES = ("ten-minutes", "holder", STRONGEST, SEAT, "favoured")


@dataclass(frozen=True)
class Move:
    """A headline's figure under the assumed rules, and under one other answer."""

    finding: Finding
    before: float
    after: float

    @property
    def share(self) -> float:
        """Of the figure's own size. One that doubles or vanishes has moved in full."""
        distance = abs(self.after - self.before)
        return distance / max(abs(self.before), distance)


@dataclass(frozen=True)
class Alternative:
    """Another answer to a question, with all else as assumed."""

    scenario: str
    value: Any
    moves: list[Move]  # only those that chance does not explain, the furthest first
    score: float  # their shares, averaged over all the headlines measured: 0 to 1
    overturns: list[Finding]  # the headlines that it reverses, or leaves with no leader


@dataclass(frozen=True)
class Priority:
    key: str  # a setting, or the board's `points`
    alternatives: list[Alternative]  # the highest score first

    @property
    def score(self) -> float:
        return self.alternatives[0].score


def moves(claims: Claims, verdicts: Sequence[Verdict], scenario: str) -> list[Move]:
    """Those that chance does not explain. All scenarios together are one of the claims' tests."""
    verdicts, found = _headlines(verdicts), []
    looks = claims.tests * sum(len(verdict.readings) for verdict in verdicts)
    for verdict in (each for each in verdicts if scenario in each.readings):
        before, after = verdict.readings[AS_ASSUMED], verdict.readings[scenario]
        # As if independent: where two scenarios share deals, their luck tends to cancel.
        change = Reading(
            after.value - before.value,
            math.hypot(before.error, after.error),
            min(before.games, after.games),
            max(before.subjects, after.subjects),
        )
        if change.side(0.0, looks) or (after.level and verdict.side):
            found.append(Move(verdict.finding, before.value, after.value))
    return sorted(found, key=lambda move: -move.share)


def _headlines(verdicts: Sequence[Verdict]) -> list[Verdict]:
    return [each for each in verdicts if each.finding.name in HEADLINES and each.side]


def priorities(claims: Claims, verdicts: Sequence[Verdict]) -> list[Priority]:
    """From one table's verdicts: every question that was varied alone, the highest score first."""
    headlines, by_key = _headlines(verdicts), dict[str, list[Alternative]]()
    for name, changes in claims.analysis.outline.notes["scenarios"].items():
        if is_single(name) and any(name in each.readings for each in headlines):
            ((key, value),), moved = changes.items(), moves(claims, headlines, name)
            score = sum(move.share for move in moved) / len(headlines)
            lost = [each.finding for each in headlines if name in {*each.reversals, *each.vanished}]
            by_key.setdefault(key, []).append(Alternative(name, value, moved, score, lost))
    found = [Priority(key, sorted(each, key=lambda a: -a.score)) for key, each in by_key.items()]
    return sorted(found, key=lambda priority: -priority.score)
