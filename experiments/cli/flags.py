"""The flags that commands share, and the parsing of their text."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

FAILING = {"problem": {"problem"}, "unclear": {"problem", "unclear"}}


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


Games = Annotated[int | None, Option(metavar="N", help="Games for each variant and lineup.")]
RulesFile = Annotated[
    Path | None,
    Option(
        "--rules", metavar="FILE", help="A rules file, or a results folder as DIR or DIR:VARIANT."
    ),
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="One setting, over the file. Repeatable."),
]
Record = Annotated[
    int | None,
    Option(
        metavar="N", help="Keep every action of the first N games, for replay (usually 20,000)."
    ),
]
Seed = Annotated[int | None, Option(metavar="S", help="The seed (default 0).")]
Workers = Annotated[int | None, Option(metavar="N", help="Local processes (default: all cores).")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster instead.")
]
Out = Annotated[
    Path | None,
    Option(
        metavar="DIR", help="Where results go (default: under results/). The same command resumes."
    ),
]
Threshold = Annotated[
    list[str] | None,
    Option(
        "--threshold",
        metavar="KEY=VALUE",
        help="Where ok ends, as in seat_gap=8% or added_minutes=10. Repeatable.",
    ),
]
Lang = Annotated[
    str | None,
    Option(metavar="en|fr", help="The language (default: the system's).", callback=_speak),
]
Paces = Annotated[
    list[str] | None, Option("--set", metavar="seconds.KEY=VALUE", help="One pace. Repeatable.")
]
Playtests = Annotated[
    Path | None,
    Option(metavar="FILE", help="A CSV or .xlsx sheet of real games; fits the paces to them."),
]
Timed = Annotated[
    str | None,
    Option(metavar="M,M,...", help="The minutes of some real base games, in place of a sheet."),
]
Judge = Annotated[
    str | None,
    Option(metavar="VARIANT", help="The variant that the verdict is on (default: most options)."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON document instead of the summary.")]
Values = Annotated[
    list[str] | None,
    Option(metavar="KEY=V1,V2", help="Values to try. --grid combines its keys. Repeatable."),
]
FailOn = Annotated[
    str | None,
    Option(
        metavar="STATUS",
        help="Exit with 3 if a topic is a problem, or, with unclear, is anything but ok.",
        callback=_check_status,
    ),
]
Free = Annotated[
    list[str] | None,
    Option(metavar="KEY=LOW..HIGH", help="A numeric setting to vary. Repeatable."),
]
Pin = Annotated[
    list[str] | None,
    Option(metavar="DISTRICT", help="Keep this vignette too; the Banks' always stays."),
]
Folder = Annotated[Path, Argument(metavar="DIR", help="A results folder.")]
LINEUP_HELP = (
    "A lineup, a,b,c,d; one name fills every seat. An agent is random, greedy, builder, spoiler, "
    "bluffer, novice, montecarlo, ismcts, learned or file.py:Class, then any :key=value options."
)


def _assigned(assignments: list[str] | None, flag: str) -> dict[str, Any]:
    from sim.files.rules_file import parse_settings

    return parse_settings(assignments or [], flag)


settings = partial(_assigned, flag="--set")
thresholds = partial(_assigned, flag="--threshold")


def _lists(assignments: list[str], flag: str) -> dict[str, list[Any]]:
    from sim.files.rules_file import parse_settings, parse_values

    return parse_settings(assignments, flag, parse_values)


def _rollouts(text: str) -> list[Any]:
    """The callee checks each."""
    from sim.files.rules_file import parse_value

    return [parse_value(part.strip()) for part in text.split(",")]


def _ranges(texts: list[str]) -> dict[str, tuple[int, int]]:
    from experiments.rebalancing.space import parse_ranges

    return parse_ranges(texts)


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


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "settings": settings,
    "thresholds": thresholds,
    "precision": partial(_assigned, flag="--precision"),
    "sweep": partial(_lists, flag="--sweep"),
    "grid": partial(_lists, flag="--grid"),
    "rollouts": _rollouts,
    "free": _ranges,
    "timed": _timed,
}


def keywords(parameters: dict[str, Any]) -> dict[str, Any]:
    """A command's parameters, parsed, for the function of the same name and keywords.

    Those that were not given are left to its defaults. Call it first, with `locals()`.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    given = {name: value for name, value in given.items() if name not in ("as_json", "fail_on")}
    return {name: _PARSERS[name](v) if name in _PARSERS else v for name, v in given.items()}
