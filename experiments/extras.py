"""Optional dependencies."""

import importlib
from typing import Any

from sim.errors import InputError


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            "this needs the `{extra}` extra ({module} is not installed). In your checkout of "
            "caid, run: pip install -e '.[{extra}]'",
            extra=extra,
            module=module,
        ) from None
