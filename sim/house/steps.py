"""Each hook as a step in a chain. A step takes the engine's two numbers and the answer so far."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from sim.house.game import Game, party_index, voting, whole
from sim.kernels import hooks
from sim.kernels.bits import has
from sim.kernels.kinds import CARRY, Kind, decode, full_kind
from sim.limits import MAX_HOUSE_NUMBER, MAX_VALUE

Step = Callable[[Game, int, int, int], int]
_MOST_SCORE = 10**9
# What a hook's function takes after `game`.
ARGUMENTS = {
    hooks.SET_UP: (),
    hooks.ROUND_START: (),
    hooks.ALLOWS: ("action",),
    hooks.AFTER: ("action",),
    hooks.BONUS: ("district", "party"),
    hooks.SCORE: ("district", "party", "score"),
    hooks.WINNER: ("district", "winner"),
    hooks.AFTER_COUNT: ("district", "winner"),
    hooks.ENDS: ("is_over",),
    hooks.POINTS: ("seat",),
    hooks.GUESS: ("seat",),
}
# These are asked any number of times, so they may change nothing and roll no die.
QUESTIONS = (hooks.ALLOWS, hooks.BONUS, hooks.SCORE, hooks.ENDS, hooks.POINTS)


class Taken(NamedTuple):
    """An action, as a hook sees it. What it does not name is 0."""

    seat: int
    party: int
    origin: int
    to: int
    district: int  # that it names, or else the one that is voting
    value: int
    rival: int


def reader(kinds: Mapping[int, Kind]) -> Callable[[Game, int], Taken]:
    """A function that reads an action's code."""

    def having(*fields: str) -> int:
        return sum(1 << code for code, kind in kinds.items() if set(fields) & set(kind.fields))

    parties, values, rivals = having("party"), having("value"), having("rival")
    origins, targets = having("origin") | 1 << CARRY, having("to", "district")

    def read(game: Game, action: int) -> Taken:
        kind, (_, party, middle, target) = full_kind(action), decode(action)
        to = (target + 1) * has(targets, kind)
        return Taken(
            game[0].seat + 1,
            (party + 1) * has(parties, kind),
            (middle + 1) * has(origins, kind),
            to,
            to if to else voting(game),
            (middle - MAX_VALUE) * has(values, kind),
            (middle + 1) * has(rivals, kind),
        )

    return read


def step_for(hook: int, function: Any, kinds: int, read: Any) -> Step:
    """`kinds` is the set of the full kinds of action that the function is for."""

    def at_a_time(game: Game, x: int, y: int, so_far: int) -> int:
        function(game)
        return so_far

    def allows(game: Game, action: int, y: int, so_far: int) -> int:
        if so_far and has(kinds, full_kind(action)):
            return 1 if function(game, read(game, action)) else 0
        return so_far

    def after(game: Game, action: int, y: int, so_far: int) -> int:
        if has(kinds, full_kind(action)):
            function(game, read(game, action))
        return so_far

    def bonus(game: Game, district: int, party: int, so_far: int) -> int:
        return so_far + whole(game, function(game, district + 1, party + 1), MAX_HOUSE_NUMBER)

    def score(game: Game, district: int, party: int, so_far: int) -> int:
        return whole(game, function(game, district + 1, party + 1, so_far), _MOST_SCORE)

    def winner(game: Game, district: int, y: int, so_far: int) -> int:
        party = function(game, district + 1, so_far + 1)
        return party_index(game, party) if party else -1

    def after_count(game: Game, district: int, party: int, so_far: int) -> int:
        function(game, district + 1, party + 1)
        return so_far

    def ends(game: Game, x: int, y: int, so_far: int) -> int:
        return 1 if function(game, so_far != 0) else 0

    def points(game: Game, seat: int, y: int, so_far: int) -> int:
        return so_far + whole(game, function(game, seat + 1), MAX_HOUSE_NUMBER)

    def guess(game: Game, seat: int, y: int, so_far: int) -> int:
        function(game, seat + 1)
        return so_far

    steps = (at_a_time, at_a_time, allows, after, bonus, score, winner, after_count, ends, points)
    return (*steps, guess)[hook]


def chained(first: Step, second: Step) -> Step:
    def both(game: Game, x: int, y: int, so_far: int) -> int:
        return second(game, x, y, first(game, x, y, so_far))

    return both
