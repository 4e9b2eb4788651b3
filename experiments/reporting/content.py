"""What a report is made of. All text here is plain; the templates escape it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from experiments.verdict.grid import Grid
from experiments.verdict.wording import Verdict
from experiments.words.say import Words
from sim.rules import Rules


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    folded: bool = True


class Drawn(NamedTuple):
    """What a chart still needs of its figure."""

    height: float  # in inches, without the legend
    handles: Sequence[Any] = ()  # of the legend
    names: Sequence[str] = ()


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    caption: str
    draw: Callable[[Any], Drawn]  # on empty matplotlib Axes


@dataclass(frozen=True)
class Section:
    """Its parts are shown in this order."""

    title: str
    paragraphs: Sequence[str] = ()
    grid: Grid | None = None
    charts: Sequence[Chart] = ()
    notes: Sequence[str] = ()
    more: Sequence[str] = ()  # folded
    links: Sequence[tuple[str, str]] = ()  # (text, relative address)
    tables: Sequence[Table] = ()
    anchor: str = ""
    printed: bool = False  # in the terminal too, as every answer is
    early: bool = False  # before the topics, as every printed one is
    warnings: Sequence[str] = ()  # that it adds to the report's


@dataclass(frozen=True)
class Report:
    """With no answers, it opens with its verdict."""

    say: Words
    title: str
    rules: Rules  # those judged, or the reference
    answers: Sequence[Section] = ()
    verdict: Verdict | None = None
    sections: Sequence[Section] = ()
    warnings: Sequence[str] = ()
    folds_verdict: bool = False

    @property
    def first_grid(self) -> Grid | None:
        """It alone needs the key."""
        return next((each.grid for each in (*self.answers, *self.sections) if each.grid), None)
