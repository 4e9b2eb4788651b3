"""Paths as users type them, and writing there without loss."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path

from sim.errors import InputError, reason_of, shown


def user_path(path: str | os.PathLike[str], folder: Path | None = None) -> Path:
    """The path with `~` expanded, and taken from `folder` if it is relative.

    Shells leave `~` alone after `=`, inside quotes and on Windows.
    """
    try:
        # Unlike Path.expanduser, this leaves a name such as "~draft.csv" as it is.
        return (folder or Path()) / os.path.expanduser(path)
    except (TypeError, ValueError):
        raise InputError("{path} is not a path.", path=shown(path)) from None


def path_from(folder: Path, file: Path) -> str:
    """How a file in `folder` names another, so that the two can be moved together."""
    # Past a link, `..` leads to the parent of its target.
    folder, file = folder.resolve(), file.parent.resolve() / file.name
    # No relative path leads to another drive.
    return Path(os.path.relpath(file, folder) if file.anchor == folder.anchor else file).as_posix()


def write_new(files: Mapping[Path, bytes]) -> None:
    """Write all of these files or none. One that exists with other contents is refused."""
    try:
        for path, data in files.items():
            if path.exists() and not _holds(path, data):
                raise InputError(
                    "{path}: already exists. Choose another name, or delete it first.", path=path
                )
            if not path.parent.is_dir():
                raise InputError(
                    "{path}: cannot be written (no such folder). Check the path.", path=path
                )
        with contextlib.ExitStack() as undo:
            for path, data in files.items():
                if not path.exists():
                    with path.open("xb") as file:
                        undo.callback(path.unlink)
                        file.write(data)
            undo.pop_all()
    except OSError as error:
        raise InputError(
            "{path}: cannot be written ({reason}).", path=path, reason=reason_of(error)
        ) from None


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
