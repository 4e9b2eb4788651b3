"""Paths as users type them."""

import os
from pathlib import Path


def user_path(path: str | os.PathLike[str], folder: Path | None = None) -> Path:
    """The path with `~` expanded, and taken from `folder` if it is relative.

    Shells leave `~` alone after `=`, inside quotes and on Windows.
    """
    # Unlike Path.expanduser, this leaves a name such as "~draft.csv" as it is.
    return (folder or Path()) / os.path.expanduser(path)
