"""Whether each headline finding survives other assumptions."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims, round_games
from experiments.analysis.readings import FINDINGS, Finding, Reading, applies, reading, with_leader
from experiments.design.scenarios import AS_ASSUMED


class Status(StrEnum):
    HOLDS = "holds"
    REVERSES = "reverses"
    VANISHES = "vanishes"  # somewhere the rules leave no leader, and nowhere does it reverse
    UNRESOLVED = "unresolved"
    NO_LEADER = "no_leader"  # even under the assumed rules, so there is nothing to keep


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    lineup: str
    side: int  # of the threshold, under the assumed rules; 0 for a contest with no clear leader
    readings: dict[str, Reading]
    suspects: list[str]  # scenarios that seem to reverse it
    reversals: dict[str, Reading]  # those that did so again on fresh seeds, as measured there
    vanished: list[str]  # scenarios whose rules leave no leader
    unclear: list[str]  # scenarios that neither clearly keep it nor are shown not to

    @property
    def kept(self) -> list[str]:
        lost = {*self.reversals, *self.vanished, *self.unclear}
        return [name for name in self.readings if self.side and name not in lost]

    @property
    def status(self) -> Status:
        if not self.side:
            return Status.NO_LEADER
        if self.reversals:
            return Status.REVERSES
        if self.vanished:
            return Status.VANISHES
        return Status.UNRESOLVED if self.unclear else Status.HOLDS

    @property
    def games_needed(self) -> int:
        """To halve the intervals."""
        return round_games(4 * max(each.games for each in self.readings.values()))


def _verdict(
    claims: Claims, lineup: str, finding: Finding, confirmations: Sequence[Analysis]
) -> Verdict | None:
    analysis, threshold = claims.analysis, finding.threshold
    scenarios = list(analysis.outline.notes["scenarios"])
    readings = {s: found for s in scenarios if (found := reading(analysis, lineup, finding, s))}
    if AS_ASSUMED not in readings:
        return None
    looks = max(len(scenarios), 2 * claims.tests)
    sides = {s: each.side(threshold, looks) for s, each in readings.items()}
    if finding.is_contest and sides[AS_ASSUMED] < 1:
        return Verdict(finding, lineup, 0, readings, [], {}, [], [])
    side = 1 if readings[AS_ASSUMED].value > threshold else -1
    suspects = [s for s, each in readings.items() if each.side(threshold, 1) == -side]
    again = {
        s: found
        for c in confirmations
        for s in suspects
        if (found := reading(c, lineup, finding, s))
    }
    looks = len(suspects) * claims.tests
    reversals = {s: each for s, each in again.items() if each.side(threshold, looks) == -side}
    vanished = [s for s, each in readings.items() if each.level]
    asked = [s for s in scenarios if applies(analysis.outline, finding, s)]
    unclear = [s for s in asked if sides.get(s) != side and s not in {*reversals, *vanished}]
    return Verdict(finding, lineup, side, readings, suspects, reversals, vanished, unclear)


def judge(claims: Claims, lineup: str, confirmations: Sequence[Analysis] = ()) -> list[Verdict]:
    """Each verdict is one of the claims' tests: half for "holds", and half for "reverses"."""
    findings = [with_leader(claims.analysis, lineup, finding) for finding in FINDINGS]
    return [found for each in findings if (found := _verdict(claims, lineup, each, confirmations))]
