"""A figure that a topic judges: its unit, its limit and its picture."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from experiments.stats.rows import Level
from experiments.verdict.measures import Measure
from experiments.words.say import Words
from sim.messages import later
from sim.rules import Rules


class Unit(Enum):
    MINUTES = auto()
    POINTS = auto()  # a difference between two rates
    PERCENT = auto()
    TIMES = auto()  # in a game

    @property
    def scale(self) -> int:
        return 1 if self in (Unit.MINUTES, Unit.TIMES) else 100

    def written(self, say: Words, number: str, short: bool = False) -> str:
        if self == Unit.PERCENT:
            return say("{value}%", value=number)
        if self == Unit.TIMES:
            return say("{n} a game", n=number)
        if self == Unit.MINUTES and short:
            return say("{n} min", n=number)
        if self == Unit.MINUTES:
            return say.plural("{count} minute", "{count} minutes", number)
        if short:
            return say.plural("{count} pt", "{count} pts", number)
        return say.plural("{count} percentage point", "{count} percentage points", number)

    def span(self, say: Words, values: Iterable[float], short: bool = False) -> str:
        """From the lowest of some values to the highest, as in "3 to 5 minutes"."""
        scaled = sorted(self.scale * each for each in values)
        return self.written(say, say.span(say.number(scaled[0]), say.number(scaled[-1])), short)


class Picture(NamedTuple):
    """The rates that a figure is made from, and a line to read them against."""

    caption: str  # it says what the line is
    rows: Mapping[str, Level]  # by label
    unit: Unit
    line: float | None

    def text(self, say: Words, row: Level) -> str:
        digits = 1 if self.unit == Unit.MINUTES else None
        return self.unit.written(say, say.number(self.unit.scale * row.value, digits), short=True)


@dataclass(frozen=True)
class Figure:
    key: str  # in --threshold, verdict.json and the CSV files
    name: str  # a singular noun, as a sentence has it
    unit: Unit
    limit: float | None  # the default threshold; None if the figure is only compared
    step: float  # a smaller difference would not be noticed by real players
    picture: Callable[[Words, Rules, Measure, float | None], Picture] | None = None
    at_least: bool = False  # more is better
    metric: str = ""  # if it is this metric's own level, so that versions compare game by game
    is_gap: bool = False  # between its best and worst rates, which also compare game by game
    names_best: bool = False  # lineups must also agree on which of its rates is the highest
    in_grid: str = "{n}"  # tells it from its topic's other figures
    subject_name: Callable[[Words, str], str] | None = None  # if it has a check for each subject
    # Names one of its rates or subjects in a sentence, as "seat 4" or "the Super Move".
    who: Callable[[Words, Rules, str], str] | None = None
    # What a change in it brings, as in "more comebacks", and what is wrong if it fails its limit.
    better: str = later("a gain in {figure}")
    worse: str = later("a loss in {figure}")
    trouble: str = later("{figure} is beyond its limit")
    is_a_taste: bool = False  # within its limit, a change is neither better nor worse

    def number(self, say: Words, value: float, threshold: float | None = None) -> str:
        """Near its threshold it gets a decimal, so that it is seen to be on one side."""
        scale = self.unit.scale
        if value == threshold:
            return say.significant(scale * value)
        near = threshold is not None and scale * abs(value - threshold) < 0.95
        return say.number(scale * value, 1 if near else None)

    def amount(
        self, say: Words, value: float, threshold: float | None = None, short: bool = False
    ) -> str:
        return self.unit.written(say, self.number(say, value, threshold), short)

    def excess(self, value: float, threshold: float) -> float:
        """How far a value is on the wrong side; negative on the right side."""
        return threshold - value if self.at_least else value - threshold
