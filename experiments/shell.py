"""Commands for the user to paste."""

import os
import re
import shlex
from collections.abc import Iterable

WINDOWS = os.name == "nt"


def _double_quoted(word: str) -> str:
    """cmd.exe keeps single quotes as part of a word. It and PowerShell both read double ones."""
    if re.fullmatch(r"[\w\-+=:./\\]+", word):
        return word
    # Before a quote, a backslash would escape it.
    escaped = re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word)
    return f'"{escaped}"'


def command_line(words: Iterable[str]) -> str:
    return " ".join(map(_double_quoted, words)) if WINDOWS else shlex.join(words)
