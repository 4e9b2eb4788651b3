"""The three losses, each as its derivative with respect to the network's outputs.

Each function writes `deltas`, which has a number for every cell of the net, and from which
`backward` works out the gradient of the weights.
"""

import math

from agents.learned import network
from agents.learned.backward import clear_deltas
from agents.learned.forward import cell
from agents.learned.offering import HOUSE_SCALE, PRICE_SCALE, price_cell, score_of_points
from agents.learned.policy import work_out_odds
from agents.learned.reading import ALLY_ROLE, MAIN_ROLE, SCRIPTED
from sim.kernels.bits import has
from sim.kernels.jit import inlined
from sim.kernels.kinds import FIRST_HOUSE_KIND
from sim.kernels.layout import ELECTION, Array, D, Record, record
from sim.kernels.super_joker import plays_super_joker

# The hyperparameters of the losses, and some scratch.
LOSS = record(
    ("imitating", "i8"),  # behaviour cloning: learn the recorded choices, good or bad
    ("gae_lambda", "f8"),  # of generalised advantage estimation
    ("entropy_bonus", "f8"),  # in wins for each nat
    ("effect_barrier", "f8"),  # the weight of a log barrier on each effect's probability
    ("holder", "i8", D),  # [district]: at the end of the game in hand
    ("count", "f8", 16),  # [kind]: of the offers
    ("chance", "f8", 16),  # [kind]
)
ON_AVERAGE = -1  # no action has this code
_NEGLIGIBLE = 1e-3  # a delta that is left at zero spares `backward` its row
# Raising all the logits alike changes no choice, so they would drift until a long training broke.
_FREE_DRIFT, _DRIFT_PENALTY = 16.0, 1e-3


@inlined
def reader_loss(s: Record, r: Record, pad: Record, deltas: Array, seat: int) -> None:
    """Cross-entropy against a seat's true parties, and against whether a script plays it."""
    reading = pad.reading
    clear_deltas(pad.net, deltas, network.READER)
    style_error = reading.scripted[seat] - has(pad.critique.scripted, seat)
    for party in range(r.parties):
        main, ally = reading.main[seat, party], reading.ally[seat, party]
        deltas[cell(network.GUESS_OUT, party, MAIN_ROLE)] = main - (party == s.main[seat])
        deltas[cell(network.GUESS_OUT, party, ALLY_ROLE)] = ally - (party == s.ally[seat])
        deltas[cell(network.GUESS_OUT, party, SCRIPTED)] = style_error / r.parties


@inlined
def value_loss(
    s: Record, r: Record, pad: Record, loss: Record, deltas: Array, targets: Array
) -> None:
    """Cross-entropy against each seat's return, and against who held each district at the end."""
    critique, row = pad.critique, 0
    for part in (network.CRITIC_TRUNK, network.COUNTING, network.OUTLOOK, network.CONTEST):
        clear_deltas(pad.net, deltas, part)
    for district in range(r.districts):
        if not has(critique.unsettled, district):
            continue
        is_voting = s.phase == ELECTION and district == s.district
        for party in range(r.parties):
            error = critique.holder[district, party] - (loss.holder[district] == party)
            if is_voting:
                deltas[cell(network.COUNT_OUT, party, 0)] = error
            else:
                deltas[cell(network.OUTLOOK_OUT, row, 0)] = 0.5 * error
            row += 1
    for seat in range(r.players):
        deltas[cell(network.WIN_OUT, seat, 0)] = pad.result[seat] - targets[seat]


@inlined
def _sum_up_kinds(pad: Record, loss: Record) -> tuple[int, float]:
    """Turn the odds into probabilities, and sum them by kind of action.

    It leaves the log of each kind's count in `loss.count`. It returns how many effects are on
    offer, and the mean of an action's logit plus that log.
    """
    offers, odds, total = pad.offers, pad.net.odds, work_out_odds(pad, 1.0)
    for kind in range(len(loss.count)):
        loss.count[kind] = loss.chance[kind] = 0.0
    effects, mean = 0, 0.0
    for i in range(offers.count):
        odds[i] /= total
        loss.count[offers.action[i] & 15] += 1.0
        loss.chance[offers.action[i] & 15] += odds[i]
        mean += odds[i] * offers.score[i]
    for kind in range(len(loss.count)):
        if loss.count[kind]:
            effects += plays_super_joker(kind)
            loss.count[kind] = math.log(loss.count[kind])
            mean += loss.chance[kind] * loss.count[kind]
    return effects, mean


@inlined
def policy_loss(
    position: tuple[Record, Record, Record, Record],
    loss: Record,
    deltas: Array,
    credit: tuple[int, int, float],
    weight: float,
) -> None:
    """The policy gradient, an entropy bonus, a barrier for the effects and a penalty on drift.

    `credit` is the action taken, the action that it is set against, and its advantage over that.
    The second may be ON_AVERAGE, which gives the usual gradient of the log probability.

    The entropy is measured against even odds for each kind of action, or the many moves would
    crowd out the one pass. `weight` makes up for the decisions that were not sampled.
    """
    s, r, a, pad = position
    taken, other, advantage = credit
    offers, odds = pad.offers, pad.net.odds
    effects, mean = _sum_up_kinds(pad, loss)
    drift = offers.best - min(max(offers.best, -_FREE_DRIFT), _FREE_DRIFT)
    for i in range(offers.count):
        action = offers.action[i]
        kind, is_effect = action & 15, plays_super_joker(action)
        baseline = odds[i] if other == ON_AVERAGE else 1.0 * (action == other)
        delta = advantage * (baseline - (action == taken))
        delta += loss.entropy_bonus * odds[i] * (offers.score[i] + loss.count[kind] - mean)
        delta += loss.effect_barrier * odds[i] * (effects - is_effect / loss.chance[kind])
        delta += _DRIFT_PENALTY * odds[i] * drift
        scale = HOUSE_SCALE if kind >= FIRST_HOUSE_KIND else 1.0
        if is_effect or abs(delta) > _NEGLIGIBLE * abs(advantage):
            deltas[pad.net.summands[i, 0]] += scale * weight * delta
            deltas[pad.net.summands[i, 1]] += scale * weight * delta
        if kind >= FIRST_HOUSE_KIND:  # its logit moves with that of the anchor
            deltas[pad.net.summands[pad.net.anchor, 0]] += weight * delta
            deltas[pad.net.summands[pad.net.anchor, 1]] += weight * delta
        if a.has_prices:
            points = score_of_points(s, r, a, pad.net, action)
            deltas[price_cell(s)] += weight * delta * points * PRICE_SCALE
