"""Importing matplotlib, whatever MPLBACKEND holds."""

import contextlib
import os
import sys


def import_matplotlib() -> None:
    """Call this before any import of matplotlib, which fails if it does not know the backend.

    A report needs no backend. One that matplotlib accepts is still set, for the user's own plots.
    """
    if "matplotlib" in sys.modules or not (backend := os.environ.get("MPLBACKEND")):
        return
    os.environ["MPLBACKEND"] = ""
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with contextlib.suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
