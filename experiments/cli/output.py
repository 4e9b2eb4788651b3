"""What a command that makes results prints: a summary, or with `--json` one document."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from experiments.cli.gates import Gate, enforce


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


def print_result(
    make: Callable[[], Any],
    as_json: bool,
    fail_on: Sequence[str] | None = None,
    judged_only: bool = False,
) -> None:
    gates = [Gate.parse(each) for each in fail_on or ()]  # before any game is played
    with stdout_kept_for(as_json):
        result = make()
    if as_json:
        print(result._json())
    else:
        result._print()
    if gates:
        rows = result._statuses(judged_only).reindex(columns=["variant", "topic", "status"])
        enforce(gates, rows.itertuples(index=False))
