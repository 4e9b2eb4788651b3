"""Failures that are not the input's fault."""


class RunError(RuntimeError):
    """A run cannot go on. What it finished is kept, and the same call resumes it."""
