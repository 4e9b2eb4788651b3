"""A row of `caid bench`, and timing contenders side by side."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

RATE = "million decisions/s"
_ROUNDS = 7


class Measure(NamedTuple):
    measure: str
    value: float
    unit: str
    ratio: float = float("nan")
    against: str = ""
    target: str = ""


def median_rates(works: dict[str, Callable[[], int]]) -> dict[str, float]:
    """Medians over interleaved rounds, so that a busy moment slows every contender alike."""
    rates: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(_ROUNDS):
        for name, work in works.items():
            start = time.perf_counter()
            rates[name].append(work() / (time.perf_counter() - start) / 1e6)
    return {name: statistics.median(each) for name, each in rates.items()}
