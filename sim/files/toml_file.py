"""Reading TOML within bounds, with messages that show the line."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sim.errors import InputError, shown
from sim.language import lazily, say
from sim.text import decode, read_bytes

# A string may lack its closing quote, so that one pass always gets through the text.
STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\[^\n])*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*",
    re.DOTALL,
)
_MEANT_ESCAPE = re.compile(r"\\\\|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8}|\\\"|\\\n")
_BACKSLASHES = lazily(
    "Backslashes between double quotes are read as codes. Write a path with forward"
    ' slashes, as in "boards/new.csv", or between single quotes.'
)
_DEEPEST, _LONGEST_WORD = 12, 200
_EXCESS = re.compile(
    rf"(?P<key>(?:\.[\w \t-]*+){{{_DEEPEST}}})|(?P<word>(?<!\w)\w{{{_LONGEST_WORD + 1}}})"
    r"|(?P<open>[\[{])|(?P<close>[\]}])"
)


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path), path)
    if found := excess(text) or _lost_backslash(text):
        number, problem = found
        raise InputError(f"{path}, {_line(text, number)}: {problem}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        problem, _, where = str(error).rpartition(" (at ")
        line = re.match(r"line (\d+)", where)
        number = int(line[1]) if line else text.rstrip().count("\n") + 1
        raise InputError(
            "{path}, {line}: not valid TOML. {problem:.200} (at {where}.",
            path=path,
            line=_line(text, number),
            problem=problem,
            where=where,
        ) from None


def excess(text: str) -> tuple[int, str] | None:
    """The first line that would take the parser, or a later message, too long or too deep."""
    bare = STRING_OR_COMMENT.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
    depth = 0
    for found in _EXCESS.finditer(bare):
        depth = max(depth + (found.lastgroup == "open") - (found.lastgroup == "close"), 0)
        if found.lastgroup == "word":
            problem = say(
                "a number or a word of over {longest_word} characters. Shorten it.",
                longest_word=_LONGEST_WORD,
            )
        elif found.lastgroup == "key" or depth > _DEEPEST:
            problem = say(
                "nested over {deepest} deep. Remove some dots or brackets.", deepest=_DEEPEST
            )
        else:
            continue
        return bare.count("\n", 0, found.start()) + 1, problem
    return None


def _lost_backslash(text: str) -> tuple[int, str] | None:
    r"""In "boards\new.csv", valid TOML, the \n is a line break."""
    for found in STRING_OR_COMMENT.finditer(text):
        lost = found[0].startswith('"') and "\\" in _MEANT_ESCAPE.sub("", found[0])
        if lost and not re.search(
            r"\btitle\s*=\s*$", text[max(found.start() - 40, 0) : found.start()]
        ):
            return text.count("\n", 0, found.start()) + 1, _BACKSLASHES
    return None


def _line(text: str, number: int) -> str:
    line = text.split("\n")[number - 1].strip()
    # Not its repr, which would double the backslashes that the user must find.
    brief = line if len(line) <= 60 else f"{line[:60]}..."
    return say(
        "line {number} ({brief})",
        number=number,
        brief=brief if brief.isprintable() else shown(brief),
    )
