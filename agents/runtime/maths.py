"""Arithmetic that is quick and gives the same bits on every platform."""

import numpy as np

from sim.kernels.jit import inlined


@inlined
def rough_exp2(x: float) -> float:
    """2**x within 6%, for x clipped to +-40. It writes x into a float's exponent bits."""
    bits = np.int64((min(max(x, -40.0), 40.0) + 1023.0) * 2.0**52)
    return np.int64(bits).view(np.float64)


@inlined
def rough_log2(x: float) -> float:
    """The inverse of `rough_exp2`, for x > 0."""
    return np.float64(x).view(np.int64) * 2.0**-52 - 1023.0


@inlined
def exp(x: float) -> float:
    """e**x within 0.02%, for x clipped to +-40."""
    shifted = min(max(x, -40.0), 40.0) * 1.4426950408889634 + 1023.0
    whole = np.int64(shifted)
    part = shifted - whole
    between = 1.0 + part * (0.6951786 + part * (0.2261487 + part * 0.0786727))
    return between * np.int64(whole << 52).view(np.float64)
