"""What one cell of a board says: a number, a list of neighbours, or nothing."""

import difflib
import math
import re
from dataclasses import dataclass

from sim.errors import shown, unknown
from sim.language import say
from sim.limits import MAX_DISTRICTS, MAX_NAME
from sim.names import Names, bare_words
from sim.text import tidy, unguard_cell

_MINUS_SIGNS = dict.fromkeys(map(ord, "\u2212\u2010\u2011\u2012\u2013\u2014\uff0d"), "-")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_NOTHING = re.compile(r"|na|nan|nc|nd|so|none|null|nil|aucune?|neant|rien|vide|sansobjet")
_SEPARATOR = re.compile(r"([,;/\n\t&+\u00b7\u2022]| et | and )")
_MOST_PARTS = 4 * MAX_DISTRICTS


def says_nothing(text: str) -> bool:
    """Whether a cell is blank, or holds "n/a", "-", "aucun" or the like."""
    return len(text) < 20 and bool(_NOTHING.fullmatch(re.sub(r"[ ./#<>()]", "", bare_words(text))))


def says_no_place(text: str) -> bool:
    """A place only matters to maps, so one that is still to be decided is a blank too."""
    return says_nothing(text) or text.lower().strip("?") in ("", "tbd", "inconnu", "unknown")


def number(text: str) -> float | None:
    plain = tidy(text).translate(_MINUS_SIGNS).lstrip("'").replace(",", ".")
    plain = re.sub(r"^([+-]) ", r"\1", plain)
    return float(plain) if _NUMBER.fullmatch(plain) and math.isfinite(float(plain)) else None


@dataclass(frozen=True)
class Neighbours:
    """The districts that a cell names, and the first words of it that name none for certain."""

    found: list[str]
    doubt: str | None = None
    choices: tuple[str, ...] = ()  # what those words could mean

    def problem(self, names: Names) -> str:
        if not self.choices:
            problem = unknown("neighbour", self.doubt, names.all)
            return say("{unknown} Separate neighbours with '|'.", unknown=problem)
        return say(
            "{doubt} could mean {either}. Write the one that you mean.",
            doubt=shown(self.doubt),
            either=say(" or ").join(map(shown, self.choices)),
        )

    def is_misspelt(self, names: Names) -> bool:
        """Whether the words in doubt were surely meant as a district."""
        close = difflib.get_close_matches((self.doubt or "").title(), names.all, 1, 0.75)
        return bool(self.choices or close)


def neighbours(text: str, names: Names) -> Neighbours:
    """`|` always separates. A comma, a slash and the like do unless they are part of a name."""
    found, doubts = [], []
    for piece in dict.fromkeys(unguard_cell(text).split("|")):
        if (name := names.exact(piece)) is not None:
            found.append(name)
        elif names.matches(piece) or not says_nothing(piece):
            listed = _listed(piece, names)
            found += listed.found
            doubts += [listed] * (listed.doubt is not None)
    return Neighbours(found, doubts[0].doubt, doubts[0].choices) if doubts else Neighbours(found)


def _listed(text: str, names: Names) -> Neighbours:
    parts = _SEPARATOR.split(text.strip())  # words, a separator, words...
    if len(parts) > 2 * _MOST_PARTS:
        return Neighbours([], tidy(text))
    # For each place reached, up to two ways to read all that comes before it.
    readings: dict[int, list[list[str]]] = {0: [[]]}
    for start in range(0, len(parts), 2):
        if start not in readings:
            continue
        if not tidy(parts[start]):
            readings[start + 2] = (readings.get(start + 2, []) + readings[start])[:2]
            continue
        for end in range(start + 1, len(parts) + 1, 2):
            words = "".join(parts[start:end])
            if len(words) > 2 * MAX_NAME:
                break
            for name in _meant(words, names) if tidy(parts[end - 1]) else ():
                longer = [[*before, name] for before in readings[start]]
                readings[end + 1] = (readings.get(end + 1, []) + longer)[:2]
    reached = max(readings)
    first, *others = readings[reached]
    if reached < len(parts):
        return Neighbours(first, tidy(parts[reached]))
    if others:
        return Neighbours(first, tidy(text), ("|".join(first), "|".join(others[0])))
    return Neighbours(first)


def _meant(words: str, names: Names) -> list[str]:
    return names.matches(words) or names.matches(words.strip().removesuffix("."))
