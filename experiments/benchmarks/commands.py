"""Whole commands, from start to exit."""

import importlib.util
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from experiments.api.playing import run
from experiments.benchmarks.engine import self_play
from experiments.benchmarks.measure import RATE, Measure
from experiments.errors import RunError
from experiments.storage.files import BLOCK
from experiments.studies.options import OPTIONS
from sim import Rules

# A child inherits its parent's peak, so a small process in between does the measuring.
_PEAK = (
    "import resource, subprocess, sys\n"
    "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)\n"
    "sys.exit(code)"
)


def _command(*words: object, peak: bool = False, **environment: str) -> tuple[float, float]:
    """The seconds that a `caid` command takes from start to exit, and its largest process in MB."""
    peak = peak and importlib.util.find_spec("resource") is not None  # Windows has none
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
    megabytes = (
        int(done.stdout) * (1 if sys.platform == "darwin" else 1024) / 1e6 if peak else math.nan
    )
    return time.perf_counter() - start, megabytes


def whole_runs(scratch: Path) -> Iterator[Measure]:
    games, ratios, rates = 1_000_000, [], []
    for i in range(3):
        start = time.perf_counter()
        decisions = self_play("random", Rules(), BLOCK, games // BLOCK)()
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


def scaling(scratch: Path) -> Iterator[Measure]:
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


def start_up(scratch: Path) -> Iterator[Measure]:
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


def memory(scratch: Path) -> Iterator[Measure]:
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


def _time_and_peak(name: str, measured: tuple[float, float], target: str) -> Iterator[Measure]:
    yield Measure(name, measured[0], "s", target=target)
    yield Measure("... its largest process", measured[1], "MB", target="500")


def default_study(scratch: Path) -> Iterator[Measure]:
    cold = str(scratch / "empty-cache")
    words = ["study", "--workers", 2, "--out"]
    first = _command(*words, scratch / "first", "--quick", peak=True, CAID_CACHE_DIR=cold)
    yield from _time_and_peak("caid study --quick, compiling included, 2 workers", first, "60")
    full = _command(*words, scratch / "full", peak=True)
    yield from _time_and_peak("caid study, 2 workers", full, "150")


def large_report(scratch: Path) -> Iterator[Measure]:
    """Of the eight variants that have every metric, with four players."""
    out, millions = scratch / "large", 5
    _command("study", "--games", 100, "--agents", "random", "--out", out)
    variants = [word for arm in ("base", *OPTIONS, "sole_holder") for word in ("--variant", arm)]
    _command("extend", out, "--agents", "random", "--games", millions * 125_000, *variants)
    (one, peak), (two, _) = (_command("report", out, "--workers", n, peak=True) for n in (1, 2))
    name, unit = f"caid report, a study of {millions},000,000 games", "s a million"
    yield Measure(f"{name}, 1 worker", one / millions, unit, target="3.3")
    yield Measure("... its largest process", peak, "MB", target="500")
    yield Measure(f"{name}, 2 workers", two / millions, unit, one / two, "1 worker's speed")
