"""A default folder's name, which says what was changed."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from experiments.storage.request import unusual_settings
from sim.board import Board
from sim.rules import Rules
from sim.text import fold

_LONGEST = 70  # Windows limits a whole path to 260


def slug(text: str) -> str:
    """Any shell takes it without quotes."""
    return re.sub(r"\W+", "-", fold(text), flags=re.ASCII)[:_LONGEST].strip("-")


def _words(key: str, value: Any) -> Iterator[str]:
    """A board's file is left out, since a copy of it is the same experiment."""
    yield key.removeprefix("effect.")
    if value is not True and not isinstance(value, Board):
        yield str(value)


def folder_name(kind: str, rules: Rules, more: Sequence[str] = ()) -> str:
    """A hash must follow, since it may be cut short."""
    changed = {key: value for key, value in unusual_settings(rules).items() if key != "seconds"}
    last = sorted(changed, key=lambda key: key in ("opinion", "super_joker"))
    words = [kind, *(word for key in last for word in _words(key, changed[key])), *more]
    return slug(" ".join(words))
