"""Users' text: reading it as people save it, and keeping it text on the way out."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Literal

import chardet

from sim.errors import InputError, reason_of
from sim.language import say
from sim.limits import MAX_FILE_BYTES, MAX_NAME

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# What spreadsheets still save in Europe. Each one more makes a short file harder to tell.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "mac-roman", "cp850")
_LONGEST_SLUG = 70  # Windows limits a whole path to 260
_FORMULA_STARTS = ("=", "+", "-", "@")
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(
            "{path}: no such file. {path_hint}", path=path, path_hint=_path_hint(path)
        ) from None
    except (OSError, ValueError) as error:
        raise InputError(
            "{path}: cannot be read ({reason}). {path_hint}",
            path=path,
            reason=reason_of(error),
            path_hint=_path_hint(path),
        ) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            "{path}: over the file size limit of 1 MB. Is it the right file?", path=path
        )
    return data


def _path_hint(path: Path) -> str:
    if any(char in str(path) for char in "\a\b\f\n\r\t\v") or "\\" in path.as_posix():
        return say("Write the path with / in place of each backslash.")
    return say("Check the path.")


def decode(data: bytes, path: Path) -> str:
    """A file's text, with \\n for every line end."""
    found = chardet.detect(
        data, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise InputError("{path}: not a text file. Save it as UTF-8.", path=path)
    try:
        text = data.decode(found["encoding"])
    except UnicodeError:
        raise InputError(
            "{path}: not valid {found} text. Save it as UTF-8.", path=path, found=found["encoding"]
        ) from None
    if text.startswith("{\\rtf"):
        raise InputError(
            "{path}: saved as rich text. In TextEdit, use Format > Make Plain Text.", path=path
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def normalised(form: Literal["NFC", "NFKD"], text: str) -> str:
    """Text too long to be a name is left as it is, since a pile of accents takes quadratic time."""
    return unicodedata.normalize(form, text) if len(text) <= 10 * MAX_NAME else text


def tidy(text: str) -> str:
    """Compose accents, and drop stray and invisible spaces."""
    return " ".join(normalised("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """The form in which two spellings of a name are compared."""
    return tidy(text).casefold().replace("\u2019", "'")


def slug(text: str) -> str:
    """A name for a file. Any shell takes it without quotes."""
    return re.sub(r"\W+", "-", fold(text))[:_LONGEST_SLUG].strip("-")


def clean_name(text: str, what: str) -> str:
    name = tidy(text) if isinstance(text, str) else ""
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(
            "{what} needs a name of 1 to {max_name} characters.", what=what, max_name=MAX_NAME
        )
    if not all(char.isprintable() or char in "\u200c\u200d" for char in name):
        raise InputError(
            "{what} {name!r} has a control character in its name. Remove it.", what=what, name=name
        )
    return name


def guard_cell(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula."""
    return "'" + text if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguard_cell(text: str) -> str:
    guarded = text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS)
    return text[1:] if guarded else text


def html_table(caption: str, rows: Sequence[Sequence[str]]) -> str:
    """For a notebook. The classes keep Jupyter from typesetting a name such as $x$."""
    lines = [f"<caption>{escape(caption)}</caption>"]
    for i, row in enumerate(rows):
        tag = "td" if i else "th"
        cells = (f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in row)
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'
