"""A mistyped command line, in the user's language. Typer's own messages are only in English."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import typer

# Typer does not export it, and takes it from click or from its own copy, by version.
_USAGE_ERROR: Any = typer.BadParameter.__base__


def language_of(words: Sequence[str]) -> str | None:
    """What `--lang` asks for, even in a command line that cannot be parsed."""
    found = re.search(r"(?:^| )--lang[ =](\w+)", " ".join(words))
    return found and found[1]


def _problem(error: Any) -> str:
    from sim.language import say

    if flag := getattr(error, "option_name", None):
        if not hasattr(error, "possibilities"):
            return say("{flag} lacks its value, or takes none.", flag=flag)
        near = (
            f" {say('Did you mean {name}?', name=error.possibilities[0])}"
            if error.possibilities
            else ""
        )
        return say("there is no flag {flag}.", flag=flag) + near
    if parameter := getattr(error, "param", None):
        name = parameter.opts[0] if parameter.opts[0].startswith("-") else parameter.metavar
        if not error.message:
            return say("{name} is missing.", name=name)
        return say("{name} must be a number, in digits alone.", name=name)
    return say("a word of this command is not understood.")


@contextlib.contextmanager
def in_the_users_language(words: Sequence[str]) -> Iterator[None]:
    chosen = language_of(words)
    try:
        yield
    except _USAGE_ERROR as error:
        from sim.errors import InputError  # not sooner, which would slow --help
        from sim.language import ENGLISH, language, speaking

        with speaking(chosen, apart=True):
            if language() == ENGLISH:
                raise
            command = error.ctx.command_path if error.ctx else "caid"
            problem = _problem(error)
            raise InputError(
                "{problem} For help: {command} --help", problem=problem, command=command
            ) from None
