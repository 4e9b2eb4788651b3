"""Decorators that compile kernels, and the cache that keeps them between runs."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing, so they need no reference counting (_nrt), which costs more than a
# decision does. No fastmath: a game must come out the same on every processor.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INTERNAL = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, **OPTIONS}


def kernel(function: F) -> F:
    """Compile a function that only other kernels call."""
    return numba.njit(**_INTERNAL)(function)


def inlined(function: F) -> F:
    """A kernel on the hot path, merged into its callers."""
    return numba.njit(forceinline=True, **_INTERNAL)(function)


def source_digest(*sources: Path) -> str:
    """A hash of the given Python files, and of every one in the given folders."""
    digest = hashlib.sha256()
    for source in sources:
        for path in sorted(source.rglob("*.py"), key=Path.as_posix) or [source]:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def cache_folder(*packages: Path) -> Path | None:
    """Where kernels built from these sources are kept, or None if that is not writable.

    Numba does not notice an edit to a function that a cached one calls from another file, so
    the folder is named after all the sources.
    """
    root = Path(os.environ.get("CAID_CACHE_DIR") or platformdirs.user_cache_path("caid"))
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    folder = root / f"{source_digest(*packages)}{checked}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


@contextmanager
def caching_in(folder: Path | None) -> Iterator[bool]:
    """Point numba's cache at `folder` for the functions declared inside, and for no others."""
    previous = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder or previous)
    try:
        yield folder is not None
    finally:
        numba.config.CACHE_DIR = previous


def entry_point(folder: Path | None) -> Callable[[F], F]:
    """A decorator for the kernels that Python calls, cached in `folder`."""

    def decorate(function: F) -> F:
        with caching_in(folder) as cache:
            # nogil lets a worker's watchdog thread run in the middle of a search.
            return numba.njit(nogil=True, cache=cache, no_cfunc_wrapper=True, **OPTIONS)(function)

    return decorate


# All that a kernel may import. An import contract holds them to it.
KERNEL_SOURCES = (Path(__file__).parent, Path(__file__).parent.with_name("limits.py"))
entry = entry_point(cache_folder(*KERNEL_SOURCES))
