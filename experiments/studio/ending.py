"""After a person's game: how each seat's chance of winning moved, and what moved it most."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from agents.learned.chances import chances
from agents.spec import AgentSpec
from experiments.reporting.charts import COLOURS
from experiments.reporting.content import Chart, Drawn
from experiments.watching.narration import STEPS, Narrator
from experiments.words.say import Words
from sim import Election, Game, Turn

_MOMENTS = 3
_DASHES = ("--", ":", "-.")


class Ending:
    def __init__(self, say: Words, game: Game, seat: int, learned: AgentSpec) -> None:
        self._say, self._game, self._seat = say, game, seat
        self._chances = chances(learned, game._positions())
        turns = {at: each.action for at, each in enumerate(game.events) if isinstance(each, Turn)}
        self._steps = [*turns, len(game.events)]  # of the replay, for each position
        starts = [i for i, action in enumerate(turns.values()) if action.kind not in STEPS]
        self._spans = list(itertools.pairwise([*starts, len(turns)]))  # of positions

    def swings(self) -> Iterator[tuple[int, str]]:
        """The actions and counts that changed the person's chance most, each with its step."""
        say, own = self._say, self._chances[:, self._seat - 1]
        narrator = Narrator(say, self._game.rules)
        sizes = [-abs(own[end] - own[start]) for start, end in self._spans]
        for start, end in sorted(self._spans[i] for i in np.argsort(sizes)[:_MOMENTS]):
            events = list(enumerate(self._game.events, 1))[self._steps[start] : self._steps[end]]
            counts = [each for each in events if isinstance(each[1], Election)]
            told = [events[0], *counts]
            text = say(
                "{event}. Your chance went from {before} to {after}.",
                event=". ".join(narrator.headline(event) for _, event in told),
                before=say.percent(own[start], 0),
                after=say.percent(own[end], 0),
            )
            yield told[-1][0], text

    @property
    def chart(self) -> Chart:
        say = self._say

        def draw(axes: Any) -> Drawn:
            handles, names = [], []
            for seat, line in enumerate(self._chances.T, 1):
                colour, is_own = COLOURS[(seat - 1) % len(COLOURS)], seat == self._seat
                dashes, width = ("-", 2.2) if is_own else (_DASHES[seat % len(_DASHES)], 1.2)
                handles += axes.plot(self._steps, 100 * line, dashes, color=colour, linewidth=width)
                names.append(say("You") if is_own else say("Seat {seat}", seat=seat))
            axes.set(xlabel=say("Step"), ylabel=say("Percent"), ylim=(0, 101))
            return Drawn(3.0, handles, names)

        return Chart("chances", say("Each seat's chance of winning, as the bots judge it"), draw)
