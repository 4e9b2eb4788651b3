"""An array of numbers that a policy plays with, such as a network's."""

import hashlib
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

_STORED = np.dtype("<f4")


@dataclass(frozen=True)
class WeightArray:
    """Held as bytes, so that it is immutable, compares by value and travels with a chunk."""

    data: bytes = field(repr=False)

    @classmethod
    def of(cls, values: ArrayLike) -> "WeightArray":
        return cls(np.asarray(values, _STORED).tobytes())

    @property
    def values(self) -> NDArray[np.float32]:
        return np.frombuffer(self.data, _STORED)

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:16]
