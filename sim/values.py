"""Values that come from numpy or pandas, as Python's own."""

from typing import Any

import numpy as np

_LONGEST_RANGE = 100_000  # more than any setting or sweep takes


def plain_value(value: Any, depth: int = 4) -> Any:
    """Convert scalars and arrays, also inside lists, tuples and dicts. Leave all else as it is.

    No setting nests deeper than `depth`, and a list may even hold itself.
    """
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, np.generic):
        return value.item()
    if not depth:
        return value
    if hasattr(type(value), "__array__"):
        return plain_value(np.asarray(value).tolist(), depth - 1)
    if isinstance(value, range):
        return list(value[:_LONGEST_RANGE])
    if type(value) in (list, tuple):
        return type(value)(plain_value(item, depth - 1) for item in value)
    if isinstance(value, dict):
        return {plain_value(key, 0): plain_value(item, depth - 1) for key, item in value.items()}
    return value
