"""After a person's game: who won and why, and what most moved the person's chance."""

import itertools
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from agents.learned.chances import chances
from agents.spec import AgentSpec
from experiments.reporting.charts import COLOURS
from experiments.reporting.content import Chart, Drawn
from experiments.watching.narration import PIECES, STEPS, Narrator
from experiments.words.rules import rule
from experiments.words.say import Words, paragraph
from sim import Announcement, Election, Game, Turn

_MOMENTS = 3
_DASHES = ("--", ":", "-.")


class Score(NamedTuple):
    name: str
    main: str  # with its Representatives
    ally: str
    points: int
    has_won: bool


class Ending:
    def __init__(self, say: Words, game: Game, seat: int, learned: AgentSpec) -> None:
        self._say, self._game, self._seat = say, game, seat
        self._narrator = Narrator(say, game.rules)
        self._chances = chances(learned, game._positions())
        turns = {at: each.action for at, each in enumerate(game.events) if isinstance(each, Turn)}
        self._steps = [*turns, len(game.events)]  # of the replay, for each position
        starts = [i for i, action in enumerate(turns.values()) if action.kind not in STEPS]
        self._spans = list(itertools.pairwise([*starts, len(turns)]))  # of positions

    @property
    def result(self) -> str:
        say, share = self._say, self._game.wins[self._seat - 1]
        if share:
            return say("You won!") if share == 1 else say("You share the win.")
        return paragraph(say("You lost."), self._narrator.winners(self._game))

    @property
    def reasons(self) -> str:
        """How the points come about."""
        say, rules = self._say, self._game.rules
        scoring = (rule(say, rules, key) for key in ("main_points", "ally_points"))
        return paragraph(*scoring, *self._narrator.remarks(self._game))

    def scores(self) -> list[Score]:
        """The best comes first."""
        say, game = self._say, self._game
        elected = Counter(game.view(1).representatives.values())
        rows = []
        for seat, (goals, points, share) in enumerate(
            zip(game.secret_parties, game.points, game.wins, strict=True), 1
        ):
            name = say("You") if seat == self._seat else say("Seat {seat}", seat=seat)
            main, ally = (f"{self._narrator.party(each)} ★{elected[each]}" for each in goals)
            rows.append(Score(name, main, ally, points, share > 0))
        return sorted(rows, key=lambda row: (-row.has_won, -row.points))

    def _told(self, start: int, end: int) -> tuple[int, str]:
        """The events between two steps of the replay, with their round and any district voting."""
        say, narrator, events = self._say, self._narrator, self._game.events
        number = max(each.round for each in events[: start + 1] if isinstance(each, Announcement))
        turn = events[start]
        counts = [n for n in range(start, end) if isinstance(events[n], Election)]
        assert isinstance(turn, Turn)
        who = say("You") if turn.seat == self._seat else say("Seat {seat}", seat=turn.seat)
        action = narrator.action(turn.action)
        if turn.action.kind in PIECES:
            voting = next(each for each in events[start:] if isinstance(each, Election))
            action = say(
                "{play} in {district}", play=action, district=narrator.district(voting.district)
            )
        opening = say("Round {n}. {who}: {action}", n=number, who=who, action=action)
        return max([start, *counts]) + 1, ". ".join(
            [opening, *(narrator.headline(events[n]) for n in counts)]
        )

    def swings(self) -> Iterator[tuple[int, str]]:
        """The actions and counts that changed the person's chance most, each with its step."""
        say, own = self._say, self._chances[:, self._seat - 1]
        sizes = [-abs(own[end] - own[start]) for start, end in self._spans]
        for start, end in sorted(self._spans[i] for i in np.argsort(sizes)[:_MOMENTS]):
            step, event = self._told(self._steps[start], self._steps[end])
            text = say(
                "{event}. Your chance went from {before} to {after}.",
                event=event,
                before=say.percent(own[start], 0),
                after=say.percent(own[end], 0),
            )
            yield step, text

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
