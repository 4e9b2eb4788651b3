"""What house rules make an action worth: it is taken in a copy of the game, which is then judged.

Gains are in Representatives of the main party, as the script's scores are. They leave out what the
printed rules do, which the agent's own scorer has counted. The look is one action deep.
"""

import math

from agents.house.supposing import show_bonuses
from agents.scripted.appraisal import appraise_city, appraise_parties, doubt, is_contested, strength
from agents.scripted.election import forecast_odds
from agents.scripted.readings import votes_now
from sim.kernels import hooks, rounds
from sim.kernels.bits import has
from sim.kernels.chance import draw
from sim.kernels.copying import copy_record
from sim.kernels.election import candidates
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_HOUSE_KIND, full_kind
from sim.kernels.layout import CARDS, CITY, ELECTION, NOBODY, Record
from sim.kernels.pieces import elect
from sim.kernels.scoring import rounds_left
from sim.limits import MAX_HOUSE_NUMBER

_PAYMENTS = 12
_ROLLS = 6  # tries of an action that rolls dice


@inlined
def _lead(w: Record, r: Record, a: Record, seat: int) -> float:
    """In the points that house rules give, over the average rival."""
    total = 0
    for each in range(r.players if r.house.hooks[hooks.POINTS] else 0):
        total += hooks.ask(w, r, hooks.POINTS, each, 0, 0) * (r.players * (each == seat) - 1)
    return total / ((r.players - 1) * a.points_unit)


@inlined
def _stake(a: Record, pad: Record, of_prizes: bool, district: int, party: int) -> float:
    """What a party's winning a district is worth: by the house rules, or by the printed ones."""
    if of_prizes:
        return pad.house.prize[district, party]
    return pad.appraisal.utility[party] * a.district_worth[district]


@inlined
def _in_a_district(w: Record, r: Record, a: Record, pad: Record, of_prizes: bool, at: int) -> float:
    city = pad.appraisal
    if w.representative[at] != NOBODY:  # any prize is then among the points
        return 0.0 if of_prizes else _stake(a, pad, False, at, w.representative[at])
    total, useful = doubt(w, a), 0.0
    for party in range(r.parties):
        own = strength(w, a, city.pull[party], at, party, w.militants[at, party])
        total, useful = total + own, useful + own * _stake(a, pad, of_prizes, at, party)
    now = votes_now(w, city, at)
    return (now + (1.0 - now) * a.future * city.goes_on * has(w.in_deck, at)) * useful / total


@kernel
def _prospects(
    game: Record, r: Record, a: Record, pad: Record, of_prizes: bool, parts: int
) -> float:
    """The expected worth of the election under way, and with CITY in `parts`, of all the others."""
    w, total = game, 0.0
    if r.house.sways_counts:
        w = pad.house.shown
        show_bonuses(w, game, r)
    voting = w.district + 0 if w.phase == ELECTION else NOBODY
    if voting != NOBODY and candidates(w, r, voting):
        forecast_odds(w, r, a, pad)
        for party in range(r.parties):
            if has(candidates(w, r, voting), party):
                total += pad.forecast.odds[party] * _stake(a, pad, of_prizes, voting, party)
    for district in range(r.districts if parts & CITY else 0):
        if district != voting:
            total += _in_a_district(w, r, a, pad, of_prizes, district)
    return total


@kernel
def _appraise(known: Record, r: Record, a: Record, pad: Record, parts: int) -> None:
    """Each part once in a decision, and only if it is needed."""
    if not pad.house.appraised:
        appraise_parties(known, r, a, pad.appraisal)
    if parts & ~pad.house.appraised & CITY:
        appraise_city(known, r, a, pad.appraisal)
    pad.house.appraised |= parts


@kernel
def _find_prizes(known: Record, r: Record, a: Record, pad: Record) -> None:
    trial = pad.house.trial
    for district in range(r.districts):
        for party in range(r.parties):
            pad.house.prize[district, party] = 0.0
            if has(known.announced | known.in_deck, district):
                copy_record(trial, known)
                elect(trial, district, party)
                hooks.tell(trial, r, hooks.AFTER_COUNT, district, party)
                pad.house.prize[district, party] = _lead(trial, r, a, known.seat) - pad.house.lead


@kernel
def _begin(known: Record, r: Record, a: Record, pad: Record) -> None:
    house = pad.house
    house.lead = _lead(known, r, a, known.seat)
    for parts in range(len(house.prospects)):
        house.prospects[parts] = math.nan
    if r.house.has_prizes:
        _find_prizes(known, r, a, pad)
        _appraise(known, r, a, pad, CITY)
        house.prizes = _prospects(known, r, a, pad, True, CITY)


@kernel
def _take(trial: Record, known: Record, r: Record, action: int) -> None:
    copy_record(trial, known)
    rounds.handle(trial, r, action)


@kernel
def _without_its_hook(
    known: Record, r: Record, a: Record, pad: Record, action: int, parts: int
) -> float:
    """The prospects that an action would leave if the house rules did nothing after it."""
    house = pad.house
    if full_kind(action) < FIRST_HOUSE_KIND:
        _take(house.trial, known, r, action)
        return _prospects(house.trial, r, a, pad, False, parts)
    if math.isnan(house.prospects[parts]):
        house.prospects[parts] = _prospects(known, r, a, pad, False, parts)
    return house.prospects[parts]


@kernel
def _worth_of_spending(trial: Record, known: Record, r: Record, a: Record) -> float:
    """The average points for what the seat has spent in a trial, such as its gold.

    A rule such as "a point for each full 3" makes most payments look free, though they add up.
    So this asks what many times as much would score.
    """
    seat, worth = known.seat, 0
    for state in range(r.house.purses):
        cell = r.house.purse[state] + seat
        before, after = known.house.cell[cell], trial.house.cell[cell]
        if after < before:
            trial.house.cell[cell] = min(after + _PAYMENTS * (before - after), MAX_HOUSE_NUMBER)
            worth += hooks.ask(trial, r, hooks.POINTS, seat, 0, 0)
            trial.house.cell[cell] = after
            worth -= hooks.ask(trial, r, hooks.POINTS, seat, 0, 0)
    return worth / (_PAYMENTS * a.points_unit)


@inlined
def _try(known: Record, r: Record, a: Record, pad: Record, action: int, roll: int) -> float:
    house, trial, parts = pad.house, pad.house.trial, 0
    _take(trial, known, r, action)
    if has(r.house.followed, full_kind(action)):
        trial.house.chance, r.house.touched = draw(known.house.chance, roll), 0
        hooks.tell(trial, r, hooks.AFTER, action, 0)
        parts = CITY | CARDS if r.house.sways_counts else r.house.touched
    if parts == CARDS and not is_contested(r, candidates(known, r, known.district)):
        parts = 0
    if trial.fault:  # the real game will name it, if the action is ever taken
        return 0.0
    gain = _lead(trial, r, a, known.seat) - house.lead
    if gain <= 0.0 and r.house.hooks[hooks.POINTS] and rounds_left(known, r):
        gain = min(gain, -_worth_of_spending(trial, known, r, a))
    if r.house.has_prizes:
        gain += _prospects(trial, r, a, pad, True, CITY) - house.prizes
    if parts:
        _appraise(known, r, a, pad, parts)
        gain += _prospects(trial, r, a, pad, False, parts)
        gain -= _without_its_hook(known, r, a, pad, action, parts)
    return gain


@inlined
def forget(pad: Record) -> None:
    """Call before the first `gain_of` of a decision."""
    pad.house.tried = pad.house.appraised = 0


@kernel
def gain_of(known: Record, r: Record, a: Record, pad: Record, action: int) -> float:
    house, kind = pad.house, full_kind(action)
    if not house.tried:
        _begin(known, r, a, pad)
    if not has(house.tried & r.house.alike, kind):
        rolls, total = _ROLLS if r.house.rolls_dice else 1, 0.0
        for roll in range(rolls):
            total += _try(known, r, a, pad, action, roll)
        house.gain[kind] = total / rolls
    house.tried |= 1 << kind
    return house.gain[kind]
