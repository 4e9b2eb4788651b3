"""What a report is made of. All text here is plain; the template escapes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


class Text(str):
    """A sentence that knows its commands, so that no name in it can be taken for one."""

    pieces: Sequence[str]  # words and commands in turn

    @classmethod
    def of(cls, pieces: Sequence[str]) -> "Text":
        text = cls("`".join(pieces))
        text.pieces = pieces
        return text


def pieces(text: str) -> Sequence[str]:
    return text.pieces if isinstance(text, Text) else [text]


def paragraph(*sentences: str) -> Text:
    """Whole sentences, one after another. Empty ones are left out."""
    joined = [""]
    for i, sentence in enumerate(filter(None, sentences)):
        first, *rest = pieces(sentence)
        joined[-1] += f" {first}" if i else first
        joined += rest
    return Text.of(joined)


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    folded: bool = False


@dataclass(frozen=True)
class Answer:
    """A question and the sentences that answer it. The terminal shows only the first `brief`."""

    question: str
    sentences: Sequence[str]
    brief: int = 1
    table: Table | None = None
    language: str = ""  # if it may differ from the report's
    cautions: Sequence[str] = ()  # what it warns of, for scripts


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    caption: str
    draw: Callable[[Any], None]  # on an empty matplotlib Figure
    table: Table | None = None  # the same figures, shown under the section's charts


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    links: Sequence[tuple[str, str]] = ()  # (text, relative address)
    language: str = ""  # if it may differ from the report's
    early: bool = False  # it comes before the answers


@dataclass
class Content:
    answers: list[Answer] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    preface: str = ""
