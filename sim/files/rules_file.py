"""Rules files in TOML, and KEY=VALUE settings laid over them."""

import json
import os
import re
import tomllib
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from sim.declared.dials import TABLE, flattened
from sim.errors import DID_YOU_MEAN, InputError, InputWarning, shown
from sim.files.board_file import default_board
from sim.files.paths import user_path
from sim.files.toml_file import excess, read_toml
from sim.house.files import KEY, house_files, mentioned
from sim.house.settings import carried_over
from sim.language import say
from sim.rules import Rules, Seconds
from sim.settings import About
from sim.values import plain_value

Layer = tuple[str, Mapping[str, Any]]  # where some settings came from, and the settings

_QUOTED = re.compile("[\"'\u2018\u201c\u00ab](.*)[\"'\u2019\u201d\u00bb]", re.DOTALL)


def load_rules(path: str | os.PathLike[str] | None = None, /, **settings: Any) -> Rules:
    """Return the `Rules` in the TOML file at `path`, changed by any keyword `settings`.

    Whatever neither of them gives keeps its default.

    Example:
        rules = load_rules("my_rules.toml", players=5)
    """
    from_file = read_settings(user_path(path)) if path is not None else {}
    return resolve([(str(path), from_file), ("", settings)])


def read_settings(path: Path) -> dict[str, Any]:
    settings = read_toml(path)
    try:
        if isinstance(settings.get("rules"), dict):
            raise InputError("only a study file has [rules]. In a rules file, delete that line.")
        return from_table(path.parent, settings)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def from_table(folder: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A file's settings, with the paths in them taken from that file's folder."""
    settings = flattened(settings)
    for key in settings:
        table, _, inner = key.rpartition(".")
        if key.startswith(f"{TABLE}.") and inner in Rules.model_fields:
            raise InputError(
                "{inner} is under [{table}], which takes only uses, cost and rest. Move {inner}"
                " above [{table}].",
                inner=inner,
                table=table,
            )
    paces = settings.get("seconds")
    for key, value in paces.items() if isinstance(paces, dict) else ():
        # `opinion` is both a rule and a pace.
        if key in Rules.model_fields and (key not in Seconds.model_fields or type(value) is bool):
            raise InputError(
                "{key} is a rule, but all that follows [seconds] is read as a pace. Move {key} "
                "above [seconds].",
                key=key,
            )
    for key in settings:
        if key in Seconds.model_fields and key not in Rules.model_fields:
            raise InputError(
                "{key} is a pace. Move it under [seconds], or write seconds.{key}.", key=key
            )
    if isinstance(board := settings.get("board"), str):
        settings["board"] = user_path(board, folder)
    if KEY in settings:
        settings[KEY] = mentioned(settings[KEY], folder)
    return settings


def parse_settings(
    assignments: Iterable[str], flag: str = "--set", parse: Callable[[str], Any] | None = None
) -> dict[str, Any]:
    """Read KEY=VALUE texts. A value that is not TOML is a string, so words need no quotes."""
    settings: dict[str, Any] = {}
    for assignment in assignments:
        # cmd.exe passes on the single quotes that other shells remove.
        key, equals, text = (part.strip() for part in _unquoted(assignment).partition("="))
        if not (key and equals):
            raise InputError(
                "{flag} {assignment}: write a name, then =, then its value.",
                flag=flag,
                assignment=shown(assignment),
            )
        if key in settings:
            message = say(
                "{flag} {key} is given more than once. The last one counts.", flag=flag, key=key
            )
            warnings.warn(message, InputWarning, stacklevel=2)
        is_a_windows_path = key == "board" and "\\" in re.sub(r"\\\\|\\u[0-9A-Fa-f]{4}", "", text)
        settings[key] = (parse or (_unquoted if is_a_windows_path else parse_value))(text)
    return settings


def parse_values(text: str) -> list[Any]:
    """Several, between the commas that no bracket or double quote holds."""
    parts = [""]
    for piece in text.split(","):
        last = parts[-1]
        if last.count("[") > last.count("]") or last.count('"') % 2:
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return [parse_value(part.strip()) for part in parts if part.strip()]


def parse_value(text: str) -> Any:
    if excess(text):
        return text
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except ValueError:
        if text.startswith("[") and text.endswith("]") and text.count("[") == 1:
            return [parse_value(item.strip()) for item in text[1:-1].split(",")]
        return {"true": True, "false": False}.get(text.lower(), _unquoted(text))
    return value


def _unquoted(text: str) -> str:
    found = _QUOTED.fullmatch(text)
    return found[1].strip() if found and text[0] not in found[1] else text


def _with_house_files(layers: Iterable[Layer]) -> list[Layer]:
    """The last layers are read first, since naming a rule there agrees to it in the others."""
    read: list[Layer] = []
    for name, settings in reversed(list(layers)):
        files = {KEY: house_files(settings[KEY])} if KEY in settings else {}
        read.insert(0, (name, {**settings, **files} if files else settings))
    return read


def resolve(layers: Iterable[Layer], base: Rules | None = None) -> Rules:
    """Lay named groups of settings over `base`. An error names the group that caused it."""
    values: dict[str, Any] = dict(base or Rules())
    values["seconds"] = dict(values["seconds"])
    source: dict[str, str] = {}
    for name, settings in _with_house_files(layers):
        if KEY in settings:
            values = carried_over(values, settings[KEY])
        for key, value in flattened(settings).items():
            if not isinstance(key, str):
                raise InputError(
                    "a setting's name is text, such as 'players', not {key}.", key=shown(key)
                )
            value = dict(value) if isinstance(value, Seconds) else plain_value(value)
            if key.startswith("seconds."):
                key, value = "seconds", {key.removeprefix("seconds."): value}
            if key == "seconds" and isinstance(value, dict) and isinstance(values[key], dict):
                value = values[key] | value
            values[key], source[key] = value, name
    try:
        return Rules(**values)
    except InputError as error:
        problem = str(error).split(format(DID_YOU_MEAN))[0]
        blamed = [name for key, name in source.items() if key in problem]
        names = say(" and ").join(filter(None, dict.fromkeys(blamed or source.values())))
        raise InputError(f"{names}: {error}" if names else str(error)) from None


def toml_value(value: Any) -> str:
    value = plain_value(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def rules_toml(
    rules: Rules, board_path: str | None = None, house_paths: list[str] | None = None
) -> str:
    """A commented rules file that loads back as `rules`."""
    values = dict(rules) | ({KEY: house_paths} if house_paths else {})
    if board_path is None and rules.board != default_board():
        if rules.board.source is None:
            raise InputError("this board has no file yet. Save it, and pass its path.")
        board_path = rules.board.source.as_posix()
    values["board"] = board_path
    examples = {"board": "my_board.csv", "super_joker_seats": list(range(1, rules.players + 1))}
    header = (
        say("Rules for caid. Keys left out keep their default."),
        say("[given]: the default is on the surviving rulebook page."),
        say("[assumed]: it is our reconstruction, and the published game may differ."),
    )
    lines = [*(f"# {line}" for line in header), ""]
    table = ""
    for key, about in sorted(rules.about().items(), key=lambda item: "." in item[0]):
        own_table, _, name = key.rpartition(".")
        if own_table not in (table, ""):
            lines.append(f"[{(table := own_table)}]")
        if key != "seconds":
            is_ours = key in Rules.model_fields and key != KEY
            lines += _entry(name, about, values[key], examples.get(key), is_ours)
    lines.append("[seconds]")
    for key, about in Seconds.about().items():
        lines += _entry(key, about, getattr(rules.seconds, key), None)
    return "\n".join(lines)


def for_any_shell(toml: str) -> str:
    """A rules file with its values in ASCII, since a shell may save it in another encoding."""

    def escape(found: re.Match[str]) -> str:
        code = ord(found[0])
        return f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}"

    parts = (line.rpartition("# ") for line in toml.split("\n"))
    return "\n".join(
        (value if value.startswith("#") else re.sub("[^ -~]", escape, value)) + sign + comment
        for value, sign, comment in parts
    )


def _entry(key: str, about: About, value: Any, example: Any, is_ours: bool = True) -> list[str]:
    mark = say("[given]") if about.given else say("[assumed]")
    mark = mark if is_ours else say("[yours]")
    line = f"# {key} = {toml_value(example)}" if value is None else f"{key} = {toml_value(value)}"
    if re.search("[\ud800-\udfff\x7f]", line):  # as in a name whose bytes are not UTF-8
        raise InputError("the board's path cannot be written in a rules file. Rename it.")
    allowed = say("Allowed: {what}.", what=about.allowed)
    return [f"# {about.meaning}.", f"# {allowed}", f"{line}  # {mark}", ""]
