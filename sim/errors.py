"""Errors that a user can mend, and the wording that they share."""

import difflib
import operator
from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """A file, flag or argument is wrong. The message names it and the fix."""


class IllegalActionError(ValueError):
    """An action is not legal in this position. The game is left as it was."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is not known, with the nearest one and the valid ones."""
    by_case = {str(each).casefold(): str(each) for each in known}
    nearest = difflib.get_close_matches(str(name).casefold(), by_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_case[nearest[0]]!r}?" if nearest else ""
    names = list(by_case.values())
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    return f"unknown {what} {name!r}.{hint} Valid: {listed or 'none'}."


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Check an integer argument."""
    try:
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}.")
