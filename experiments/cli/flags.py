"""The flags that commands share, and the parsing of their text."""

import re
from typing import Any

from typer import Argument, Option

FAILING = {"problem": {"problem"}, "unclear": {"problem", "unclear"}}
_FOR_PRINTING = ("as_json", "fail_on")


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


def _check_status(status: str | None) -> str | None:
    from sim.errors import InputError, unknown

    if status not in (None, *FAILING):
        raise InputError(f"--fail-on: {unknown('status', status, FAILING)}")
    return status


GAMES = flag("N", "Games for each variant and lineup.")
RULES = flag("FILE", "A rules file, or a results folder as DIR or DIR:VARIANT.", "--rules")
SET = flag("KEY=VALUE", "One setting, over the file. Repeatable.", "--set")
RECORD = flag("N", "Keep every action of the first N games, for replay (usually 20,000).")
SEED = flag("S", "The seed (default 0).")
WORKERS = flag("N", "Local processes (default: all cores).")
SCHEDULER = flag("ADDRESS", "Work on this Dask cluster instead.")
OUT = flag("DIR", "Where results go (default: under results/). The same command resumes.")
THRESHOLD = flag(
    "KEY=VALUE", "Where ok ends, as in seat_gap=8% or added_minutes=10. Repeatable.", "--threshold"
)
LANG = flag("en|fr", "The language (default: the system's).", callback=_speak)
PACES = flag("seconds.KEY=VALUE", "One pace. Repeatable.", "--set")
PLAYTESTS = flag("FILE", "A CSV or .xlsx sheet of real games; fits the paces to them.")
TIMED = flag("M,M,...", "The minutes of some real base games, in place of a sheet.")
JUDGE = flag("VARIANT", "The variant that the verdict is on (default: most options).")
JSON = switch("--json", "Print one JSON document instead of the summary.")
VALUES = flag("KEY=V1,V2", "Values to try. --grid combines its keys. Repeatable.")
FAIL_ON = flag(
    "STATUS",
    "Exit with 3 if a topic is a problem, or, with unclear, is anything but ok.",
    callback=_check_status,
)
MAX_ADDED_MINUTES = flag("M", "The most that the options may add to a game.")
FREE = flag("KEY=LOW..HIGH", "A numeric setting to vary. Repeatable.")
PIN = flag("DISTRICT", "Keep this vignette too; the Banks' always stays.")
FOLDER = argument("DIR", "A results folder.", default=...)
LINEUP_HELP = (
    "A lineup, a,b,c,d; one name fills every seat. An agent is random, greedy, builder, spoiler, "
    "bluffer, novice, montecarlo, ismcts, learned or file.py:Class, then any :key=value options."
)


def _timed(text: str) -> list[float]:
    """A list such as 55,62,48 or 52,5;1h02. Semicolons leave the comma free for decimals."""
    from sim.errors import InputError
    from sim.files.playtest_cells import length

    if re.fullmatch(r"\s*\d+,(\d|25|50|75)\s*", text):
        raise InputError(
            f"--timed {text}: that could be one game or two. Write {text.replace(',', '.')} for "
            f"one, or {text.replace(',', ';')} for two."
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


def keywords(parameters: dict[str, Any]) -> dict[str, Any]:
    """A command's parameters, parsed, for the function of the same name and keywords.

    Those that were not given are left to its defaults. Call it first, with `locals()`.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    return {name: _parsed(name, given[name]) for name in given if name not in _FOR_PRINTING}
