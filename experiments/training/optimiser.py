"""SOAP (Vyas and others, 2024): Adam, run in the eigenbases of each layer's gradients."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from agents.learned.network import MATRICES, WEIGHTS

_BETA1, _BETA2 = 0.9, 0.99  # the decay rates of Adam's first and second moments
_REFRESH = 16  # steps between new eigenbases
_WEIGHT_DECAY = 0.02
Numbers = NDArray[np.float32]


class Optimiser:
    """All that it remembers is in `state`, as named arrays."""

    def __init__(self, state: Mapping[str, Numbers] | None = None) -> None:
        self.state = dict(state or {})
        if not self.state:
            self.state = {name: np.zeros(WEIGHTS, np.float32) for name in ("mean", "square")}
            for i, (_, height, width, _) in enumerate(MATRICES):
                for side, size in (("rows", height), ("columns", width)):
                    self.state[f"{side} {i}"] = np.zeros((size, size), np.float32)
                    self.state[f"basis of {side} {i}"] = np.eye(size, dtype=np.float32)

    def _basis(self, name: str, moments: Numbers, step: int) -> Numbers:
        self.state[name] += (1 - _BETA2) * (moments - self.state[name])
        if step % _REFRESH == 1 or step < 4:
            vectors = np.linalg.eigh(self.state[name].astype(np.float64))[1]
            self.state[f"basis of {name}"] = np.ascontiguousarray(vectors, np.float32)
        return self.state[f"basis of {name}"]

    def step(self, weights: Numbers, gradient: Numbers, learning_rate: float, step: int) -> None:
        """Change `weights` in place. Steps count from 1."""
        self.state["mean"] += (1 - _BETA1) * (gradient - self.state["mean"])
        bias_correction = (1 - _BETA2**step) ** 0.5 / (1 - _BETA1**step)
        for i, (at, height, width, _) in enumerate(MATRICES):
            values, grad, mean, square = (
                each[at : at + height * width].reshape(height, width)
                for each in (weights, gradient, self.state["mean"], self.state["square"])
            )
            if not mean.any():
                continue  # these rules never use the layer
            left = self._basis(f"rows {i}", grad @ grad.T, step)
            right = self._basis(f"columns {i}", grad.T @ grad, step)
            square += (1 - _BETA2) * ((left.T @ grad @ right) ** 2 - square)
            # The floor keeps rounding errors in unused directions from being blown up.
            size = np.sqrt(square) + np.float32(1e-3 * np.sqrt(square.mean()) + 1e-20)
            change = left @ np.clip(left.T @ mean @ right / size * bias_correction, -1, 1) @ right.T
            values -= learning_rate * (change + _WEIGHT_DECAY * values)
