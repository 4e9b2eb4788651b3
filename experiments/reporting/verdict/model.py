"""What a verdict is made of. All text here is plain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from experiments.analysis.verdict import Judged, Judgement
from experiments.reporting.catalogue import Words


class Bar(NamedTuple):
    label: str
    text: str  # its value, written out
    value: float  # this and its interval are fractions of the picture's scale
    low: float
    high: float
    marked: bool  # the sentence speaks of it


@dataclass(frozen=True)
class Picture:
    caption: str
    bars: Sequence[Bar]
    line: float | None  # where the dashes stand, on the same scale


@dataclass(frozen=True)
class Entry:
    """One topic."""

    judgement: Judgement
    status: str
    text: str
    notes: Sequence[str] = ()
    command: str = ""  # that would settle it
    pictures: Sequence[Picture] = ()


@dataclass(frozen=True)
class Verdict:
    say: Words
    judged: Judged
    headline: str
    rules: str  # those judged, in words
    cautions: Sequence[str]
    entries: Sequence[Entry]
    next_step: str
    basis: Sequence[str]  # who played, and what is assumed
    provisional: bool = False  # it rests on a study's first games
