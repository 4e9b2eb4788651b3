"""Weights as a file holds them: with the names of their inputs, and none for an unused input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from agents.learned.network import BLOCKS

Inputs = dict[str, str]  # for each kind of row in `named`, its inputs with spaces between

INPUTS = {each.inputs.__name__: " ".join(each.inputs._fields) for each in BLOCKS if each.inputs}


def compact(values: NDArray[np.float32]) -> tuple[NDArray[np.float32], Inputs]:
    """Without the inputs whose weights are all zero, so that adding inputs changes no file."""
    parts = np.split(values, np.cumsum([each.height * each.width for each in BLOCKS[:-1]]))
    blocks = [
        (each.inputs, part.reshape(-1, each.width))
        for each, part in zip(BLOCKS, parts, strict=True)
    ]
    used: dict[Any, Any] = {}
    for named, block in blocks:
        if named:
            used[named] = used.get(named, False) | block.any(axis=1)
    numbers = [block[used[named]] if named else block for named, block in blocks]
    inputs = {
        named.__name__: " ".join(np.array(named._fields)[rows]) for named, rows in used.items()
    }
    return np.concatenate(numbers, axis=None), inputs


def spread_out(numbers: NDArray[np.floating], inputs: Inputs) -> NDArray[np.float32]:
    """Laid out for today's inputs, with those that are not named at zero."""
    blocks, at = [], 0
    for height, width, named in BLOCKS:
        rows = list(range(height))
        if named:
            rows = [named._fields.index(name) for name in inputs[named.__name__].split()]
        block = np.zeros((height, width), np.float32)
        block[rows] = numbers[at : at + len(rows) * width].reshape(len(rows), width)
        blocks.append(block)
        at += len(rows) * width
    if at != len(numbers):
        raise ValueError("there are more numbers than weights")
    return np.concatenate(blocks, axis=None)
