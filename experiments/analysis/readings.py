"""What each headline finding measures in one scenario of the sensitivity study."""

import math
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import FEWEST_GAMES
from experiments.analysis.effects import seats_are_alike
from experiments.analysis.estimator import margin_of
from experiments.analysis.measures import rivals_error
from experiments.analysis.metrics import FAVOURED, OPPOSED
from experiments.analysis.pace_fit import MINUTES
from experiments.analysis.rows import Level
from experiments.design.model import Outline
from experiments.design.scenarios import AS_ASSUMED, SCENARIO
from sim.rules import EFFECTS

STRONGEST, SEAT = "strongest", "seat"  # the findings that name a leader among rivals


class Finding(NamedTuple):
    """That a figure lies above, or below, a threshold. The assumed rules say which."""

    name: str
    variant: str
    metric: str
    subject: str | None = ""  # None: whichever subject moves most, in either direction
    reference: str = "base"
    threshold: float = 0.0

    @property
    def is_contest(self) -> bool:
        """Its figure is the lead of its subject over the best of the others."""
        return self.name in (STRONGEST, SEAT)


FINDINGS = (
    Finding("play", "both", "play_minutes"),
    Finding("ten-minutes", "both", "minutes", threshold=10.0),
    Finding("longer", "super_joker", "minutes", reference="opinion"),
    Finding("holder", "sole_holder", "holder_win_rate"),
    Finding(STRONGEST, "only", "holder_win_rate"),
    Finding(SEAT, "both", "seat_win_rate"),
    Finding("favoured", "opinion", "vignette_hold_rate", FAVOURED),
    Finding("opposed", "opinion", "vignette_hold_rate", OPPOSED),
    Finding("parties", "opinion", "party_win_rate", None, threshold=0.05),
)


class Reading(NamedTuple):
    value: float
    error: float
    games: int
    subjects: int  # how many figures it was picked from
    rival: str = ""  # in a contest, the best of the others
    level: bool = False  # in a contest, the rules leave none ahead
    paces: float = 0.0  # the half-width that paces fitted to real games add

    @property
    def margin(self) -> float:
        """The half-width of its own 95% interval."""
        return math.hypot(margin_of(self.error, self.games), self.paces)

    def side(self, threshold: float, comparisons: int) -> int:
        """+1 or -1 if it is clearly above or below, allowing for that many looks; else 0."""
        width = margin_of(self.error, self.games, comparisons * self.subjects)
        clear = self.games >= FEWEST_GAMES and abs(self.value - threshold) > math.hypot(
            width, self.paces
        )
        return int(np.sign(self.value - threshold)) if clear and not self.level else 0


def suffix(scenario: str) -> str:
    return "" if scenario == AS_ASSUMED else SCENARIO + scenario


def only(effect: str, scenario: str) -> str:
    """The group in which a sole holder's card has just this effect."""
    return f"only_{effect}{suffix(scenario)}"


def arms_of(finding: Finding, scenario: str) -> list[str]:
    """Those whose games a reading needs."""
    if finding.name == STRONGEST:
        return [only(effect, scenario) for effect in EFFECTS]
    names = [finding.variant] if finding.name == SEAT else [finding.reference, finding.variant]
    return [name + suffix(scenario) for name in names]


def applies(outline: Outline, finding: Finding, scenario: str) -> bool:
    """A finding on one seat says nothing of a table that is too small to have it."""
    players = outline.rules(f"base{suffix(scenario)}").players
    return finding.name != SEAT or int(finding.subject or 0) <= players


def _rivals(analysis: Analysis, lineup: str, finding: Finding, scenario: str) -> dict[str, Level]:
    if finding.name == SEAT:
        rows = analysis.level_rows(lineup, finding.variant + suffix(scenario), finding.metric)
        return {row.subject: row for row in rows}
    levels = {e: analysis.level(lineup, only(e, scenario), finding.metric) for e in EFFECTS}
    return {effect: row for effect, row in levels.items() if row}


def with_leader(analysis: Analysis, lineup: str, finding: Finding) -> Finding:
    """A contest, with whoever leads it under the assumed rules as its subject."""
    rivals = _rivals(analysis, lineup, finding, AS_ASSUMED) if finding.is_contest else {}
    if not rivals:
        return finding
    return finding._replace(subject=max(rivals, key=lambda name: rivals[name].value))


def _duel(analysis: Analysis, a: Level, b: Level) -> tuple[float, float, int] | None:
    """a - b, its error and its games."""
    if a.variant == b.variant:
        return a.value - b.value, rivals_error(a, b), a.games
    for sign, first, second in ((1, a, b), (-1, b, a)):
        if row := analysis.effect(a.lineup, first.variant, a.metric, reference=second.variant):
            return sign * row.difference, row.error, row.games
    return None


def _lead(analysis: Analysis, lineup: str, finding: Finding, scenario: str) -> Reading | None:
    rivals = _rivals(analysis, lineup, finding, scenario)
    if not (leader := rivals.pop(finding.subject or "", None)):
        return None
    duels = {name: duel for name, row in rivals.items() if (duel := _duel(analysis, leader, row))}
    if not duels or len(duels) < len(rivals):
        return None
    rival = min(duels, key=lambda name: duels[name][0])
    # The widest error stands for all, so that a clear lead is clear of every rival.
    error = max(error for _, error, _ in duels.values())
    games = min(games for _, _, games in duels.values())
    level = finding.name == SEAT and seats_are_alike(analysis.design, leader.variant, lineup)
    # Both the leader and its rival were picked for their figures: any pair could have been.
    pairs = math.comb(len(rivals) + 1, 2)
    return Reading(0.0 if level else duels[rival][0], error, games, pairs, rival, level)


def reading(analysis: Analysis, lineup: str, finding: Finding, scenario: str) -> Reading | None:
    if finding.is_contest:
        return _lead(analysis, lineup, finding, scenario)
    reference, variant = arms_of(finding, scenario)
    rows = analysis.rows(lineup, variant, finding.metric, reference)
    rows = [row for row in rows if finding.subject in (None, row.subject)]
    if not rows:
        return None
    row = max(rows, key=lambda row: abs(row.difference))
    value = abs(row.difference) if finding.subject is None else row.difference
    found = Reading(value, row.error, row.games, len(rows))
    if analysis.fit and row.metric in MINUTES:
        whole = max(row.high - row.difference, row.difference - row.low)
        return found._replace(paces=math.sqrt(max(whole**2 - found.margin**2, 0)))
    return found
