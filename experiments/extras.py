"""Optional dependencies."""

import importlib
import warnings
from typing import Any

from sim.errors import InputError


def require(module: str, extra: str) -> Any:
    try:
        with warnings.catch_warnings():
            # In Jupyter, importing Optuna warns about a progress bar that we never show.
            warnings.filterwarnings("ignore", "IProgress not found")
            return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f"this needs the `{extra}` extra ({module} is not installed). In your checkout of "
            f"caid, run: pip install -e '.[{extra}]'"
        ) from None
