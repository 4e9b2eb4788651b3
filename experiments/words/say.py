"""Sentences, numbers and lists in one language.

English is the message: `say("Seat {seat} wins.", seat=2)`. `make words` collects the messages into
a file for each other language, in `sim/locales`.
"""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from babel import Locale, lists, numbers

from sim.language import ENGLISH, translations
from sim.language import language as in_force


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


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(say: "Words", clause: str) -> str:
    return say("{sentence}.", sentence=capital(clause))


class Words:
    """Called `say` wherever it is used, which is how Babel finds the messages."""

    def __init__(self, language: str | None = None) -> None:
        self.language = language = language or in_force()
        self._locale = Locale.parse("en_GB" if language == ENGLISH else language)

    def __call__(self, message: str, /, **values: str | int) -> Text:
        """The message with its placeholders filled. A command stands between backquotes."""
        return self._filled(translations(self.language).gettext(message), values)

    def plural(self, one: str, several: str, count: int | str, /, **values: str | int) -> Text:
        """`count` may be a written number, or a span, which agrees with its last number."""
        whole = count if isinstance(count, int) else 1 if self._is_singular(count) else 2
        message = translations(self.language).ngettext(one, several, whole)
        return self._filled(message, values | {"count": count})

    def _is_singular(self, written: str) -> bool:
        """In French 1,5 is, and in English 1.0 is not."""
        last = re.findall(r"\d[\d.,]*", written)[-1:] or ["2"]
        return self._locale.plural_form(numbers.parse_decimal(last[0], self._locale)) == "one"

    def _filled(self, message: str, values: dict[str, str | int]) -> Text:
        shown = {name: v if isinstance(v, str) else self.whole(v) for name, v in values.items()}
        # Only the message is split and formatted, so a brace or backquote in a name stays text.
        return Text.of([piece.format_map(shown) for piece in message.split("`")])

    def whole(self, value: float) -> str:
        if 0 <= value < 999:  # most are, and Babel is slow
            return str(round(value))
        return numbers.format_decimal(round(value), locale=self._locale)

    def number(self, value: float, digits: int | None = None, signed: bool = False) -> str:
        """By default only a small number gets a decimal."""
        if digits is None:
            digits = 1 if 0.05 <= abs(value) < 1.95 else 0
        pattern = f"0.{'0' * digits}" if digits else "0"
        return self._decimal(value, f"z.{digits}f", f"+{pattern};-{pattern}" if signed else pattern)

    def percent(self, rate: float, digits: int | None = None) -> str:
        """By default a rate that is nearly 0 or 1 gets a decimal, so as not to pass for either."""
        say = self
        if digits is None and 0.995 <= rate < 0.9995:
            digits = 1
        return say("{value}%", value=self.number(100 * rate, digits))

    def percents(self, *rates: float) -> list[str]:
        """Rates that are set against each other. They get a decimal if they would look equal."""
        written = [self.percent(rate) for rate in rates]
        return written if len(set(written)) == len(rates) else [self.percent(r, 1) for r in rates]

    def span(self, low: str, high: str) -> str:
        """From one written number to another, or just the one if they look the same."""
        say = self
        return low if low == high else say("{low} to {high}", low=low, high=high)

    def significant(self, value: float, digits: int = 3) -> str:
        return self._decimal(value, f"z.{digits}g", "0.############")

    def _decimal(self, value: float, rounding: str, pattern: str) -> str:
        if not math.isfinite(value):
            return "?"
        return numbers.format_decimal(Decimal(format(value, rounding)), pattern, self._locale)

    @property
    def decimal_mark(self) -> str:
        return numbers.get_decimal_symbol(self._locale)

    def all_of(self, items: Iterable[str]) -> str:
        return lists.format_list(list(items), "standard", self._locale)

    def one_of(self, items: Iterable[str]) -> str:
        return lists.format_list(list(items), "or", self._locale)
