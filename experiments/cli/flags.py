"""Turning a command's options into flags, and parsing their text."""

import dataclasses
import inspect
import re
from collections.abc import Callable
from typing import Any

from typer import Argument, Option

from experiments import options
from experiments.options import Flag

_FOR_PRINTING = ("as_json", "fail_on")

Given = dict[str, Any]  # the keywords for a command's function


def flag(metavar: str, help: str, *names: str, default: Any = None, callback: Any = None) -> Any:
    """It is named after its parameter, unless it has `names`. A default of `...` requires it."""
    return Option(default, *names, metavar=metavar, help=help, callback=callback)


def switch(name: str, help: str) -> Any:
    return Option(False, name, help=help)


def argument(metavar: str, help: str, default: Any = None) -> Any:
    return Argument(default, metavar=metavar, help=help)


def _speak(lang: str | None) -> str | None:
    from sim.errors import InputError, unknown
    from sim.language import languages, speak

    if lang not in (None, *languages()):
        raise InputError(f"--lang: {unknown('language', lang, languages())}")
    speak(lang)
    return lang


def _for_typer(declared: Flag, name: str = "", default: Any = None) -> Any:
    if declared.is_argument:
        return argument(declared.metavar, declared.help, default)
    if declared.typed is bool:
        return switch(f"--{name}", declared.help)
    names, callback = filter(None, [declared.name]), _speak if declared is options.LANG else None
    return flag(declared.metavar, declared.help, *names, default=default, callback=callback)


def _parameter(field: dataclasses.Field) -> inspect.Parameter:
    """Help shows a default that could be typed. Any other is left to the function."""
    declared, default = field.metadata["flag"], None
    if field.default is dataclasses.MISSING:
        default = ...
    elif type(field.default) is declared.typed:
        default = field.default
    return inspect.Parameter(
        field.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=_for_typer(declared, field.name, default),
        annotation=declared.typed if default is not None else declared.typed | None,
    )


def of(declared: type) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command the flags of these options, which it gets, parsed, as its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        shared = [
            _parameter(each) for each in dataclasses.fields(declared) if "flag" in each.metadata
        ]
        _, *own = inspect.signature(command).parameters.values()

        def call(**values: Any) -> None:
            own_values = {each.name: values.pop(each.name) for each in own}
            command(keywords(values), **own_values)

        parameters = [*shared, *(each.replace(kind=each.KEYWORD_ONLY) for each in own)]
        call.__name__, call.__doc__ = command.__name__, command.__doc__
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return call

    return decorate


FOLDER = _for_typer(options.FOLDER, default=...)
RULES, SET, SEED = map(_for_typer, (options.RULES, options.SET, options.SEED))
WORKERS, LANG, THRESHOLD = map(_for_typer, (options.WORKERS, options.LANG, options.THRESHOLD))
JSON = switch("--json", "Print one JSON document instead of the summary.")
FAIL_ON = flag(
    "STATUS[:TOPIC]",
    "Exit with 3 if a topic is a problem, or, with unclear, is anything but ok. problem:seats "
    "looks at one topic, and --judge at one version. Repeatable.",
)


def _timed(text: str) -> list[float]:
    """A list such as 55,62,48 or 52,5;1h02. Semicolons leave the comma free for decimals."""
    from sim.errors import InputError
    from sim.files.playtest_cells import length

    if re.fullmatch(r"\s*\d+,(\d|25|50|75)\s*", text):
        raise InputError(
            "--timed {text}: that could be one game or two. Write {one} for one, or {two} for two.",
            text=text,
            one=text.replace(",", "."),
            two=text.replace(",", ";"),
        )
    try:
        return [
            length(part).minutes for part in text.rstrip(";").split(";" if ";" in text else ",")
        ]
    except InputError as error:
        raise InputError(f"--timed {text}: {error}") from None


def _parsed(name: str, value: Any) -> Any:
    from sim.files.rules_file import parse_settings, parse_value, parse_values

    match name:
        case "settings":
            return parse_settings(value, "--set")
        case "thresholds":
            return parse_settings(value, "--threshold")
        case "precision":
            return parse_settings(value, "--precision")
        case "sweep" | "grid":
            return parse_settings(value, f"--{name}", parse_values)
        case "rollouts":  # the callee checks each
            return [parse_value(part.strip()) for part in value.split(",")]
        case "timed":
            return _timed(value)
        case "free":
            from experiments.rebalancing.space import parse_ranges

            return parse_ranges(value)
    return value


def keywords(parameters: dict[str, Any]) -> Given:
    """A command's parameters, parsed, for the function of the same name and keywords.

    Those that were not given are left to its defaults.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    return {name: _parsed(name, given[name]) for name in given if name not in _FOR_PRINTING}
