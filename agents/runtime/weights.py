"""The weights that a policy plays with."""

import functools
import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from agents.learned.by_name import compact

_STORED = np.dtype("<f4")


@dataclass(frozen=True)
class WeightArray:
    """Held as bytes, so that it is immutable, compares by value and travels with a chunk."""

    data: bytes = field(repr=False)
    about: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)  # their making

    @classmethod
    def of(cls, values: ArrayLike, about: dict[str, Any] | None = None) -> "WeightArray":
        return cls(np.asarray(values, _STORED).tobytes(), about or {})

    @property
    def values(self) -> NDArray[np.float32]:
        return np.frombuffer(self.data, _STORED)

    @functools.cached_property
    def digest(self) -> str:
        return hashlib.sha256(compact(self.values)[0].tobytes()).hexdigest()[:16]
