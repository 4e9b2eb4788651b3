"""Telling apart the one-byte encodings that spreadsheets still save, by how the words look."""

import itertools
import re

# Any bytes are valid in these, so only the sense of the result can choose. Windows wins ties.
_CREDIT = {"cp1252": 1.0, "mac_roman": 1.0, "cp850": 0.5}
_FRENCH = "éèêàâçîïôùûëœ"
_LETTERS = _FRENCH + "áíóúñäöüßåøæãõìòšž"
_MARKS = "\u2019\u2018\u201c\u201d\u2013\u2014\u00a0«»…°€•"
_INSIDE_WORDS = "\u2019\u2013\u2014\u00a0"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_SAMPLE = 2000
_GARBLED = re.compile("[ÃÅ√][^\x00-\x7f]|â€")


def decode_legacy(data: bytes) -> tuple[str, str | None]:
    """The likeliest text, and a word of it to check if another reading is nearly as likely."""
    readings = []
    for encoding, credit in _CREDIT.items():
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        readings.append((credit * _likelihood(text), text))
    (best, text), (second, _), *_ = sorted(readings, key=lambda reading: -reading[0])
    if best - second > 0.5:
        return text, None
    return text, next((word for word in re.split(r"[,;|\t\r\n]", text) if not word.isascii()), None)


def _likelihood(text: str) -> float:
    padded = f" {text} "
    places = [found.start() for found in itertools.islice(_NOT_ASCII.finditer(padded), _SAMPLE)]
    return sum(_score(*padded[i - 1 : i + 2]) for i in places) / max(len(places), 1)


def _score(before: str, char: str, after: str) -> int:
    if char in _MARKS:
        return -1 if before.isalpha() and after.isalpha() and char not in _INSIDE_WORDS else 2
    if char.lower() not in _LETTERS:
        return 0
    if char == "Õ":  # far more often a Mac's apostrophe
        return 1 if before.isupper() else -1
    if char.isupper():
        return -1 if before.islower() or (before.isupper() and after.islower()) else 2
    if after.isupper() or (char in "ëïùû" and not before.isalpha()):
        return -1
    return 3 if char in _FRENCH else 2


def ungarble(text: str) -> str:
    """Undo what Excel does to UTF-8 that has no BOM, as in "MarchÃ©"."""
    if _GARBLED.search(text):
        for encoding in ("cp1252", "mac_roman"):
            try:
                return text.encode(encoding).decode("utf-8")
            except UnicodeError:
                continue
    return text
