"""What a command that makes results prints: a summary, or with `--json` one document."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

import typer

from experiments.cli.flags import FAILING


@contextlib.contextmanager
def stdout_kept_for(as_json: bool) -> Iterator[None]:
    """While a document is being made, what a user's bot prints goes to stderr, from any worker."""
    if not as_json:
        yield
        return
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)


def print_result(make: Callable[[], Any], as_json: bool, fail_on: str | None = None) -> None:
    with stdout_kept_for(as_json):
        result = make()
    if as_json:
        print(result._json())
    else:
        result._print()
    if fail_on and FAILING[fail_on] & result._statuses():
        raise typer.Exit(3)
