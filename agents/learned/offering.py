"""An action's logit: two of the network's outputs, plus a price for the points it gains at once.

Every action shares the one price, whatever its kind and whatever rule gave it its points. So what
the network learns of a cost on one effect holds for a cost that it never met.
"""

import numpy as np

from agents.learned import network
from agents.learned.forward import cell
from agents.runtime.guide import offer
from agents.runtime.maths import exp
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import MOVE
from sim.kernels.layout import ELECTION, Record
from sim.kernels.rounds import points_at_once

# The price of a main Representative's points, in logits, is the first of these times the
# exponential of an output, which the second scales. It is therefore never negative.
_FIRST_PRICE, PRICE_SCALE = 12.0, 0.25
_PRICE = MOVE  # its column. Neither of these outputs has a use for that kind's own.


@inlined
def offer_sum(pad: Record, action: int, one: int, other: int) -> None:
    """The cells are noted, so that training knows where the logit came from."""
    net, at = pad.net, pad.offers.count
    net.summands[at, 0], net.summands[at, 1] = one, other
    offer(pad.offers, action, np.float64(net.cells[one]) + np.float64(net.cells[other]))


@inlined
def price_cell(s: Record) -> int:
    if s.phase == ELECTION:
        return cell(network.VOTE_OUT, 0, _PRICE)
    return cell(network.CITY_OUT, 0, _PRICE)


@inlined
def score_of_points(s: Record, r: Record, a: Record, net: Record, action: int) -> float:
    """The part of an action's logit that is due to the points that it gains or costs at once."""
    price = _FIRST_PRICE * exp(PRICE_SCALE * np.float64(net.cells[price_cell(s)]))
    return price * points_at_once(s, r, action) / a.points_unit


@kernel
def add_points(s: Record, r: Record, a: Record, pad: Record) -> None:
    offers = pad.offers
    offers.best = -1e9
    for i in range(offers.count):
        offers.score[i] += score_of_points(s, r, a, pad.net, offers.action[i])
        offers.best = max(offers.best, offers.score[i])
