"""The folder of a rebalancing. Every step keeps its games there, so the same request resumes."""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from experiments.running.runner import PathLike
from experiments.storage.files import write_files, writing_to
from experiments.storage.folder import check_empty, locked
from sim.errors import InputError
from sim.files.paths import user_path

REQUEST = "rebalance.json"


@contextlib.contextmanager
def claimed_folder(out: PathLike | None, name: str, request: Mapping[str, Any]) -> Iterator[Path]:
    """`request` is all that decides the results, each part under the flag that sets it."""
    text = json.dumps(request, indent=1, sort_keys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()[:8]
    path = Path("results") / f"{name}-{digest}" if out is None else user_path(out)
    _check(path, json.loads(text))  # before the lock, which would leave a file there
    with locked(path):
        _check(path, json.loads(text))
        with writing_to(path):
            write_files({path / REQUEST: text.encode()}, durable=True)
        yield path


def _check(path: Path, request: dict[str, Any]) -> None:
    with writing_to(path):
        if not (path / REQUEST).is_file():
            check_empty(path)
            return
        data = (path / REQUEST).read_bytes()
    try:
        stored = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path / REQUEST}: cannot be read. Name another --out.") from None
    if others := sorted(k for k in stored | request if stored.get(k) != request.get(k)):
        raise InputError(
            f"--out {path}: holds a different experiment, which differs in "
            f"{', '.join(others):.300}. Nothing was changed. Name another folder."
        )
