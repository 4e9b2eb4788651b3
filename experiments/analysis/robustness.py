"""Whether each headline finding survives other assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES, Claims, round_games
from experiments.analysis.estimator import half_width
from experiments.analysis.metrics import FAVOURED, OPPOSED
from experiments.design.scenarios import AS_ASSUMED


class Finding(NamedTuple):
    """That an effect lies above, or below, a threshold. The assumed rules say which."""

    name: str
    variant: str
    metric: str
    subject: str | None = ""  # None: whichever subject moves most, in either direction
    reference: str = "base"
    threshold: float = 0.0


FINDINGS = (
    Finding("play", "both", "play_minutes"),
    Finding("ten-minutes", "both", "minutes", threshold=10.0),
    Finding("longer", "super_joker", "minutes", reference="opinion"),
    Finding("holder", "sole_holder", "holder_win_rate"),
    Finding("favoured", "opinion", "vignette_hold_rate", FAVOURED),
    Finding("opposed", "opinion", "vignette_hold_rate", OPPOSED),
    Finding("parties", "opinion", "party_win_rate", None, threshold=0.05),
)


class Status(StrEnum):
    HOLDS = "holds"
    REVERSES = "reverses"
    UNRESOLVED = "unresolved"


class Reading(NamedTuple):
    value: float
    error: float
    games: int
    subjects: int

    @property
    def margin(self) -> float:
        """The half-width of its own 95% interval."""
        return float(half_width(np.array(self.error), np.array(self.games)))

    def side(self, threshold: float, comparisons: int) -> int:
        """+1 or -1 if it is clearly above or below, allowing for that many looks; else 0."""
        width = half_width(np.array(self.error), np.array(self.games), comparisons * self.subjects)
        clear = self.games >= FEWEST_GAMES and abs(self.value - threshold) > width
        return int(np.sign(self.value - threshold)) if clear else 0


def suffix(scenario: str) -> str:
    return "" if scenario == AS_ASSUMED else f" @ {scenario}"


def reading(analysis: Analysis, lineup: str, finding: Finding, scenario: str) -> Reading | None:
    rows = analysis.rows(
        lineup,
        finding.variant + suffix(scenario),
        finding.metric,
        finding.reference + suffix(scenario),
    )
    rows = [row for row in rows if finding.subject in (None, row.subject)]
    if not rows:
        return None
    row = max(rows, key=lambda row: abs(row.difference))
    return Reading(
        abs(row.difference) if finding.subject is None else row.difference,
        row.error,
        row.games,
        len(rows),
    )


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    lineup: str
    side: int  # of the threshold, under the assumed rules
    readings: dict[str, Reading]
    suspects: list[str]  # scenarios that seem to reverse it
    reversals: list[str]  # those that did so again on fresh seeds
    unclear: list[str]  # scenarios that neither clearly keep it nor are confirmed to reverse it

    @property
    def status(self) -> Status:
        if self.reversals:
            return Status.REVERSES
        return Status.UNRESOLVED if self.unclear else Status.HOLDS

    @property
    def games_needed(self) -> int:
        """To halve the intervals."""
        return round_games(4 * max(each.games for each in self.readings.values()))


def judge(claims: Claims, lineup: str, confirmations: Sequence[Analysis] = ()) -> list[Verdict]:
    """Each verdict is one of the claims' tests: half for "holds", and half for "reverses"."""
    analysis = claims.analysis
    scenarios, verdicts = list(analysis.outline.notes["scenarios"]), []
    for finding in FINDINGS:
        readings = {s: found for s in scenarios if (found := reading(analysis, lineup, finding, s))}
        if AS_ASSUMED not in readings:
            continue
        threshold = finding.threshold
        side = 1 if readings[AS_ASSUMED].value > threshold else -1
        looks = max(len(scenarios), 2 * claims.tests)
        sides = {s: each.side(threshold, looks) for s, each in readings.items()}
        suspects = [s for s, each in readings.items() if each.side(threshold, 1) == -side]
        again = {
            s: found
            for c in confirmations
            for s in suspects
            if (found := reading(c, lineup, finding, s))
        }
        looks = len(suspects) * claims.tests
        reversals = [s for s, each in again.items() if each.side(threshold, looks) == -side]
        unclear = [s for s in scenarios if sides.get(s) != side and s not in reversals]
        verdicts.append(Verdict(finding, lineup, side, readings, suspects, reversals, unclear))
    return verdicts
