"""Failures that are not the input's fault."""

from typing import Any

from sim.language import language, say


class RunError(RuntimeError):
    """A run cannot go on. What it finished is kept, and the same call resumes it."""

    def __init__(self, message: str, /, **values: Any) -> None:
        super().__init__(say(message, **values))
        self.language = language()
