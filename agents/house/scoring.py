"""A scorer that stands in front of an agent's own, under house rules.

It drops the offers that they forbid, corrects those that they give a price or a reward, and adds
their own actions. The searchers' rollouts go through it too.
"""

from agents.house.supposing import show_bonuses, suppose
from agents.house.weighing import forget, gain_of
from agents.learned.offering import FIRST_PRICE, offer_house_action, price_of_points
from agents.learned.policy import is_idle
from agents.runtime.guide import LEVEL, offer
from agents.runtime.jit import call_at
from agents.runtime.maths import exp, rough_log2
from agents.scripted.appraisal import appraise_parties
from agents.scripted.readings import price
from sim.kernels.bits import has
from sim.kernels.holding import effects_left
from sim.kernels.house import nth_house_action
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import (
    CARD,
    FIRST_EFFECT,
    FIRST_HOUSE_KIND,
    JOKER,
    PASS,
    SUPER_BALLOT,
    full_kind,
    house_number,
)
from sim.kernels.layout import ELECTION, Array, Record
from sim.kernels.legality import BEYOND, is_allowed
from sim.kernels.super_joker import plays_super_joker
from sim.kernels.turns import own_turns_to_come

_EFFORT = 0.01  # so that nothing is played that changes nothing
_NO_OFFER = -1e9
# A network starts from the script's opinion of a new action: its lead over the script's best
# becomes a logit. That has a ceiling, and a floor that only a real cost lowers, so that practice
# can overrule the script either way.
_SHARPNESS, _RELUCTANCE, _CEILING, _FLOOR, _FLOOR_SHARPNESS = 60.0, 1.5, 6.0, -4.0, 5.0
_LOG_2 = 0.693
_IN_ELECTION = 1 << PASS | 1 << CARD | 1 << JOKER | 1 << SUPER_BALLOT


@kernel
def _correct(s: Record, known: Record, r: Record, a: Record, pad: Record, unit: float) -> None:
    """Keep the legal offers, and add each one's gain. `unit` is the score of a Representative."""
    offers, summands, kept, best = pad.offers, pad.net.summands, 0, _NO_OFFER
    for i in range(offers.count):
        action, score = offers.action[i], offers.score[i]
        is_weighed = has(r.house.weighed, full_kind(action))
        is_wanted = is_weighed or offers.wants_all or score >= best - LEVEL
        if not (is_wanted and is_allowed(s, r, action)):
            continue
        if is_weighed:
            score += unit * gain_of(known, r, a, pad, action)
        best = max(best, score)
        offers.action[kept], offers.score[kept] = action, score
        summands[kept, 0], summands[kept, 1] = summands[i, 0], summands[i, 1]
        kept += 1
    offers.count, offers.best = kept, best


@kernel
def _price_of_effect(s: Record, r: Record, a: Record, pad: Record, kind: int) -> float:
    """Its dials, and what the card could still be played for in this round."""
    kinds, forgone = effects_left(s, r, s.seat), 0.0
    if s.phase == ELECTION or own_turns_to_come(s, r) == 0:
        kinds &= 1 << SUPER_BALLOT
    for other in range(FIRST_EFFECT, FIRST_HOUSE_KIND):
        forgone = max(forgone, a.effect_worth[other] * has(kinds, other))
    appraise_parties(s, r, a, pad.appraisal)
    pad.house.appraised = 0
    return forgone + price(s, r, a, pad.appraisal, kind)


@kernel
def _weigh_new_actions(s: Record, known: Record, r: Record, a: Record, pad: Record) -> None:
    """Fill `pad.house.leads`: how far each is ahead of the best of the script's offers."""
    leads = pad.house.leads
    usual = pad.house.usual = pad.offers.best if pad.offers.count else 0.0
    for n in range(BEYOND):
        action = nth_house_action(s, r, n)
        if action < 0:
            return
        if is_allowed(s, r, action):
            lead = gain_of(known, r, a, pad, action) - _EFFORT
            if plays_super_joker(action):
                lead -= _price_of_effect(known, r, a, pad, action & 15)
            offer(leads, action, lead - usual * r.house.takes_turn[house_number(action)])


@inlined
def _first_logit(lead: float, gain: float) -> float:
    floor = _FLOOR + _FLOOR_SHARPNESS * min(gain, 0.0)
    return min(max(_SHARPNESS * lead - _RELUCTANCE, floor), _CEILING)


@kernel
def _offer_to_network(s: Record, r: Record, pad: Record, usual: float, number: int) -> None:
    """The odds of one new action go by its best target, and are then shared among its targets."""
    leads, top, total = pad.house.leads, _NO_OFFER, 0.0
    for i in range(leads.count):
        if house_number(leads.action[i]) == number:
            top = max(top, leads.score[i])
    for i in range(leads.count):
        if house_number(leads.action[i]) == number:
            total += exp(_SHARPNESS * (leads.score[i] - top))
    for i in range(leads.count):
        if house_number(leads.action[i]) == number:
            share = _SHARPNESS * (leads.score[i] - top) - _LOG_2 * rough_log2(total)
            logit = (
                usual
                + _first_logit(top, top + pad.house.usual * r.house.takes_turn[number])
                + share
            )
            if is_idle(s, r):  # the network has not been run
                offer(pad.offers, leads.action[i], logit)
            else:
                offer_house_action(s, pad, leads.action[i], logit)


@inlined
def _set_anchor(pad: Record) -> float:
    """New actions are set against the network's best offer that spends no card. Returns its logit.

    Set against the card, they would be the second choice of every player who keeps it back.
    """
    offers, best = pad.offers, _NO_OFFER
    pad.net.anchor = 0
    for i in range(offers.count):
        if offers.score[i] > best and not plays_super_joker(offers.action[i]):
            best, pad.net.anchor = offers.score[i], i
    return offers.score[pad.net.anchor] if offers.count else 0.0


def score(s: Record, r: Record, a: Record, weights: Array, pad: Record) -> int:
    offers, leads, is_script = pad.offers, pad.house.leads, a.own_scorer == a.script
    known = shown = s
    if r.house.is_uncertain or r.house.sways_counts:
        suppose(s, r, a, pad)
        known = shown = pad.house.known
    if r.house.sways_counts:
        shown = pad.house.shown_now
        show_bonuses(shown, known, r)
    has_new_actions = r.house.actions > 0 and nth_house_action(s, r, 0) >= 0
    leads.count = 0
    forget(pad)
    if is_script or has_new_actions:
        call_at(a.script, (shown, r, a, weights, pad))
        if s.phase != ELECTION or (r.house.restricted | r.house.weighed) & _IN_ELECTION:
            _correct(s, known, r, a, pad, 1.0)
    if has_new_actions:
        _weigh_new_actions(s, known, r, a, pad)
    if not is_script:
        offers.count = 0
        call_at(a.own_scorer, (shown, r, a, weights, pad))
        _correct(s, known, r, a, pad, FIRST_PRICE if is_idle(s, r) else price_of_points(s, pad.net))
    usual = offers.best if offers.count else 0.0
    for i in range(leads.count * is_script):
        offer(offers, leads.action[i], usual + leads.score[i])
    if leads.count and not is_script:
        anchor = _set_anchor(pad)
        for number in range(r.house.actions):
            _offer_to_network(s, r, pad, anchor, number)
    return 0
