"""`learned`: draw an action with the odds that the network gives it.

The scorer reads only what its seat can see, so rollouts call it on a full state.
"""

from agents.learned import network
from agents.learned.forward import run_trunk
from agents.learned.moment import work_out_order, write_moment
from agents.learned.moving import offer_movements
from agents.learned.nudges import nudge
from agents.learned.offering import add_points
from agents.learned.reading import catch_up
from agents.learned.situation import size_up
from agents.learned.trunk import write_trunk
from agents.learned.voting import offer_plays
from agents.runtime.guide import LEVEL, offer, score_actions
from agents.runtime.jit import call_at
from agents.runtime.maths import exp
from agents.scripted.appraisal import is_contested
from sim.kernels.chance import fraction
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import PASS
from sim.kernels.layout import ELECTION, Array, Key, Record
from sim.kernels.turns import may_pass


@inlined
def is_idle(s: Record, r: Record) -> bool:
    """Whether an election is settled whatever is played."""
    settled = s.phase == ELECTION and not is_contested(r, candidates(s, r, s.district))
    return settled and may_pass(s, r)


def read(s: Record, r: Record, a: Record, weights: Array, pad: Record, history: Array) -> int:
    catch_up(s, r, a, weights, pad, history)
    return 0


def score(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> int:
    """Offers every legal action, with the log of its odds."""
    if is_idle(s, r):
        offer(pad.offers, PASS, 0.0)
        return 0
    work_out_order(s, r, pad.order)
    size_up(s, r, a, pad, s.seat)
    write_moment(s, r, a, pad, network.MOMENT_IN)
    write_trunk(s, r, a, pad, s.seat)
    run_trunk(pad.net, weights)
    if s.phase == ELECTION:
        offer_plays(s, r, a, weights, pad, s.seat)
    else:
        offer_movements(s, r, a, weights, pad)
    if a.has_prices:
        add_points(s, r, a, pad)
    return 0


@kernel
def work_out_odds(pad: Record, temperature: float) -> float:
    """Of each offer. Returns their sum."""
    offers, odds, sharpness = pad.offers, pad.net.odds, 1.0 / max(temperature, LEVEL)
    for i in range(offers.count):
        odds[i] = exp((offers.score[i] - offers.best) * sharpness)
    total = 0.0
    for i in range(offers.count):
        total += odds[i]
    return total


@kernel
def draw_offer(pad: Record, temperature: float, key: Key) -> int:
    """Sample an action from the softmax of the offers."""
    ticket, drawn = work_out_odds(pad, temperature) * fraction(key), 0
    while drawn < pad.offers.count - 1 and ticket >= pad.net.odds[drawn]:
        ticket -= pad.net.odds[drawn]
        drawn += 1
    return pad.offers.action[drawn]


def choose(
    s: Record,
    r: Record,
    a: Record,
    weights: Array,
    pad: Record,
    history: Array,
    tree: Array,
    key: Key,
) -> int:
    call_at(a.reader, (s, r, a, weights, pad, history))
    score_actions(s, r, a, weights, pad)
    if a.is_nudged:
        nudge(s, r, a, pad.offers)
    return draw_offer(pad, a.temperature, key)
