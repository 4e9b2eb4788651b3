"""What a verdict is asked for, and what it is made of. All text here is plain."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from experiments.analysis.panel import judged_variant
from experiments.analysis.thresholds import Thresholds, ThresholdsLike, thresholds_of
from experiments.analysis.verdict import Judged, Judgement
from experiments.design.model import Outline
from experiments.reporting.catalogue import ENGLISH, Words, languages
from sim.errors import InputError, unknown


@dataclass(frozen=True)
class Request:
    """`--lang`, `--threshold` and `--judge`."""

    language: str = ENGLISH
    thresholds: Thresholds = field(default_factory=Thresholds)
    variant: str | None = None

    @classmethod
    def checked(
        cls, outline: Outline, lang: str, thresholds: ThresholdsLike, judge: str | None
    ) -> "Request":
        if lang not in languages():
            raise InputError(f"--lang: {unknown('language', str(lang), languages())}")
        if judge is not None and judge not in list(outline.variants):
            raise InputError(f"--judge: {unknown('variant', str(judge), outline.variants)}")
        return cls(lang, thresholds_of(thresholds), judge)

    def variant_of(self, outline: Outline) -> str:
        return self.variant or judged_variant(outline)

    def words(self) -> list[str]:
        """The language and the thresholds as flags."""
        return ["--lang", self.language] * (self.language != ENGLISH) + self.threshold_words()

    def threshold_words(self) -> list[str]:
        words, usual = [], Thresholds()
        for key, value in self.thresholds:
            words += ["--threshold", f"{key}={value:g}"] * (value != getattr(usual, key))
        return words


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
