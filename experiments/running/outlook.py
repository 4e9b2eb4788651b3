"""What a command may still have to play, and how long that would take."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from agents.spec import AgentSpec
from experiments.plan.details import Seats
from experiments.plan.model import Cell, Design, Need
from experiments.running.roster import Roster
from experiments.storage.store import CellKey, Store, cell_key
from experiments.storage.stored_cell import StoredCell
from sim.rules import Rules
from sim.sizes import usual_decisions

_TRAINING_COST = 2.5  # times that of only playing the game
_UNUSED_SEEDS = itertools.count(-1, -1)


class Step(StrEnum):
    """What games are played for: the `purpose` in a dry run."""

    PRACTICE = "practice"
    PILOT = "pilot"
    STUDY = "study"
    COMPANIONS = "companions"
    CHECKS = "checks"
    OTHER_RULES = "other_rules"
    CURES = "cures"
    SEARCH = "search"
    CONFIRMATION = "confirmation"


Forecast = dict[Step, list[Design]]  # the most that each step may need


def game_seconds(agents: Sequence[AgentSpec], rules: Rules) -> float:
    """A guess at the seconds that these agents take to play one game, on one core."""
    each = sum(agent.microseconds() for agent in agents) / len(agents)
    return 1e-6 * each * usual_decisions(rules)


class Work(NamedTuple):
    """So many games of one cell, which a step may have to play."""

    step: Step
    cell: Cell
    rules: Rules
    agents: tuple[AgentSpec, ...]  # one for each player
    games: int

    @property
    def effort(self) -> float:
        """Its cost, as a number of games that are played and not learnt from."""
        return self.games * (_TRAINING_COST if self.step == Step.PRACTICE else 1)


def placeholder(like: Design, name: str, rules: Rules, seats: Seats, games: int) -> Design:
    """Stands, in a forecast, for games whose rules or agents are not yet known."""
    return like.beside({name: rules}, [Need(name, seats, games)], next(_UNUSED_SEEDS))


def unknown(design: Design) -> Design:
    """A placeholder as large as this design, none of whose games the store can have."""
    needs = (Need(c.variant, design.lineups[c.lineup], n) for c, n in design.games.items())
    return design.beside(design.outline.variants, needs, next(_UNUSED_SEEDS))


def work_ahead(
    store: Store,
    roster: Roster,
    forecast: Mapping[Step, Iterable[Design]],
    lacks: Callable[[StoredCell, int], int],
) -> list[Work]:
    """The work that a forecast leaves, with each cell once, and without those that nobody can play.

    `lacks` takes a stored cell and the games wanted of it, and gives how many are still to play.
    """
    found: dict[CellKey, Work] = {}
    for step, designs in forecast.items():
        for design in designs:
            lineups = roster.lineups_of(design)
            for cell, wanted in design.games.items():
                stored, lineup = store.find(design, cell), lineups[cell.lineup]
                games = lacks(stored, wanted) if stored else wanted
                if games and lineup:
                    key, rules = cell_key(design, cell), design.outline.variants[cell.variant]
                    work = found.get(key, Work(step, cell, rules, lineup.seated(rules.players), 0))
                    found[key] = work._replace(games=max(games, work.games))
    return list(found.values())


class Speeds:
    """How the real seconds of each lineup have compared with the guessed ones."""

    def __init__(self) -> None:
        self._timed: dict[str, tuple[float, float]] = {}
        self._real = self._guessed = 0.0

    def note(self, lineup: str, real: float, guessed: float) -> None:
        real_before, guessed_before = self._timed.get(lineup, (0.0, 0.0))
        self._timed[lineup] = (real_before + real, guessed_before + guessed)
        self._real, self._guessed = self._real + real, self._guessed + guessed

    def is_timed(self, lineup: str) -> bool:
        return lineup in self._timed

    def slowness(self, lineup: str) -> float:
        """A lineup that has not played is taken to be like those that have."""
        real, guessed = self._timed.get(lineup, (self._real, self._guessed))
        return real / guessed if guessed else 1.0

    def seconds(self, guesses: Mapping[str, float]) -> float:
        """The seconds to expect on one core, given the guessed seconds of each lineup."""
        return max(sum(guess * self.slowness(name) for name, guess in guesses.items()), 0.0)
