"""Allocating the records that agent kernels work in."""

import numpy as np
from numpy.typing import DTypeLike

from sim.kernels.layout import Array, D, P

MAX_OFFERS = D * (P * (D + 1) + 2) + 2  # as many movement actions as codes can tell apart
CACHE_LINE = 64


def aligned(dtype: DTypeLike, count: int) -> Array:
    """Zeros that start a cache line. A vector that straddles two takes twice as long to read."""
    size = np.dtype(dtype).itemsize * count
    room = np.zeros(size + CACHE_LINE, np.uint8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + size].view(dtype)
