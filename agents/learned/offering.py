"""Offering an action whose score is the sum of two of the network's outputs."""

import numpy as np

from agents.runtime.guide import offer
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_EFFECT
from sim.kernels.layout import Record
from sim.kernels.super_joker import plays_super_joker

_COST = 12.0  # in log odds, for the points of a main Representative


@inlined
def offer_sum(pad: Record, action: int, one: int, other: int) -> None:
    """The cells are noted, so that training knows where the score came from."""
    net, at = pad.net, pad.offers.count
    net.summands[at, 0], net.summands[at, 1] = one, other
    offer(pad.offers, action, np.float64(net.cells[one]) + np.float64(net.cells[other]))


@kernel
def charge_costs(r: Record, a: Record, offers: Record) -> None:
    """Weights that never met a cost must still shun it. Training corrects the amount."""
    offers.best = -1e9
    for i in range(offers.count):
        if plays_super_joker(offers.action[i]):
            cost = r.cost[(offers.action[i] & 15) - FIRST_EFFECT] / a.points_unit
            offers.score[i] -= _COST * cost
        offers.best = max(offers.best, offers.score[i])
