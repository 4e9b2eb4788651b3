"""Reading TOML within bounds, with messages that show the line and the fix."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sim.errors import InputError, shown
from sim.files.toml_hints import BACKSLASHES, STRING_OR_COMMENT, hint
from sim.text import decode, read_bytes

_DEEPEST, _LONGEST_WORD = 12, 200
_EXCESS = re.compile(
    rf"(?P<key>(?:\.[\w \t-]*+){{{_DEEPEST}}})|(?P<word>(?<!\w)\w{{{_LONGEST_WORD + 1}}})"
    r"|(?P<open>[\[{])|(?P<close>[\]}])"
)
_FILE_NAME = re.compile(r"\.(csv|tsv|xlsx|toml|py)\b", re.IGNORECASE)
_PATH_KEY = re.compile(r"\b(board|rules)\s*=\s*\[?\s*$")


def read_toml(path: Path) -> dict[str, Any]:
    text = decode(read_bytes(path), path)
    if found := excess(text) or _lost_backslash(text):
        number, problem = found
        raise InputError(f"{path}, {_line(text, number)}: {problem}")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        where = re.search(r"\(at line (\d+), column (\d+)\)$", str(error))
        number = int(where[1]) if where else _last_open_line(text)
        advice = hint(text.split("\n"), number, str(error)) or f"{error!s:.200}."
        raise InputError(f"{path}, {_line(text, number)}: not valid TOML. {advice}") from None


def excess(text: str) -> tuple[int, str] | None:
    """The first line that would take the parser, or a later message, too long or too deep."""
    bare, depth = _without_strings(text), 0
    for found in _EXCESS.finditer(bare):
        depth = max(depth + (found.lastgroup == "open") - (found.lastgroup == "close"), 0)
        if found.lastgroup == "word":
            problem = f"a number or a word of over {_LONGEST_WORD} characters. Shorten it."
        elif found.lastgroup == "key" or depth > _DEEPEST:
            problem = f"nested over {_DEEPEST} deep. Remove some dots or brackets."
        else:
            continue
        return bare.count("\n", 0, found.start()) + 1, problem
    return None


def _without_strings(text: str) -> str:
    return STRING_OR_COMMENT.sub(lambda found: " " + "\n" * found[0].count("\n"), text)


def _lost_backslash(text: str) -> tuple[int, str] | None:
    r"""In "boards\new.csv", valid TOML, the \n is a line break."""
    for found in STRING_OR_COMMENT.finditer(text):
        if found[0].startswith('"') and re.search(r"\\[bfnrt]", found[0].replace("\\\\", "")):
            before = text[max(found.start() - 40, 0) : found.start()]
            is_a_title = re.search(r"\btitle\s*=\s*$", before)
            if _PATH_KEY.search(before) or (_FILE_NAME.search(found[0]) and not is_a_title):
                return text.count("\n", 0, found.start()) + 1, BACKSLASHES
    return None


def _last_open_line(text: str) -> int:
    """Where a fault that shows only at the end of the file most likely is."""
    for found in STRING_OR_COMMENT.finditer(text):
        if found[0].startswith("'") and found[0].count("'") == 1:
            return text.count("\n", 0, found.start()) + 1
    return text.rstrip().count("\n") + 1


def _line(text: str, number: int) -> str:
    line = text.split("\n")[number - 1].strip()
    # Not its repr, which would double the backslashes that the user must find.
    brief = line if len(line) <= 60 else f"{line[:60]}..."
    return f"line {number} ({brief if brief.isprintable() else shown(brief)})"
