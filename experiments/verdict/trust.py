"""Whether a table plays a version well enough to be listened to, as its challengers found."""

from functools import cached_property

from experiments.plan.details import Seats
from experiments.plan.lineups import GREEDY, LEARNED, identity_of, judging_tables, nudged_agent
from experiments.plan.model import Cell, Need
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import FEWEST_GAMES
from experiments.verdict.challenges import Challenge, challenge, lone_win, lone_wins, of_challenges
from experiments.verdict.checks import Doubt
from sim.rules import EFFECTS

CHALLENGERS = (GREEDY, LEARNED)


class Trust:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._design = analysis, analysis.design
        self._store = analysis.folder.store
        self.practices = {each.agent: each for each in analysis.outline.details.practices}

    def _need(self, cell: Cell, challenger: str) -> Need:
        table = self._design.lineups[cell.lineup]
        return challenge(self._design, cell.variant, identity_of(challenger), table, 1)

    @cached_property
    def _cells(self) -> list[Cell]:
        """A sole holder's variants get no status, so their tables are not challenged."""
        versions = set(self._design.outline.ungrouped())
        return [cell for cell in self._design.games if cell.variant in versions]

    @cached_property
    def _nudged(self) -> dict[tuple[str, str], Seats]:
        """By variant and effect."""
        design, manifest = self._design, self._store.manifest
        found: dict[tuple[str, str], Seats | None] = {}
        games = self._analysis.folder.stored() if manifest.nudges else {}
        for variant in design.outline.ungrouped() if games else ():
            for table in judging_tables(design, games, variant)[:1]:
                rules, agent = design.outline.variants[variant], nudged_agent(design.lineups[table])
                found |= {(variant, e): manifest.nudged_seats(rules, e, agent) for e in EFFECTS}
        return {key: seats for key, seats in found.items() if seats is not None}

    @cached_property
    def _wins(self) -> Analysis:
        """Of every challenge that the store has."""
        design = self._design
        needs = [self._need(cell, each) for cell in self._cells for each in CHALLENGERS]
        needs += [Need(variant, seats, 1) for (variant, _), seats in self._nudged.items() if seats]
        stored = [
            need
            for need in needs
            if self._store.alike(design.outline.variants[need.variant], need.seats, design.seed)
        ]
        return lone_wins(self._analysis.folder.through(of_challenges(design, stored)))

    def _challenge(self, table: str, variant: str, seats: Seats) -> Challenge | None:
        if not (win := lone_win(self._wins, variant, seats)):
            return None
        par = 1 / self._design.outline.rules(variant).players
        return Challenge(table, variant, win.subject, win.value, win.low, win.high, par, win.games)

    def challenge(self, table: str, variant: str, challenger: str = GREEDY) -> Challenge | None:
        if (cell := Cell(variant, table)) not in self._design.games:
            return None
        return self._challenge(table, variant, self._need(cell, challenger).seats)

    def nudged(self, variant: str, effect: str) -> Challenge | None:
        """A player who was made to play an effect, among others like it who were not."""
        seats = self._nudged.get((variant, effect))
        return self._challenge(seats[-1]["label"], variant, seats) if seats else None

    def is_unplayable(self, variant: str, effect: str) -> bool:
        """Whether no nudge could get it played."""
        return self._nudged.get((variant, effect)) == []

    def challenges(self) -> list[Challenge]:
        found = [
            self.challenge(cell.lineup, cell.variant, challenger)
            for cell in self._cells
            for challenger in CHALLENGERS
        ]
        found += [self.nudged(variant, effect) for variant, effect in self._nudged]
        return list(filter(None, found))

    def doubt(self, table: str, variant: str) -> Doubt | None:
        if table == GREEDY:
            return None
        if found := self.challenge(table, variant):
            return Doubt.WEAK_TABLE if found.beats_the_table else None
        is_due = min(self._analysis.played(table, [variant]), default=0) >= FEWEST_GAMES
        return Doubt.UNCHECKED if is_due and not self.is_too_old else None

    @property
    def is_too_old(self) -> bool:
        """Whether its agents are too old to be challenged. They then keep their word."""
        return not (self._store.design.counts_idle_passes or self._store.manifest.evidence)

    def is_outdated(self, table: str, lead: str) -> bool:
        """Whether it is the leading table itself, before its latest practice."""
        return lead in self.practices and table != lead and table in (LEARNED, *self.practices)
