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
from sim.kernels.kinds import MOVE, decode, house_number
from sim.kernels.layout import ELECTION, Record
from sim.kernels.rounds import points_at_once

# The price of a main Representative's points, in logits, is the first of these times the
# exponential of an output, which the second scales. It is therefore never negative.
FIRST_PRICE, PRICE_SCALE = 12.0, 0.25
_PRICE = MOVE  # its column. Neither of these outputs has a use for that kind's own.
# A new action is learnt from nothing, at the low rate that suits what the network already knows.
HOUSE_SCALE = 8.0
# The house rules' actions have columns that no other uses, so those start at zero.
_HOUSE_IN_VOTE, _HOUSE_IN_CITY = (5, 6, 7, 8, 12, 13, 14, 15), (3, 4, 5, 10, 12, 13, 14, 15)


@inlined
def offer_sum(pad: Record, action: int, one: int, other: int) -> None:
    """The cells are noted, so that training knows where the logit came from."""
    net, at = pad.net, pad.offers.count
    net.summands[at, 0], net.summands[at, 1] = one, other
    offer(pad.offers, action, np.float64(net.cells[one]) + np.float64(net.cells[other]))


@kernel
def offer_house_action(s: Record, pad: Record, action: int, logit: float) -> None:
    """The network adds an output for the action, and one for its candidate or its district."""
    net, offers, number = pad.net, pad.offers, house_number(action)
    _, party, _, district = decode(action)
    if s.phase == ELECTION:
        own = aim = cell(network.VOTE_OUT, 0, _HOUSE_IN_VOTE[number])
        for play in range(net.rows[network.PLAYS]):
            if net.parent[network.TO_PARTY, net.parent[network.TO_CANDIDATE, play]] == party:
                aim = cell(network.PLAY_OUT, play, 1 + number)
    else:
        own = cell(network.CITY_OUT, 0, _HOUSE_IN_CITY[number])
        aim = cell(network.TARGET_OUT, district, number)
    if offers.count < len(offers.action):
        net.summands[offers.count, 0], net.summands[offers.count, 1] = own, aim
        learnt = np.float64(net.cells[own]) + np.float64(net.cells[aim])
        offer(offers, action, logit + HOUSE_SCALE * learnt)


@inlined
def price_cell(s: Record) -> int:
    if s.phase == ELECTION:
        return cell(network.VOTE_OUT, 0, _PRICE)
    return cell(network.CITY_OUT, 0, _PRICE)


@inlined
def price_of_points(s: Record, net: Record) -> float:
    return FIRST_PRICE * exp(PRICE_SCALE * np.float64(net.cells[price_cell(s)]))


@inlined
def score_of_points(s: Record, r: Record, a: Record, net: Record, action: int) -> float:
    """The part of an action's logit that is due to the points that it gains or costs at once."""
    return price_of_points(s, net) * points_at_once(s, r, action) / a.points_unit


@kernel
def add_points(s: Record, r: Record, a: Record, pad: Record) -> None:
    offers = pad.offers
    offers.best = -1e9
    for i in range(offers.count):
        offers.score[i] += score_of_points(s, r, a, pad.net, offers.action[i])
        offers.best = max(offers.best, offers.score[i])
