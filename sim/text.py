"""Users' text: reading it as people save it, and keeping it text on the way out."""

import codecs
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.limits import MAX_FILE_BYTES, MAX_NAME

_FORMULA_STARTS = ("=", "+", "-", "@")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file. Check the path.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({error}).") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: over the file size limit of 1 MB. Is it the right file?")
    return data


def decode(data: bytes, path: Path) -> str:
    """UTF-8 or UTF-16, with or without a BOM, or else Windows-1252. Line ends become \\n."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data:
        encodings = ["utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    raise InputError(f"{path}: not a text file. Save it as UTF-8.")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(read_bytes(path), path))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}.") from None


def tidy(text: str) -> str:
    """Compose accents, and drop stray and invisible spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def fold(text: str) -> str:
    """The form in which two spellings of a name are compared."""
    return tidy(text).casefold().replace("\u2019", "'")


def clean_name(text: str, what: str) -> str:
    name = tidy(text)
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(f"{what} needs a name of 1 to {MAX_NAME} characters.")
    if not all(char.isprintable() or char in "\u200c\u200d" for char in name):
        raise InputError(f"{what} {name!r} has a control character in its name. Remove it.")
    return name


def guard_cell(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula."""
    return "'" + text if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguard_cell(text: str) -> str:
    guarded = text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS)
    return text[1:] if guarded else text
