"""Speed and memory, as ratios within one run."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from agents.selfplay.lineup import Lineup
from agents.selfplay.table import play
from experiments.api import stepping_benchmarks as stepping
from experiments.api.playing import run
from experiments.console import tell
from experiments.errors import RunError
from experiments.running.local import available_cores
from experiments.running.warm import warm
from experiments.storage.files import BLOCK
from sim import Rules

PEER = "the peer"
STEPPED_PEER = "the peer from Python"
PEER_NOTE = (
    "The peer is OpenSpiel's C++ hearts under its C++ random bots. It is another game, so it is a "
    "yardstick for this machine, not a rival engine for ours. From Python it gives its "
    "legal actions and a tensor at each step."
)
RATE = "million decisions/s"
_ROUNDS = 7
_BOTH = Rules(opinion=True, super_joker=True)
_HEARTS_CHANCE_MOVES = 53  # the direction of passing, and the deal
# A child inherits its parent's peak, so a small process in between does the measuring.
_PEAK = (
    "import resource, subprocess, sys\n"
    "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)\n"
    "sys.exit(code)"
)


class Measure(NamedTuple):
    measure: str
    value: float
    unit: str
    ratio: float = float("nan")
    against: str = ""
    target: str = ""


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


def _self_play(agent: str, rules: Rules, games: int, chunks: int = 1) -> Callable[[], int]:
    table = Lineup.parse(agent).seated(rules.players)
    return lambda: sum(
        int(play(rules, table, 0, 1 + i * games, games).outcomes["decisions_in"].sum())
        for i in range(chunks)
    )


def _rates(works: dict[str, Callable[[], int]]) -> dict[str, float]:
    """Medians over interleaved rounds, so that a busy moment slows every contender alike."""
    rates: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(_ROUNDS):
        for name, work in works.items():
            start = time.perf_counter()
            rates[name].append(work() / (time.perf_counter() - start) / 1e6)
    return {name: statistics.median(each) for name, each in rates.items()}


def _command(*words: object, peak: bool = False, **environment: str) -> tuple[float, float]:
    """The seconds that a `caid` command takes from start to exit, and its largest process in MB."""
    launcher = [sys.executable, "-c", _PEAK] if peak else []
    start = time.perf_counter()
    done = subprocess.run(
        [*launcher, sys.executable, "-m", "experiments", *map(str, words)],
        capture_output=True,
        text=True,
        env=os.environ | environment,
    )
    if done.returncode:
        raise RunError(f"caid {words[0]} failed in the benchmark: {done.stderr[-500:]}")
    megabytes = int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6 if peak else 0.0
    return time.perf_counter() - start, megabytes


def _engine() -> Iterator[Measure]:
    ours = {
        "random play": (_self_play("random", Rules(), BLOCK, 4), "12 x"),
        "random play, both options": (_self_play("random", _BOTH, BLOCK, 3), "12 x"),
        "greedy self-play": (_self_play("greedy", Rules(), 8000), "1 x"),
        "greedy self-play, both options": (_self_play("greedy", _BOTH, 5000), "1 x"),
    }
    peer = _hearts()
    rates = _rates(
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
    _self_play("ismcts,greedy,greedy,greedy", _BOTH, 16)()
    yield Measure(
        "ismcts against three greedy", 16 / (time.perf_counter() - start), "games/s", target="3"
    )


def _learned() -> Measure:
    """In games, since the two do not make the same number of decisions in one."""

    def in_games(agent: str, games: int) -> Callable[[], int]:
        work = _self_play(agent, _BOTH, games)
        return lambda: games if work() else 0

    rates = _rates({"learned": in_games("learned", 300), "greedy": in_games("greedy", 4000)})
    name, ratio = "learned self-play, both options", rates["learned"] / rates["greedy"]
    return Measure(name, rates["learned"] * 1e6, "games/s", ratio, "greedy", "0.07 x")


def _stepping(scratch: Path) -> Iterator[Measure]:
    rows = {
        STEPPED_PEER: (stepping.hearts(), ""),
        "PettingZoo, with observation and mask": (stepping.environment(_BOTH), "1.5 x"),
        "Game: view, legal_actions and apply": (stepping.one_game(_BOTH), "3 x"),
        "Batch, with observations and masks": (stepping.batch(_BOTH), "30 x"),
        "a table of trivial Python bots": (stepping.trivial_bots(_BOTH, scratch), "2.5 x"),
    }
    rates = _rates({name: work for name, (work, _) in rows.items() if work})
    for name, rate in rates.items():
        measure = Measure(name, rate * 1e6, "steps/s")
        if STEPPED_PEER in rates and name != STEPPED_PEER:
            ratio, target = rate / rates[STEPPED_PEER], rows[name][1]
            measure = measure._replace(ratio=ratio, against=STEPPED_PEER, target=target)
        yield measure


def _whole_runs(scratch: Path) -> Iterator[Measure]:
    games, ratios, rates = 1_000_000, [], []
    for i in range(3):
        start = time.perf_counter()
        decisions = _self_play("random", Rules(), BLOCK, games // BLOCK)()
        bare = time.perf_counter() - start
        seconds, _ = _command(
            "run",
            "--games",
            games,
            "--agents",
            "random",
            "--workers",
            1,
            "--out",
            scratch / f"whole-{i}",
        )
        ratios.append(bare / seconds)
        rates.append(decisions / seconds / 1e6)
    name = "caid run, 1,000,000 random games, 1 worker, start to exit"
    yield Measure(
        name, statistics.median(rates), RATE, statistics.median(ratios), "the bare engine", "0.5 x"
    )


def _scaling(scratch: Path) -> Iterator[Measure]:
    def seconds(agents: str, games: int, workers: int) -> float:
        out, start = tempfile.mkdtemp(dir=scratch), time.perf_counter()
        run(games=games, agents=agents, workers=workers, out=out, progress=False)
        return time.perf_counter() - start

    sizes = {"random": 1_000_000, "greedy": 200_000, "ismcts,greedy,greedy,greedy": 96}
    for agents, games in sizes.items():
        pairs = [(seconds(agents, games, 1), seconds(agents, games, 2)) for _ in range(3)]
        rate = statistics.median(games / two for _, two in pairs)
        ratio = statistics.median(one / two for one, two in pairs)
        name = f"{agents.split(',')[0]}, 2 workers, playing and storing"
        yield Measure(name, rate, "games/s", ratio, "1 worker", "1.8 x")


def _start_up(scratch: Path) -> Iterator[Measure]:
    def small_run(name: str) -> float:
        return _command(
            "run", "--games", 100, "--out", scratch / name, CAID_CACHE_DIR=str(scratch / "cache")
        )[0]

    yield Measure("first compile, with a 100-game run", small_run("cold"), "s", target="45")
    yield Measure(
        "100-game run after it",
        statistics.median(small_run(f"warm-{i}") for i in range(3)),
        "s",
        target="about 2",
    )


def _memory(scratch: Path) -> Iterator[Measure]:
    def measured(kind: str, games: int) -> tuple[float, float]:
        out = scratch / f"memory-{games}"
        words = (
            ["run", "--games", games, "--agents", "random", "--out", out]
            if kind == "run"
            else [kind, out]
        )
        return _command(*words, peak=True)

    for kind in ("run", "report"):
        (few_seconds, few_peak), (seconds, peak) = (
            measured(kind, 500_000),
            measured(kind, 5_000_000),
        )
        yield Measure(
            f"caid {kind}, 5,000,000 games: largest process",
            peak,
            "MB",
            peak / few_peak,
            "500,000 games",
            "500 MB",
        )
        yield Measure(
            f"caid {kind}, 5,000,000 games: time",
            seconds,
            "s",
            seconds / few_seconds,
            "500,000 games",
            "at most 10 x",
        )
    stored = sum(path.stat().st_size for path in (scratch / "memory-5000000").rglob("*.parquet"))
    yield Measure("disk", stored / 5_000_000, "bytes a game")
    out = scratch / "memory-study"
    _command("study", "--games", 625_000, "--agents", "random", "--out", out)
    seconds, peak = _command("report", out, peak=True)
    yield Measure(
        "caid report, a study of 5,000,000 games: largest process", peak, "MB", target="500 MB"
    )
    yield Measure("caid report, a study of 5,000,000 games: time", seconds, "s")


def bench(*, quick: bool = False, memory: bool = False) -> pd.DataFrame:
    """The measures of `caid bench`. Rates are for one core unless they say otherwise."""
    warm(["greedy", "ismcts", "learned"])
    tell("Timing the engine.")
    rows = [*_engine(), _learned()]
    stages = [] if quick else [_whole_runs, *[_scaling] * (available_cores() > 1), _start_up]
    with tempfile.TemporaryDirectory(prefix="caid-bench-") as scratch:
        for stage in [_stepping, *stages, *[_memory] * memory]:
            tell(f"Measuring {stage.__name__.strip('_').replace('_', ' ')}.")
            rows += stage(Path(scratch))
    return pd.DataFrame(rows)
