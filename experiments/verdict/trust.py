"""Whether a lineup plays a version well enough to be listened to, as its challengers found."""

from functools import cached_property

from experiments.plan.lineups import GREEDY, LEARNED, identity_of
from experiments.plan.model import Cell, Need
from experiments.plan.panels import SHIPPED
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import FEWEST_GAMES
from experiments.verdict import house_checks
from experiments.verdict.challenges import (
    Challenge,
    challenge,
    lone_win,
    lone_wins,
    of_challenges,
    rules_of,
)
from experiments.verdict.checks import Doubt

CHALLENGERS = (GREEDY, LEARNED)


class Trust:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._design = analysis, analysis.design
        self._store = analysis.folder.store
        self.practices = {each.agent: each for each in analysis.outline.details.practices}

    def _need(self, cell: Cell, challenger: str) -> Need:
        lineup = self._design.lineups[cell.lineup]
        return challenge(self._design, cell.variant, identity_of(challenger), lineup, 1)

    def _habits(self, cell: Cell) -> list[Need]:
        if not self._design.outline.variants[cell.variant].house_rules:
            return []
        return house_checks.needs(self._design, cell.variant, self._design.lineups[cell.lineup], 1)

    @cached_property
    def _cells(self) -> list[Cell]:
        """A sole holder's variants get no status, so their lineups are not challenged."""
        versions = set(self._design.outline.ungrouped())
        return [cell for cell in self._design.games if cell.variant in versions]

    @cached_property
    def _nudged(self) -> list[Need]:
        """The players that release 0.3 nudged to play a rare effect. They decide nothing now."""
        design = self._design
        cells = [] if design.outline.details.exploit else self._store.manifest.evidence
        nudged = [c for c in cells if c.seed == design.seed and c.agents[0]["options"].get("nudge")]
        return [
            Need(variant, cell.agents, 1)
            for variant in design.outline.ungrouped()
            for cell in nudged
            if cell in self._store.alike(design.outline.variants[variant], cell.agents, cell.seed)
            and not any(cell.agents[0] == design.lineups[lineup][0] for lineup in design.lineups)
        ]

    @cached_property
    def _wins(self) -> Analysis:
        """Of every challenge that the store has."""
        design = self._design
        needs = [self._need(cell, each) for cell in self._cells for each in CHALLENGERS]
        needs += [need for cell in self._cells for need in self._habits(cell)]
        stored = [
            need
            for need in needs
            if self._store.alike(rules_of(design, need.variant), need.seats, design.seed)
        ]
        challenges = of_challenges(design, [*stored, *self._nudged])
        return lone_wins(self._analysis.folder.through(challenges))

    def _result(self, lineup: str, need: Need) -> Challenge | None:
        if not (win := lone_win(self._wins, need.variant, need.seats)):
            return None
        par = 1 / rules_of(self._design, need.variant).players
        figures = win.value, win.low, win.high, par, win.games
        return Challenge(lineup, need.variant, win.subject, *figures)

    def challenge(self, lineup: str, variant: str, challenger: str = GREEDY) -> Challenge | None:
        if (cell := Cell(variant, lineup)) not in self._design.games:
            return None
        return self._result(lineup, self._need(cell, challenger))

    def challenges(self) -> list[Challenge]:
        found = [
            self.challenge(cell.lineup, cell.variant, challenger)
            for cell in self._cells
            for challenger in CHALLENGERS
        ]
        found += [self._result(need.seats[-1]["label"], need) for need in self._nudged]
        found += [self._result(c.lineup, need) for c in self._cells for need in self._habits(c)]
        return list(filter(None, found))

    def misplay(self, lineup: str, variant: str) -> Challenge | None:
        """The habit that most clearly beats a lineup's own play of the house rules, if any does."""
        if (cell := Cell(variant, lineup)) not in self._design.games:
            return None
        found = filter(None, (self._result(lineup, need) for need in self._habits(cell)))
        return house_checks.worst_misplay(list(found))

    def doubt(self, lineup: str, variant: str) -> Doubt | None:
        if self.misplay(lineup, variant):
            return Doubt.WEAK_LINEUP
        if lineup == GREEDY:
            return None
        if found := self.challenge(lineup, variant):
            return Doubt.WEAK_LINEUP if found.beats_par else None
        is_due = min(self._analysis.played(lineup, [variant]), default=0) >= FEWEST_GAMES
        return Doubt.UNCHECKED if is_due and not self.is_too_old else None

    @property
    def is_too_old(self) -> bool:
        """Whether its agents are too old to be challenged. They then keep their word."""
        return not (self._store.design.counts_idle_passes or self._store.manifest.evidence)

    def is_outdated(self, lineup: str, lead: str) -> bool:
        """Whether it is one of the leading networks, before their latest practice."""
        panel = self._design.unpooled(self._design.pooled(lead))
        return (
            lead in self.practices and lineup not in panel and lineup in (*SHIPPED, *self.practices)
        )
