"""Whole commands, from start to exit."""

import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from experiments.api.playing import run
from experiments.benchmarks.engine import DECISIONS, ONE_SEARCHER, Measure, self_play
from experiments.errors import RunError
from experiments.studies.options import OPTIONS
from sim import Rules

# A child inherits its parent's peak, so a small process in between does the measuring.
_PEAK = (
    "import resource, subprocess, sys\n"
    "code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)\n"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)\n"
    "sys.exit(code)"
)


class _Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process


def _caid(*words: object, **environment: str) -> _Cost:
    launcher = [] if sys.platform == "win32" else [sys.executable, "-c", _PEAK]  # it has no peaks
    command = [*launcher, sys.executable, "-m", "experiments", *map(str, words)]
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        raise RunError(f"caid {words[0]} failed in the benchmark: {done.stderr[-500:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = int(done.stdout) * unit / 1e6 if launcher else math.nan
    return _Cost(time.perf_counter() - start, peak)


def _rows(name: str, cost: _Cost, target: str) -> Iterator[Measure]:
    yield Measure(name, cost.seconds, "s", target=target)
    yield Measure("... its largest process", cost.megabytes, "MB", target="500")


def _random_run(games: int, out: Path, *words: object) -> _Cost:
    return _caid("run", "--games", games, "--agents", "random", "--out", out, *words)


def whole_runs(scratch: Path) -> Iterator[Measure]:
    ratios, rates = [], []
    for i in range(3):
        start = time.perf_counter()
        decisions = self_play("random", Rules(), 1_000_000)
        bare = time.perf_counter() - start
        seconds = _random_run(1_000_000, scratch / f"whole-{i}", "--workers", 1).seconds
        ratios.append(bare / seconds)
        rates.append(decisions / seconds)
    name = "caid run, 1,000,000 random games, 1 worker, start to exit"
    yield Measure(name, median(rates), DECISIONS, median(ratios), "the bare engine", "0.5 x")


def scaling(scratch: Path) -> Iterator[Measure]:
    def seconds(agents: str, games: int, workers: int) -> float:
        out, start = tempfile.mkdtemp(dir=scratch), time.perf_counter()
        run(games=games, agents=agents, workers=workers, out=out, progress=False)
        return time.perf_counter() - start

    sizes = {"random": 1_000_000, "greedy": 200_000, ONE_SEARCHER: 96}
    for agents, games in sizes.items():
        pairs = [(seconds(agents, games, 1), seconds(agents, games, 2)) for _ in range(3)]
        rate = median(games / two for _, two in pairs)
        ratio = median(one / two for one, two in pairs)
        name = f"{agents.split(',')[0]}, 2 workers, playing and storing"
        yield Measure(name, rate, "games/s", ratio, "1 worker", "1.8 x")


def start_up(scratch: Path) -> Iterator[Measure]:
    cache = str(scratch / "cache")
    first, *later = (
        _caid("run", "--games", 100, "--out", scratch / f"small-{i}", CAID_CACHE_DIR=cache).seconds
        for i in range(4)
    )
    yield Measure("first compile, with a 100-game run", first, "s", target="45")
    yield Measure("100-game run after it", median(later), "s", target="about 2")


def memory(scratch: Path) -> Iterator[Measure]:
    few, many = scratch / "few", scratch / "many"
    costs = {
        "run": (_random_run(500_000, few), _random_run(5_000_000, many)),
        "report": (_caid("report", few), _caid("report", many)),
    }
    for command, (small, large) in costs.items():
        name, against = f"caid {command}, 5,000,000 games", "500,000 games"
        ratio = large.megabytes / small.megabytes
        yield Measure(f"{name}: largest process", large.megabytes, "MB", ratio, against, "500 MB")
        ratio = large.seconds / small.seconds
        yield Measure(f"{name}: time", large.seconds, "s", ratio, against, "at most 10 x")
    stored = sum(path.stat().st_size for path in many.rglob("*.parquet"))
    yield Measure("disk", stored / 5_000_000, "bytes a game")


def default_study(scratch: Path) -> Iterator[Measure]:
    words = ["study", "--workers", 2, "--out"]
    first = _caid(*words, scratch / "first", "--quick", CAID_CACHE_DIR=str(scratch / "empty-cache"))
    yield from _rows("caid study --quick, compiling included, 2 workers", first, "60")
    yield from _rows("caid study, 2 workers", _caid(*words, scratch / "full"), "120")


def large_report(scratch: Path) -> Iterator[Measure]:
    """Of the eight variants that have every metric, with four players."""
    out, name = scratch / "large", "caid report, a study of 5,000,000 games"
    _caid("study", "--games", 100, "--agents", "random", "--out", out)
    variants = [word for arm in ("base", *OPTIONS, "sole_holder") for word in ("--variant", arm)]
    _caid("extend", out, "--agents", "random", "--games", 5_000_000 // 8, *variants)
    one, two = (_caid("report", out, "--workers", workers) for workers in (1, 2))
    yield from _rows(f"{name}, 1 worker", one, "16.5")
    ratio = one.seconds / two.seconds
    yield Measure(f"{name}, 2 workers", two.seconds, "s", ratio, "1 worker's speed")
