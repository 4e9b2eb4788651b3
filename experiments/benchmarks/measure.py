"""A row of `caid bench`, and timing contenders side by side."""

import math
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

Work = Callable[[], float]  # it returns how much it did, in the unit of its rate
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
