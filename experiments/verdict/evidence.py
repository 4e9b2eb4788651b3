"""The games that an explanation is tested on, and what it gives if it holds."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from experiments.plan.model import Cell
from experiments.stats.block import Block
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.stats.rows import Level
from experiments.stats.scan import block_size
from experiments.storage.replays import replayed
from experiments.verdict.figures import Picture, Unit
from experiments.verdict.topic import Case
from sim.errors import InputError
from sim.events import Event

_MOST_WATCHED = 200
_LOOKS = 4  # the explanations that a page may test share one chance of a false claim


class Example(NamedTuple):
    game: int
    events: int  # that come before the moment to see, that moment included


class Why(NamedTuple):
    name: str  # of its example's page
    text: str
    picture: Picture | None
    example: Example | None


def bars(caption: str, rows: Mapping[str, Level]) -> Picture:
    return Picture(caption, rows, Unit.PERCENT, None)


def is_more(more: Level, less: Level | float) -> bool:
    """Clearly."""
    if not isinstance(less, Level):
        less = more._replace(value=less, error=0.0)
    games = min(more.games, less.games)
    margin = margin_of(math.hypot(more.error, less.error), games, _LOOKS)
    return games >= FEWEST_GAMES and more.value - less.value > margin


class Evidence:
    """The first games of a version, by default in its main lineup."""

    def __init__(self, case: Case, lineup: str | None = None) -> None:
        self._case, self._folder, self.rules = case, case.analysis.folder, case.rules
        self._lineup = lineup

    @cached_property
    def cell(self) -> Cell:
        return Cell(self._case.variant, self._lineup or self._case.listened_to[0])

    @cached_property
    def block(self) -> Block:
        first, last = self._folder.coverage(self.cell)[0]
        last = min(last, first + block_size(self.rules) - 1)
        return Block.of(self._folder, self.cell, first, last, self._case.analysis.seconds)

    @cached_property
    def watched(self) -> list[tuple[Event, ...]]:
        """The events of the block's first games, as far as they were recorded."""
        first, spans = self.block.first, self._folder.recorded(self.cell)
        if not spans or spans[0][0] != first or not self.rules.may_run:
            return []
        last = min(spans[0][1], first + min(self.block.size, _MOST_WATCHED) - 1)
        try:
            return [game.events for game in replayed(self._folder, self.cell, first, last)]
        except InputError:  # another version of the engine played them
            return []

    def example(self, moments: Mapping[int, int]) -> Example | None:
        """`moments` has an event's place in some games, each by its place in the block."""
        found = (Example(self.block.first + game, at + 1) for game, at in moments.items())
        return next(found, None)

    def ending(self, fitting: np.ndarray) -> Example | None:
        """The end of the first of the marked games that can be watched."""
        games = np.flatnonzero(fitting[: len(self.watched)]).tolist()
        return self.example({game: len(self.watched[game]) for game in games})
