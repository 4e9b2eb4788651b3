"""The compiled engine and agents on one core, timed side by side with a yardstick."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from experiments.storage.files import BLOCK
from sim import Rules

Work = Callable[[], float]  # it returns how much it did, in the unit of its rate
BOTH = Rules(opinion=True, super_joker=True)
DECISIONS = "million decisions/s"
ONE_SEARCHER = "ismcts,greedy,greedy,greedy"
HAS_PEER = find_spec("pyspiel") is not None
_HEARTS_CHANCE_MOVES = 53  # the direction of passing, and the deal
_ROUNDS = 7


class Measure(NamedTuple):
    measure: str
    value: float
    unit: str
    ratio: float = math.nan
    against: str = ""
    target: str = ""


def rate(work: Work) -> float:
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def side_by_side(
    unit: str, yardstick: str, its_work: Work | None, contenders: Mapping[str, tuple[Work, str]]
) -> Iterator[Measure]:
    """Medians over interleaved rounds, so that a busy moment slows all alike.

    Each contender has its work and its target. A yardstick that is not installed has no work.
    """
    works = {yardstick: its_work} if its_work else {}
    works |= {name: work for name, (work, _) in contenders.items()}
    rounds = [{name: rate(work) for name, work in works.items()} for _ in range(_ROUNDS)]
    for name in works:
        median = statistics.median(each[name] for each in rounds)
        if name == yardstick or not its_work:
            usual = median
            yield Measure(name, median, unit)
        else:
            yield Measure(name, median, unit, median / usual, yardstick, contenders[name][1])


def _hearts() -> float:
    import pyspiel

    game, decisions = pyspiel.load_game("hearts"), 0
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    for seed in range(10_000):
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, seed)
        decisions += state.move_number() - _HEARTS_CHANCE_MOVES
    return decisions / 1e6


def self_play(lineup: str, rules: Rules, games: int) -> float:
    """Play in blocks, as a run does. Returns the millions of decisions made."""
    seated, decisions = Lineup.parse(lineup).seated(rules.players), 0
    for done in range(0, games, BLOCK):
        played = play(rules, seated, 0, done + 1, min(BLOCK, games - done))
        decisions += int(played.outcomes["decisions_in"].sum())
    return decisions / 1e6


def _games(lineup: str, games: int) -> int:
    """For agents that do not make the same number of decisions in a game."""
    self_play(lineup, BOTH, games)
    return games


def engine() -> Iterator[Measure]:
    ours = {
        "random play": (partial(self_play, "random", Rules(), 80_000), "12 x"),
        "random play, both options": (partial(self_play, "random", BOTH, 60_000), "12 x"),
        "greedy self-play": (partial(self_play, "greedy", Rules(), 8000), "1 x"),
        "greedy self-play, both options": (partial(self_play, "greedy", BOTH, 5000), "1 x"),
    }
    yield from side_by_side(DECISIONS, "the peer", _hearts if HAS_PEER else None, ours)
    searching = rate(partial(_games, ONE_SEARCHER, 16))
    yield Measure("ismcts against three greedy", searching, "games/s", target="3")
    learned = {"learned self-play, both options": (partial(_games, "learned", 300), "0.08 x")}
    yield from side_by_side("games/s", "greedy", partial(_games, "greedy", 4000), learned)
