"""Finding a name as people type it: in any case, without accents, with other hyphens or spaces."""

import re
from collections.abc import Iterable, Sequence

from sim.language import languages, translations
from sim.messages import later
from sim.text import fold, normalised

_ACCENTS = re.compile("[\u0300-\u036f]")
_GAPS = re.compile("[\\s_'`\u00b4\u02bc\u2018\u2010-\u2015\u2212-]+")
_SPELT_OUT = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l"})

# Our placeholders, which a page gives in its own language, and which a file may give in any.
PARTIES = (
    *(later("Elves"), later("Dwarves"), later("Orcs")),
    *(later("Goblins"), later("Trolls"), later("Humans")),
)
DISTRICTS = (
    *(later("Docks"), later("Market"), later("Temple"), later("Palace"), later("Guilds")),
    *(later("Banks"), later("Slums"), later("Gardens"), later("University"), later("Arena")),
    *(later("Foundries"), later("Taverns")),
)


def without_accents(text: str) -> str:
    """The text in lower case, with no accents."""
    return _ACCENTS.sub("", normalised("NFKD", fold(text))).translate(_SPELT_OUT)


def bare_words(text: str) -> str:
    """Lower-case words with no accents, and one space for any hyphen or apostrophe."""
    return _GAPS.sub(" ", without_accents(text)).strip()


def _loose(text: str) -> str:
    # "1 2" is not "12".
    return re.sub(r"(?<!\d) | (?!\d)", "", bare_words(text))


def in_english(typed: str, ours: Iterable[str]) -> str:
    """The one of our own names that this is a translation of, or else the text as it is."""
    for name in ours:
        translated = (translations(language).gettext(name) for language in languages()[1:])
        if _loose(typed) in map(_loose, translated):
            return name
    return typed


class Names:
    """Names to look up. Two that differ only by an accent or a hyphen stay distinct."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = {fold(name): name for name in names}
        self.all = list(self._exact.values())
        self._loose: dict[str, list[str]] | None = None  # seldom needed

    def exact(self, typed: str) -> str | None:
        return self._exact.get(fold(typed))

    def matches(self, typed: str) -> list[str]:
        """The name that is spelt so, or else all that it could stand for."""
        if (name := self.exact(typed)) is not None:
            return [name]
        if self._loose is None:
            self._loose = {}
            for name in filter(_loose, self.all):
                self._loose.setdefault(_loose(name), []).append(name)
        return self._loose.get(_loose(typed), [])

    def find(self, typed: str) -> str | None:
        """The one name that is meant, if there is no doubt."""
        found = self.matches(typed)
        return found[0] if len(found) == 1 else None

    def find_in_any_language(self, typed: str, ours: Sequence[str]) -> str | None:
        """As `find`, where a name of `ours` and its translation stand for each other."""
        if self.matches(typed):
            return self.find(typed)
        meant = _loose(in_english(typed, ours))
        return next((name for name in self.all if _loose(in_english(name, ours)) == meant), None)
