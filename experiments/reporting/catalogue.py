"""Every word of a report, and its numbers and lists, in one language.

A language is a folder of gettext files in `locales`. What it leaves out is said in English.
"""

import functools
import io
import math
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from babel import Locale, lists, numbers
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations

from experiments.reporting.content import Text

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"


def read_language(folder: Path) -> Catalog:
    """The messages of every file in a language's folder. Each file has the same header."""
    first, *others = (
        read_po(io.BytesIO(path.read_bytes()), abort_invalid=True)
        for path in sorted(folder.glob("*.po"))
    )
    for message in (message for other in others for message in other if message.id):
        if first.get(message.id, message.context):
            raise ValueError(f"{folder} has the message {message.id!r} in two files")
        first[message.id] = message
    return first


@functools.cache
def _load(folder: Path, language: str) -> tuple[Translations, Locale]:
    catalogue, compiled = read_language(folder / language), io.BytesIO()
    write_mo(compiled, catalogue)
    translations = Translations(io.BytesIO(compiled.getvalue()))
    if language != ENGLISH:
        translations.add_fallback(_load(folder, ENGLISH)[0])
    return translations, Locale.parse(catalogue.locale)


def languages() -> list[str]:
    return sorted({path.parent.name for path in LOCALES.glob("*/*.po")})


@functools.cache
def _is_whole(folder: Path, language: str) -> bool:
    own = read_language(folder / language)
    return all(each.id in own for each in read_language(folder / ENGLISH) if each.id)


def report_language(language: str) -> str:
    """A report's statistics stay English unless a language has every message: never a mixture."""
    return language if language == ENGLISH or _is_whole(LOCALES, language) else ENGLISH


class Words:
    """Called `say` wherever it is used, which is how the tests find every key."""

    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language
        self._messages, self._locale = _load(LOCALES, language)

    def __call__(self, key: str, /, **values: str | int) -> Text:
        """The message with its placeholders filled. A `count` also chooses its plural form."""
        if "count" in values:
            message = self._messages.ngettext(key, key, int(values["count"]))
        else:
            message = self._messages.gettext(key)
        if message == key:
            raise KeyError(f"no message {key!r} in locales/{ENGLISH}")
        shown = {name: v if isinstance(v, str) else self.whole(v) for name, v in values.items()}
        # Only the message is split and formatted, so a brace or backquote in a name stays text.
        return Text.of([piece.format_map(shown) for piece in message.split("`")])

    def declared(self, text: str) -> str:
        """English that is declared beside what it describes, such as a setting's meaning."""
        return str(self._messages.pgettext("declared", text))

    def whole(self, value: float) -> str:
        return numbers.format_decimal(round(value), locale=self._locale)

    def number(self, value: float, digits: int, signed: bool = False) -> str:
        pattern = f"0.{'0' * digits}" if digits else "0"
        return self._decimal(value, f"z.{digits}f", f"+{pattern};-{pattern}" if signed else pattern)

    def rough(self, rate: float) -> str:
        return self("number.percent", value=self.number(100 * rate, 0))

    def significant(self, value: float, digits: int = 3) -> str:
        return self._decimal(value, f"z.{digits}g", "0.############")

    def _decimal(self, value: float, rounding: str, pattern: str) -> str:
        if not math.isfinite(value):
            return self("number.unknown")
        return numbers.format_decimal(Decimal(format(value, rounding)), pattern, self._locale)

    @property
    def decimal_mark(self) -> str:
        return numbers.get_decimal_symbol(self._locale)

    def all_of(self, items: Iterable[str]) -> str:
        return lists.format_list(list(items), "standard", self._locale)

    def one_of(self, items: Iterable[str]) -> str:
        return lists.format_list(list(items), "or", self._locale)

    def series(self, items: Iterable[str]) -> str:
        """A list whose items may hold commas of their own."""
        return functools.reduce(lambda a, b: self("list.series", first=a, second=b), items)
