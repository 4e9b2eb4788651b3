"""What every public function that stands for a command does first."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from sim.errors import noted_warnings
from sim.language import speaking

P = ParamSpec("P")
T = TypeVar("T")


def command(function: Callable[P, T]) -> Callable[P, T]:
    """Its warnings are kept for its report, and its messages are in its `lang`."""

    @functools.wraps(function)
    def run(*arguments: P.args, **keywords: P.kwargs) -> T:
        with noted_warnings(), speaking(str(keywords.get("lang") or "")):
            return function(*arguments, **keywords)

    return run
