"""Whether a workbook's cell shows the number that it stores, and in what unit."""

import datetime
import functools
import re

# Quoted or escaped text, padding, [a colour, a condition or a currency], or one code.
_TOKEN = re.compile(r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|[_*].|\[[^\]]*\]|(?P<code>.)')
_LONGEST = 255  # as in Excel
_HOUR, _DAY = 3600, 24 * 3600


@functools.lru_cache(maxsize=256)
def unit(number_format: str) -> str | None:
    """The words shown beside a number, or None if its digits are scaled or split, as in 0"h"00."""
    sections = _sections(number_format)
    for shape, words in sections:
        if re.search(r"%|0,++(?!0)|0.*w.*0", shape) or re.search(r"\d", words):
            return None
    # Without a condition, the other sections are for negative numbers, zero and text.
    if re.search(r"\[[<=>]", number_format):
        return " ".join(dict.fromkeys(words for _, words in sections))
    return sections[0][1]


def _sections(number_format: str) -> list[tuple[str, str]]:
    """Each section's shape, with 0 for any digit and w for any text, and that text."""
    sections, shape, words = [], "", ""
    for token in _TOKEN.finditer(re.sub("(?i)general|@", "0", number_format[:_LONGEST])):
        code = token["code"] or ""
        if code == ";":
            sections.append((shape, words))
            shape, words = "", ""
        elif code and code in "0123456789#?.,%/Ee+-":
            shape += "0" if code in "123456789#?" else code
        elif text := (token["quoted"] or token["escaped"] or code).strip():
            shape, words = f"{shape}w", words + text
    return [*sections, (shape, words)]


def clock(value: object, number_format: str) -> str | None:
    """A time or a duration as h:mm:ss, unless its format hides a part, as mm:ss hides hours."""
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if not isinstance(value, datetime.timedelta):
        return None
    seconds = round(value.total_seconds())
    if not 0 <= seconds < _most_seconds(number_format):
        return None
    return f"{seconds // _HOUR}:{seconds // 60 % 60:02}:{seconds % 60:02}"


def _most_seconds(number_format: str) -> float:
    codes = re.sub(r'"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]', "", number_format[:_LONGEST].lower())
    if "d" in codes or "y" in codes:
        return 0
    if "[h" in codes:
        return float("inf")
    if "h" in codes or "[" in codes:
        return _DAY
    return _HOUR if "m" in codes and "s" in codes else 0
