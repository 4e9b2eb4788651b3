"""Keeping compiled kernels between runs."""

import contextlib
import hashlib
import inspect
import os
import uuid
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache

# All that a kernel may import. An import contract holds them to it.
_KERNELS = Path(__file__).parent
KERNEL_SOURCES = (_KERNELS, _KERNELS.with_name("limits.py"), _KERNELS.with_name("messages.py"))


def source_digest(*sources: Path) -> str:
    """A hash of the given Python files, and of every one in the given folders."""
    digest = hashlib.sha256()
    for source in sources:
        for path in sorted(source.rglob("*.py"), key=Path.as_posix) or [source]:
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def cache_folder(*sources: Path) -> Path | None:
    """Where kernels built from these sources are kept, or None if that is not writable.

    Numba does not notice an edit to a function that a cached one calls from another file, so
    the folder is named after all the sources.
    """
    root = os.environ.get("CAID_CACHE_DIR") or platformdirs.user_cache_path("caid")
    checked = "-checked" if numba.config.BOUNDSCHECK else ""
    name = f"{source_digest(*sources)}-{numba.__version__}-{np.__version__}{checked}"
    folder = Path(os.path.expanduser(root), name)
    # On Windows, `tempfile` keeps trying other names in a folder that denies writing.
    probe = folder / f".probe-{uuid.uuid4().hex}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return None
    return folder


class NotCompiled(Exception):
    """A kernel is not in the cache, and `MAY_COMPILE` is off."""


MAY_COMPILE = ContextVar("may_compile", default=True)


class _ForgivingCache(FunctionCache):
    """A damaged file or a full disk costs a compilation, and nothing more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            compiled = super().load_overload(signature, context)
        except Exception:  # a damaged pickle fails in many ways
            with contextlib.suppress(OSError):
                self.flush()
            compiled = None
        if compiled is None and not MAY_COMPILE.get():
            raise NotCompiled
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, compiled)


def cache_for(function: Callable[..., Any], folder: Path | None) -> Any:
    """Numba's own setting is put back, so that users' functions are cached where they expect."""
    if folder is None:
        return NullCache()
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = previous
    # Numba goes by the source's path and date, so each new install would compile again.
    name = f"{function.__module__}.{cache._impl.filename_base}"
    stamp = source_digest(Path(inspect.getfile(function)))
    cache._cache_file = IndexDataCacheFile(str(folder), name, stamp)
    return cache
