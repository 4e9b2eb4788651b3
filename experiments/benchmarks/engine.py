"""The compiled engine and agents, on one core."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from experiments.benchmarks.measure import Measure, rate, side_by_side
from experiments.storage.files import BLOCK
from sim import Rules

BOTH = Rules(opinion=True, super_joker=True)
DECISIONS = "million decisions/s"
ONE_SEARCHER = "ismcts,greedy,greedy,greedy"
HAS_PEER = find_spec("pyspiel") is not None
_HEARTS_CHANCE_MOVES = 53  # the direction of passing, and the deal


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
    table, decisions = Lineup.parse(lineup).seated(rules.players), 0
    for done in range(0, games, BLOCK):
        played = play(rules, table, 0, done + 1, min(BLOCK, games - done))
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
