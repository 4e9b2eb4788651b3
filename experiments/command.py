"""What every public function that stands for a command does first."""

import dataclasses
import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from sim.errors import noted_warnings
from sim.language import speaking

P = ParamSpec("P")
T = TypeVar("T")
Options = TypeVar("Options")


def command(function: Callable[P, T]) -> Callable[P, T]:
    """Its warnings are kept for its report, and its messages are in its `lang`."""

    @functools.wraps(function)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        with noted_warnings(), speaking(str(keywords.get("lang") or "")):
            return function(*arguments, **keywords)

    return run


def _with_arguments(docstring: str, options: Any) -> str:
    """The docstring, with the meaning of each option before its example."""
    lines = [
        textwrap.fill(
            f"{each.name}: {each.metadata['meaning']}",
            width=96,
            initial_indent=" " * 4,
            subsequent_indent=" " * 8,
        )
        for each in dataclasses.fields(options)
    ]
    return docstring.replace("Example:", "\n".join(["Arguments:", *lines, "", "Example:"]))


def takes(options: Callable[P, Options]) -> Callable[[Callable[[Options], T]], Callable[P, T]]:
    """Makes a command of a function of some `options`. Its parameters are then their fields."""

    def decorate(function: Callable[[Options], T]) -> Callable[P, T]:
        @functools.wraps(function)
        def call(*arguments: P.args, **keywords: P.kwargs) -> T:
            return function(options(*arguments, **keywords))

        returned = inspect.signature(function).return_annotation
        signature = inspect.signature(options).replace(return_annotation=returned)
        call.__signature__ = signature  # type: ignore[attr-defined]
        call.__doc__ = _with_arguments(inspect.getdoc(function) or "", options)
        return command(call)

    return decorate
