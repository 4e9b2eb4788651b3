"""Writing a report's files without ever losing one of the user's.

A hidden ledger beside them holds the checksum of each file that we wrote.
"""

import json
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from experiments.storage import manifest
from experiments.storage.claiming import check_no_file_in_the_way
from experiments.storage.files import set_aside, write_files, writing_to
from sim.errors import InputError, InputWarning
from sim.language import say

LEDGER = ".report-files.json"


def _checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while data := file.read(1 << 20):
            total = zlib.crc32(data, total)
    return total


def _ledger(folder: Path) -> dict[str, list[int]]:
    try:
        stored = json.loads((folder / LEDGER).read_bytes())
        return {name: list(sums) for name, sums in stored.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def _survey(folder: Path, names: Iterable[str]) -> tuple[dict[str, list[int]], list[Path]]:
    """The ledger as it should now stand, and the files of these names that are the user's."""
    ledger, theirs = _ledger(folder), []
    for name in names:
        path = folder / name
        if path.parent.is_file() or path.is_dir():
            theirs.append(path if path.is_dir() else path.parent)
        elif path.exists():
            try:
                checksum = _checksum(path)
            except PermissionError:  # another program holds it, and it cannot be replaced either
                continue
            if checksum in ledger.get(name, ()):
                ledger[name] = [checksum]
            else:
                theirs.append(path)
    return ledger, list(dict.fromkeys(theirs))


def check_elsewhere(out: Path) -> None:
    """A report's `--out` must be a folder, and not another experiment's."""
    check_no_file_in_the_way(out)
    if manifest.exists(out):
        raise InputError(
            "--out {out}: is a results folder, with a report of its own. Name another.", out=out
        )


def write_outputs(folder: Path, files: Mapping[str, bytes | Iterable[bytes]]) -> None:
    """A file of the user's is set aside in a results folder, and refused anywhere else."""
    with writing_to(folder):
        ledger, theirs = _survey(folder, files)
        if theirs and not manifest.exists(folder):
            raise InputError(
                "--out {folder}: would overwrite {names}, which caid did not write or which was "
                "edited since. Nothing was changed. Name another folder, or move that out of the "
                "way.",
                folder=folder,
                names=", ".join(map(str, theirs[:5])),
            )
        for path in theirs:
            kept = set_aside(folder, path)
            message = say(
                "{path} was not ours, or was edited. It is now {kept}.", path=path, kept=kept
            )
            warnings.warn(message, InputWarning, stacklevel=2)

        def noted(name: str, parts: bytes | Iterable[bytes]) -> Iterator[bytes]:
            total = 0
            for data in [parts] if isinstance(parts, bytes) else parts:
                total = zlib.crc32(data, total)
                yield data
            # The earlier checksum stays, in case a program holds the file and it is not replaced.
            ledger[name] = [*ledger.get(name, [])[-1:], total]

        def ledger_bytes() -> Iterator[bytes]:
            yield json.dumps(ledger).encode()

        contents = {folder / name: noted(name, parts) for name, parts in files.items()}
        write_files(contents | {folder / LEDGER: ledger_bytes()})
