"""Rules files in TOML, and KEY=VALUE settings laid over them."""

import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.errors import InputError
from sim.files.board_file import default_board
from sim.rules import Rules, Seconds
from sim.settings import About
from sim.text import read_toml

Layer = tuple[str, Mapping[str, Any]]  # where some settings came from, and the settings

_HEADER = """\
# Rules for caid. Keys left out keep their default.
# [given]: the default is on the surviving rulebook page.
# [assumed]: it is our reconstruction, and the published game may differ.
"""


def load_rules(path: str | os.PathLike[str] | None = None, /, **settings: Any) -> Rules:
    """The default rules, under those of a TOML file, under the keyword settings."""
    from_file = read_settings(Path(path)) if path is not None else {}
    return resolve([(str(path), from_file), ("", settings)])


def read_settings(path: Path) -> dict[str, Any]:
    return relative_to(path.parent, read_toml(path))


def relative_to(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Settings with their board's path taken from the folder of the file that names it."""
    board = settings.get("board")
    return {**settings, "board": folder / board} if isinstance(board, str) else dict(settings)


def parse_settings(assignments: Iterable[str], flag: str = "--set") -> dict[str, Any]:
    """Read KEY=VALUE texts. A value that is not TOML is a string, so words need no quotes."""
    settings = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"{flag} {assignment!r}: write a name, then =, then its value.")
        settings[key] = parse_value(text)
    return settings


def parse_value(text: str) -> Any:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
            return [parse_value(item.strip()) for item in text[1:-1].split(",")]
        return {"true": True, "false": False}.get(text.lower(), text)


def resolve(layers: Iterable[Layer], base: Rules | None = None) -> Rules:
    """Lay named groups of settings over `base`. An error names the group that caused it."""
    values: dict[str, Any] = dict(base or Rules())
    values["seconds"] = dict(values["seconds"])
    source: dict[str, str] = {}
    for name, settings in layers:
        for key, value in settings.items():
            if key.startswith("seconds."):
                key, value = "seconds", {key.removeprefix("seconds."): value}
            if key == "seconds" and isinstance(value, dict) and isinstance(values[key], dict):
                value = values[key] | value
            values[key], source[key] = value, name
    try:
        return Rules(**values)
    except InputError as error:
        blamed = [name for key, name in source.items() if key in str(error).split(" Did you")[0]]
        names = " and ".join(filter(None, dict.fromkeys(blamed or source.values())))
        raise InputError(f"{names}: {error}" if names else str(error)) from None


def toml_value(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def rules_toml(rules: Rules, board_path: str | None = None) -> str:
    """A commented rules file that loads back as `rules`."""
    values = dict(rules)
    if board_path is None and rules.board != default_board():
        if rules.board.source is None:
            raise InputError("this board has no file yet. Save it, and pass its path.")
        board_path = rules.board.source.as_posix()
    values["board"] = board_path
    examples = {"board": "my_board.csv", "super_joker_seats": list(range(1, rules.players + 1))}
    lines = [_HEADER]
    for key, about in Rules.about().items():
        if key != "seconds":
            lines += _entry(key, about, values[key], examples.get(key))
    lines.append("[seconds]")
    for key, about in Seconds.about().items():
        lines += _entry(key, about, getattr(rules.seconds, key), None)
    return "\n".join(lines)


def _entry(key: str, about: About, value: Any, example: Any) -> list[str]:
    mark = "given" if about.given else "assumed"
    line = f"# {key} = {toml_value(example)}" if value is None else f"{key} = {toml_value(value)}"
    return [f"# {about.meaning}.", f"# Allowed: {about.allowed}.", f"{line}  # [{mark}]", ""]
