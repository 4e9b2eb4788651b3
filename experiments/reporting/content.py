"""What a report is made of. All text here is plain; the template escapes it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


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


@dataclass(frozen=True)
class Chart:
    name: str  # of its files
    caption: str
    draw: Callable[[Any], None]  # on an empty matplotlib Figure


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    links: Sequence[tuple[str, str]] = ()  # (text, relative address)


@dataclass
class Content:
    answers: list[Answer] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    preface: str = ""
