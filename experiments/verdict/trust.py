"""Whether a table plays a version well enough to be listened to, as its challengers found."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from agents.selfplay.lineup import lineup_label
from experiments.plan.lineups import GREEDY, LEARNED
from experiments.plan.model import Cell
from experiments.plan.practice import PRACTICE, Practice, practices
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import FEWEST_GAMES
from experiments.storage.companions import CHECKS, inner_folder
from experiments.verdict.checks import Doubt

NUDGED = "nudged"  # a note of the checks: by variant and effect, who was made to play it
_WINS = "agent_win_rate"


class Challenge(NamedTuple):
    """A row of checks.csv."""

    lineup: str
    variant: str
    challenger: str
    win: float
    low: float
    high: float
    par: float
    games: int

    @property
    def beats_the_table(self) -> bool:
        return self.games >= FEWEST_GAMES and self.low > self.par


def stage_folder(path: Path, name: str, stage: int) -> Path:
    """Where the games that measured a stage of practice are. The first is stage 1."""
    return path / PRACTICE / Path(name).name / f"stage-{stage}"


class Trust:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._design = analysis, analysis.design
        self.practices = {each.agent: each for each in practices(analysis.outline)}

    @cached_property
    def _checks(self) -> Analysis | None:
        folder = inner_folder(self._analysis.folder.path / CHECKS)
        return Analysis.of(folder, folder.design.seconds, [_WINS]) if folder else None

    def _challenge(self, table: str, variant: str, seated: list[str]) -> Challenge | None:
        """The challenger is seated first."""
        checks, challenger = self._checks, seated[0]
        if not (checks and (win := checks.level(lineup_label(seated), variant, _WINS, challenger))):
            return None
        par = 1 / self._design.outline.rules(variant).players
        return Challenge(table, variant, challenger, win.value, win.low, win.high, par, win.games)

    def challenge(self, table: str, variant: str, challenger: str = GREEDY) -> Challenge | None:
        if (cell := Cell(variant, table)) not in self._design.games:
            return None
        return self._challenge(table, variant, [challenger, *self._design.seated(cell)[:-1]])

    def _nudges(self, variant: str) -> dict[str, list[str]]:
        return self._checks.outline.notes.get(NUDGED, {}).get(variant, {}) if self._checks else {}

    def nudged(self, variant: str, effect: str) -> Challenge | None:
        """A player who was made to play an effect, among others like it who were not."""
        labels = self._nudges(variant).get(effect)
        return self._challenge(labels[-1], variant, labels) if labels else None

    def is_unplayable(self, variant: str, effect: str) -> bool:
        """Whether no nudge could get it played."""
        return self._nudges(variant).get(effect) == []

    def challenges(self) -> list[Challenge]:
        variants = self._checks.outline.variants if self._checks else ()
        found = [
            self.challenge(table, variant, challenger)
            for variant, table in self._design.games
            for challenger in (GREEDY, LEARNED)
            if variant in variants
        ]
        found += [self.nudged(name, effect) for name in variants for effect in self._nudges(name)]
        return list(filter(None, found))

    def doubt(self, table: str, variant: str) -> Doubt | None:
        """The agents of an earlier release cannot be challenged, and keep their word."""
        if challenge := self.challenge(table, variant):
            return Doubt.WEAK_TABLE if challenge.beats_the_table else None
        is_due = min(self._analysis.played(table, [variant]), default=0) >= FEWEST_GAMES
        return Doubt.UNCHECKED if is_due and table != GREEDY and not self.is_too_old else None

    @property
    def is_too_old(self) -> bool:
        return not self._design.counts_idle_passes and self._checks is None

    def is_outdated(self, table: str, lead: str) -> bool:
        """Whether it is the leading table itself, before its latest practice."""
        return lead in self.practices and table != lead and table in (LEARNED, *self.practices)

    def stage_before(self, practice: Practice) -> Path:
        return stage_folder(self._analysis.folder.path, practice.name, len(practice.stages) - 1)
