"""What one cell of a playtest sheet says: a length, a yes or no, or some seats.

A cell that cannot be read in just one way raises an `InputError` that gives the fix.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from sim.errors import InputError, shown
from sim.files.board_cells import number, says_no_place
from sim.language import lazily, say
from sim.limits import MAX_PARTIES
from sim.messages import later
from sim.names import bare_words

# Of the ways to read a length that has no unit, only one within these minutes can be meant.
SHORTEST, LONGEST = 10, 480
_DAY = 24 * 60
_LONGEST_TEXT = 60
_FIX = lazily("Write it as 62 min, or 1h02.")
_UNLIKELY = later("{text} is not a likely length for a game. {fix}")
_AMOUNT = r"\d+(?:[.,]\d+)?"
_WITH_UNITS = re.compile(
    rf"(?:(?P<hours>{_AMOUNT}) ?(?:h|hrs?|heures?|hours?)\.? ?(?:et |and )?)?"
    rf"(?:(?P<minutes>{_AMOUNT}) ?(?:m|mn|mins?|minutes?)\.? ?)?"
    rf"(?:(?P<seconds>{_AMOUNT}) ?(?:s|secs?|secondes?|seconds?)\.?)?"
    r"(?P<rest>[0-5]\d)?"  # in the next unit down, as in 1h02 or 62 min 30
)
_CLOCK = re.compile(r"(\d+) ?: ?([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?")
_DASH = re.compile("[-\u2010-\u2015\u2212]")
_YES = re.compile(r"oui|o|yes|y|vrai|true|avec|with|on")
_NO = re.compile(r"non|n|no|faux|false|sans|without|off|\u2610")
_TICK = re.compile("[x\u2611\u2612\u2705\u2713\u2714]\ufe0f?")
_SEAT = re.compile(
    r"(?:(?:sieges?|seats?|joueurs?|players?|[jps]) ?)?#?(\d)(?:er|e|eme|st|nd|rd|th)?"
)
_BETWEEN_SEATS = re.compile(r" ?(?:[,;.+&/|]|\bet\b|\band\b) ?| (?<=\d )")


class Length(NamedTuple):
    minutes: float
    doubtful: bool = False  # read as minutes and seconds, though it looks like hours


def _quoted(text: str) -> str:
    return shown(text, 50) if text else say("blank")


def _no_length(message: str, text: str) -> InputError:
    return InputError(message, text=shown(text), fix=_FIX)


def length(text: str) -> Length:
    plain = bare_words(re.sub("(?<=\\d) ?['\u2019\u2032]", " min ", text[:_LONGEST_TEXT]))
    if len(text) <= _LONGEST_TEXT and not _DASH.search(text):  # a range, or a negative
        if (value := number(text)) is not None:
            return Length(_bare(text, value))
        if clock := _CLOCK.fullmatch(plain):
            return _clock(text, *(number(part or "0") or 0 for part in clock.groups()))
        if re.fullmatch(r"\d+ ?h ?\d", plain):
            raise _either(text, f"{plain[:-1]}0{plain[-1]}", f"{plain}0")
        if units := _WITH_UNITS.fullmatch(plain):
            return Length(_with_units(text, units))
    raise InputError("{text} is not a game's length. {fix}", text=shown(text, 50), fix=_FIX)


def _bare(text: str, value: float) -> float:
    if 0 < value < SHORTEST:
        raise _no_length(later("{text} could be hours or minutes. Give its unit. {fix}"), text)
    if not SHORTEST <= value <= LONGEST:
        raise _no_length(later("{text} is not a likely number of minutes for a game. {fix}"), text)
    return value


def _clock(text: str, first: float, second: float, third: float) -> Length:
    if SHORTEST <= (as_hours := 60 * first + second + third / 60) <= LONGEST:
        return Length(as_hours)
    if SHORTEST <= first < 24:
        message = later("{text} could be minutes and seconds, or a time of day. {fix}")
        raise _no_length(message, text)
    # A spreadsheet takes 62:30 for hours, and shows it as 62:30:00.
    if SHORTEST <= first <= LONGEST and not third:
        return Length(first + second / 60, doubtful=True)
    raise _no_length(_UNLIKELY, text)


def _with_units(text: str, units: re.Match[str]) -> float:
    hours, minutes, seconds, rest = (number(part or "0") or 0 for part in units.groups())
    if decimal := re.fullmatch(r"(\d+)[.,](?!00)([0-5]\d)", units["hours"] or ""):
        raise _either(text, f"{decimal[1]}h{decimal[2]}", f"{60 * hours:.0f} min")
    total = 60 * hours + minutes + seconds / 60 + rest / (60 if units["minutes"] else 1)
    if not 1 <= total <= _DAY / 2 or (units["seconds"] and units["rest"]):
        raise _no_length(_UNLIKELY, text)
    return total


def _either(text: str, one: str, other: str) -> InputError:
    return InputError(
        "{text} could mean {one} or {other}. Write the one that you mean.",
        text=shown(text),
        one=one,
        other=other,
    )


def are_ticks(column: Iterable[str]) -> bool:
    """Only in a column of ticks does a blank surely mean no."""
    said = [bare_words(text) for text in column if not says_no_place(text)]
    return bool(said) and all(map(_TICK.fullmatch, said))


def yes_or_no(text: str) -> bool | None:
    words, value = bare_words(text).rstrip(" .!"), number(text)
    if value == 1 or _YES.fullmatch(words) or _TICK.fullmatch(words):
        return True
    return False if value == 0 or _NO.fullmatch(words) else None


def option(text: str, name: str, among_ticks: bool) -> bool:
    if (answer := yes_or_no(text)) is None and not among_ticks:
        raise InputError(
            "{name} must be yes or no (oui or non), not {text}.", name=name, text=_quoted(text)
        )
    return bool(answer)


def players(text: str) -> int:
    value = number(re.sub(r"(?i)(?<=\d) ?(j|p|joueurs|joueuses|players)\.?$", "", text))
    if value is None or not (value.is_integer() and 2 <= value <= MAX_PARTIES):
        raise InputError(
            "players must be a whole number from 2 to {max_parties}, not {text}. Delete the"
            " row if it is a total, or no game of ours.",
            max_parties=MAX_PARTIES,
            text=_quoted(text),
        )
    return int(value)


def seats(text: str, players: int) -> tuple[int, ...]:
    """The winning seats among that many players: several if the win was shared."""
    if says_no_place(text):
        return ()
    fix = say("Write a seat such as 3, or 1+3 for a shared win, or leave it blank.")
    if re.fullmatch(rf"\d ?/ ?{players}|\d ?[-\u2013] ?\d", text):  # "1 out of 4", or "1 to 3"
        raise InputError("{text} could mean more than one thing. {fix}", text=shown(text), fix=fix)
    parts = _BETWEEN_SEATS.split(re.sub(r"[.,]0+$", "", bare_words(text[:_LONGEST_TEXT])))
    found = [int(seat[1]) if (seat := _SEAT.fullmatch(part)) else 0 for part in parts]
    if not all(1 <= seat <= players for seat in found) or len(set(found)) < len(found):
        raise InputError(
            "{text} is not a seat from 1 to {players}. {fix}",
            text=shown(text, 50),
            players=players,
            fix=fix,
        )
    return tuple(sorted(found))
