"""The language of the command under way. English is the message, and `locales` has the others."""

import contextlib
import functools
import gettext
import io
import locale
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from babel import negotiate_locale

LOCALES = Path(__file__).with_name("locales")
ENGLISH = "en"
_CHOSEN: ContextVar[list[str] | None] = ContextVar("language", default=None)


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po"))]


@functools.cache
def _known(wanted: str) -> str:
    """The first that we have, of a list such as "br:fr_FR.UTF-8". To gettext, C is English."""
    names = map(locale.normalize, wanted.lower().replace("-", "_").split(":"))
    return negotiate_locale(names, languages(), aliases={"c": ENGLISH}) or ENGLISH


def language() -> str:
    """The last that was chosen, or else the system's."""
    names = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of those, and has names such as French_Canada.1252.
    given = [*(_CHOSEN.get() or ())[-1:], *names, locale.setlocale(locale.LC_CTYPE).split("_")[0]]
    return _known(next(filter(None, given)))


def speak(chosen: str | None) -> None:
    """Until the `speaking` that is under way ends."""
    if chosen and (choices := _CHOSEN.get()) is not None:
        choices.append(str(chosen))


@contextlib.contextmanager
def speaking(chosen: str | None = None, apart: bool = False) -> Iterator[None]:
    """A command. One inside another is part of it, unless it is `apart`."""
    outer = _CHOSEN.get()
    token = _CHOSEN.set(list(outer or ()) if apart or outer is None else outer)
    speak(chosen)
    try:
        yield
    finally:
        _CHOSEN.reset(token)


@functools.cache
def translations(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile  # English is spared their import

    compiled, text = io.BytesIO(), (LOCALES / f"{language}.po").read_text(encoding="utf-8")
    mofile.write_mo(compiled, pofile.read_po(io.StringIO(text)))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def say(message: str, /, **values: Any) -> str:
    translated = translations(language()).gettext(message) if message else message
    return translated.format_map(values) if values else translated


class _Lazy(str):
    said: functools.partial[str]

    def __format__(self, spec: str) -> str:
        return format(self.said(), spec)


def lazily(message: str, /, **values: Any) -> str:
    """English, which is translated whenever it is formatted into another message."""
    with speaking(ENGLISH, apart=True):
        text = _Lazy(say(message, **values))
    text.said = functools.partial(say, message, **values)
    return text
