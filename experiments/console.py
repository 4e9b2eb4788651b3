"""Writing to the terminal. Users' text is never read as markup or as control codes."""

import sys

from rich.console import Console


def plain(text: str) -> str:
    # French needs its no-break spaces, and older encodings lack the narrow one.
    text = text.replace("\u202f", "\xa0")
    return "".join(c if c.isprintable() or c in "\n\xa0" else ascii(c)[1:-1] for c in text)


def console(stderr: bool = False) -> Console:
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False, force_jupyter=False)
    if not made.is_terminal:
        made.width = 200  # a pipe has no width, and tables must not be cut
    return made


def tell(message: str) -> None:
    """A line of progress, or a warning."""
    print(plain(message), file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
