"""`--house-rule`, which every command takes, and asking at the terminal in its place."""

import functools
import inspect
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from experiments.cli.flags import flag
from experiments.console import tell

_FLAG = inspect.Parameter(
    "house_rule",
    inspect.Parameter.KEYWORD_ONLY,
    default=flag(
        "FILE",
        "Agree to run this house rule, where a file or a folder names one with its contents. "
        "Repeatable.",
    ),
    annotation=list[Path] | None,
)


def _ask(path: str) -> bool:
    from sim.language import say

    tell(
        say("{path} is a house rule. It is a program, and can do anything that you can.", path=path)
    )
    tell(say("Run it? Answer yes or no."))
    return sys.stdin.readline().strip().lower() in ("y", "yes", say("yes"), say("yes")[0])


def with_house_rules(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def call(house_rule: list[Path] | None, **values: Any) -> None:
        from sim.errors import InputWarning
        from sim.house.files import CONSENT, trust_house_rule
        from sim.language import say

        CONSENT.ask = _ask if sys.stdin.isatty() and sys.stderr.isatty() else None
        for path in house_rule or ():
            trust_house_rule(path)
        command(**values)
        for path in (each for each, was_needed in CONSENT.named.items() if not was_needed):
            message = say(
                "--house-rule {name}: nothing named a house rule with those contents, so it was "
                "not played. To play it, add it to the setting house_rules.",
                name=path.name,
            )
            warnings.warn(message, InputWarning, stacklevel=1)
        CONSENT.named.clear()

    signature = inspect.signature(command)
    call.__signature__ = signature.replace(parameters=[*signature.parameters.values(), _FLAG])  # type: ignore[attr-defined]
    call.__annotations__ = command.__annotations__ | {_FLAG.name: _FLAG.annotation}
    return call
