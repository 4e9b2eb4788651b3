"""The compiled engine and agents, on one core."""

import time
from collections.abc import Callable, Iterator

from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from experiments.benchmarks.measure import RATE, Measure, median_rates
from experiments.console import tell
from experiments.storage.files import BLOCK
from sim import Rules

PEER = "the peer"
BOTH = Rules(opinion=True, super_joker=True)
_HEARTS_CHANCE_MOVES = 53  # the direction of passing, and the deal


def _hearts() -> Callable[[], int] | None:
    try:
        import pyspiel
    except ImportError:
        tell("OpenSpiel is not installed, so there is no peer. Install the `bench` extra for it.")
        return None
    game = pyspiel.load_game("hearts")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]

    def work() -> int:
        decisions = 0
        for seed in range(10_000):
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed)
            decisions += state.move_number() - _HEARTS_CHANCE_MOVES
        return decisions

    return work


def self_play(agent: str, rules: Rules, games: int, chunks: int = 1) -> Callable[[], int]:
    table = Lineup.parse(agent).seated(rules.players)
    return lambda: sum(
        int(play(rules, table, 0, 1 + i * games, games).outcomes["decisions_in"].sum())
        for i in range(chunks)
    )


def engine() -> Iterator[Measure]:
    ours = {
        "random play": (self_play("random", Rules(), BLOCK, 4), "12 x"),
        "random play, both options": (self_play("random", BOTH, BLOCK, 3), "12 x"),
        "greedy self-play": (self_play("greedy", Rules(), 8000), "1 x"),
        "greedy self-play, both options": (self_play("greedy", BOTH, 5000), "1 x"),
    }
    peer = _hearts()
    rates = median_rates(
        {name: work for name, (work, _) in ours.items()} | ({PEER: peer} if peer else {})
    )
    if peer:
        yield Measure(PEER, rates[PEER], RATE)
    for name, (_, target) in ours.items():
        yield (
            Measure(name, rates[name], RATE, rates[name] / rates[PEER], PEER, target)
            if peer
            else Measure(name, rates[name], RATE)
        )
    start = time.perf_counter()
    self_play("ismcts,greedy,greedy,greedy", BOTH, 16)()
    yield Measure(
        "ismcts against three greedy", 16 / (time.perf_counter() - start), "games/s", target="3"
    )
    yield _learned()


def _learned() -> Measure:
    """In games, since the two do not make the same number of decisions in one."""

    def in_games(agent: str, games: int) -> Callable[[], int]:
        work = self_play(agent, BOTH, games)
        return lambda: games if work() else 0

    rates = median_rates({"learned": in_games("learned", 300), "greedy": in_games("greedy", 4000)})
    name, ratio = "learned self-play, both options", rates["learned"] / rates["greedy"]
    return Measure(name, rates["learned"] * 1e6, "games/s", ratio, "greedy", "0.07 x")
