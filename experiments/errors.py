"""Failures that are not the input's fault."""

from typing import Any

from sim.language import language, say


class RunError(RuntimeError):
    """A run cannot go on, and the `message` says why. Its finished games are kept.

    The same call resumes it.

    Example:
        try:
            results = study(out="results/mine")
        except RunError as error:
            print(error)
    """

    def __init__(self, message: str, /, **values: Any) -> None:
        super().__init__(say(message, **values))
        self.language = language()
