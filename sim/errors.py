"""Errors that a user can mend, and the wording that they share."""

import contextlib
import difflib
import errno
import operator
import reprlib
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from sim.language import language, lazily, say
from sim.messages import later

DID_YOU_MEAN = lazily("Did you mean")
# Python gives the system's words for these in English, whatever the user's language.
_REASONS: dict[int | None, str] = {
    errno.EACCES: later("Permission denied"),
    errno.EADDRINUSE: later("Address already in use"),
    errno.EDQUOT: later("Disk quota exceeded"),
    errno.EISDIR: later("Is a directory"),
    errno.ENAMETOOLONG: later("File name too long"),
    errno.ENOENT: later("No such file or directory"),
    errno.ENOSPC: later("No space left on device"),
    errno.ENOTDIR: later("Not a directory"),
    errno.EPERM: later("Operation not permitted"),
    errno.EROFS: later("Read-only file system"),
}
_NOTED: ContextVar[tuple[list[str], ...]] = ContextVar("noted_warnings", default=())


class InputError(ValueError):
    """A file, a flag or an argument is wrong. The `message` names it, and says how to mend it.

    Example:
        try:
            Rules(players=9)
        except InputError as error:
            print(error)
    """

    def __init__(self, message: str, /, **values: Any) -> None:
        super().__init__(say(message, **values))
        self.language = language()


class InputWarning(UserWarning):
    """Input was read, but a part of it was left out or is in doubt. The `message` names it.

    Example:
        import warnings

        warnings.simplefilter("error", InputWarning)
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        # Here, since Python's filters hide a warning that was shown before, or is ignored.
        for noted in _NOTED.get():
            noted.append(message)


@contextlib.contextmanager
def noted_warnings(apart: bool = False) -> Iterator[list[str]]:
    """The input warnings of the command under way, or with `apart`, of this block alone."""
    outer = _NOTED.get()
    noted = outer[0] if outer and not apart else []
    token = _NOTED.set(outer if outer and not apart else (*outer, noted))
    try:
        yield noted
    finally:
        _NOTED.reset(token)


class IllegalActionError(ValueError):
    """An action is not legal in this position. The game is left as it was.

    Example:
        try:
            Game().apply(Action("stop"))
        except IllegalActionError as error:
            print(error)
    """


class EngineError(RuntimeError):
    """A game cannot go on. A house rule can cause it, but no other input can."""


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        return repr(x) if abs(x) < 10**40 else say("a number of over 40 digits")


def shown(value: object, width: int = 200) -> str:
    """A value for a message. Plain `repr` fails on a huge number or a deeply nested list."""
    if isinstance(value, str):
        return repr(value if len(value) <= width else f"{value[:width]}...")
    brief = _Brief()
    brief.maxlevel, brief.maxlist, brief.maxtuple = 3, 20, 20
    brief.maxstring = brief.maxother = width
    text = brief.repr(value)
    return text if len(text) <= width else f"{text[:width]}..."


def reason_of(error: Exception) -> str:
    """Why the system refused something, in the language of the command."""
    if not isinstance(error, OSError):
        return str(error)
    return say(_REASONS.get(error.errno, "")) or error.strerror or str(error)


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that a name is not known, with the nearest one and the valid ones."""
    by_case = {str(each).casefold(): str(each) for each in known}
    typed = name[:200] if isinstance(name, str) else shown(name)
    nearest = difflib.get_close_matches(typed.casefold(), by_case, n=1, cutoff=0.5)
    hint = f" {DID_YOU_MEAN} {by_case[nearest[0]]!r}" if nearest else ""
    names = list(by_case.values())
    listed = ", ".join(names[:40]) + (", ..." if len(names) > 40 else "")
    problem = say("unknown {what} {name}.", what=say(what), name=shown(name))
    problem += say("{hint}?", hint=hint) if hint else ""
    return say("{problem} Valid: {names}.", problem=problem, names=listed or say("none"))


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Check an integer argument."""
    try:
        if not isinstance(value, bool) and low <= operator.index(value) <= high:
            return operator.index(value)
    except TypeError:
        pass
    raise InputError(
        "{name} must be a whole number from {low:,} to {high:,}, not {value}.",
        name=name,
        low=low,
        high=high,
        value=shown(value),
    )
