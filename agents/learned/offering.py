"""Offering an action whose score is the sum of two of the network's outputs."""

import numpy as np

from agents.runtime.guide import offer
from sim.kernels.jit import inlined
from sim.kernels.layout import Record


@inlined
def offer_sum(pad: Record, action: int, one: int, other: int) -> None:
    """The cells are noted, so that training knows where the score came from."""
    net, at = pad.net, pad.offers.count
    net.summands[at, 0], net.summands[at, 1] = one, other
    offer(pad.offers, action, np.float64(net.cells[one]) + np.float64(net.cells[other]))
