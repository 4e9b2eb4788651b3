"""After a person's game: how each seat's chance of winning moved, and what moved it most."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from agents.learned.chances import chances
from agents.spec import AgentSpec
from experiments.reporting.charts import COLOURS
from experiments.reporting.content import Chart, Drawn
from experiments.watching.narration import Narrator
from experiments.words.say import Words
from sim import Election, Game, Turn

_MOMENTS = 3
_DASHES = ("--", ":", "-.")


class Swing(NamedTuple):
    step: int  # of the replay
    text: str


class Ending:
    def __init__(self, say: Words, game: Game, seat: int, learned: AgentSpec) -> None:
        self._say, self._game, self._seat = say, game, seat
        self._steps = [len(each.events) for each in game._positions()]
        self._chances = chances(learned, game._positions())

    @property
    def swings(self) -> list[Swing]:
        """The actions and counts that changed the person's chance most, in their order."""
        say, own = self._say, self._chances[:, self._seat - 1]
        narrator, spans, found = Narrator(say, self._game.rules), self._spans(), []
        sizes = [-abs(own[end] - own[start]) for start, end in spans]
        for start, end in sorted(spans[i] for i in np.argsort(sizes)[:_MOMENTS]):
            events = list(enumerate(self._game.events, 1))[self._steps[start] : self._steps[end]]
            counts = [each for each in events if isinstance(each[1], Election)]
            told = [events[0], *counts]
            text = say(
                "{event}. Your chance went from {before} to {after}.",
                event=". ".join(narrator.headline(event) for _, event in told),
                before=say.percent(own[start], 0),
                after=say.percent(own[end], 0),
            )
            found.append(Swing(told[-1][0], text))
        return found

    def _spans(self) -> list[tuple[int, int]]:
        """Of positions. The steps of a move count with its start."""
        turns = [each.action for each in self._game.events if isinstance(each, Turn)]
        starts = [i for i, each in enumerate(turns) if each.kind not in ("carry", "stop", "place")]
        return list(itertools.pairwise([*starts, len(turns)]))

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
