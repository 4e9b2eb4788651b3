"""Scoring carries, and moves and Super Moves that may take only so many militants."""

from agents.runtime.guide import offer
from agents.scripted.appraisal import exposure, gain, own_parties, value_alone
from sim.kernels.bits import first, has
from sim.kernels.carrying import carriable, carries_left, carry_targets, may_stop
from sim.kernels.effects.move import super_move_limit, super_move_targets
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import CARRY, MOVE, STOP, decode, encode
from sim.kernels.layout import Record


@kernel
def _best_group(
    s: Record, r: Record, a: Record, city: Record, party: int, origin: int, target: int, limit: int
) -> float:
    """The gain from carrying as many of a party as pays best: several may win where one won't."""
    best = -1e9
    for n in range(1, min(s.militants[origin, party], limit) + 1):
        both = gain(s, r, a, city, origin, party, -n) + gain(s, r, a, city, target, party, n)
        best = max(best, both)
    return best


@inlined
def _convoy(
    s: Record, r: Record, a: Record, city: Record, origin: int, leader: int, room: int
) -> float:
    """The gain from taking other parties along: each on its own, or all so as to stand alone."""
    each, crowd, alone = 0.0, 0, 0.0
    parties = s.present[origin] & ~(1 << leader)
    while parties:
        party = first(parties)
        parties &= parties - 1
        if city.group_gain[origin, party] > 0.0:
            each += city.group_gain[origin, party]
            crowd += s.militants[origin, party]
        if has(own_parties(s, r, a), party):
            alone = max(alone, value_alone(s, r, a, city, origin, party))
    if crowd <= room and alone > 0.0:
        alone -= city.weight[origin] * city.value[origin] + city.group_gain[origin, leader]
        return max(each, alone)
    return each * min(room / max(crowd, 1), 1.0)


@kernel
def score_moves_as_groups(s: Record, r: Record, a: Record, city: Record, offers: Record) -> None:
    """Score each offered move again, for all that the carries after it could gain."""
    for origin in range(r.districts):
        for party in range(r.parties):
            city.group_gain[origin, party] = 0.0
    for i in range(offers.count):
        kind, party, origin, target = decode(offers.action[i])
        if kind == MOVE:
            group = _best_group(s, r, a, city, party, origin, target, r.militants_per_move)
            city.group_gain[origin, party] = max(city.group_gain[origin, party], group)
            offers.score[i] = group - exposure(s, city, party)
    for i in range(offers.count):
        kind, party, origin, _ = decode(offers.action[i])
        if kind == MOVE:
            room = max(r.militants_per_move - s.militants[origin, party], 0)
            offers.score[i] += a.convoy * _convoy(s, r, a, city, origin, party, room)
            offers.best = max(offers.best, offers.score[i])


@inlined
def is_limited(r: Record) -> bool:
    """Whether a Super Move may be unable to empty its district."""
    return r.super_move_one_party or r.super_move_militants > 0


@kernel
def limited_super_move_plan(s: Record, r: Record, a: Record, city: Record, origin: int) -> float:
    limit, best, total, crowd = super_move_limit(r), -1.0, 0.0, 0
    parties = (
        s.present[origin] if has(city.voting, origin) else s.present[origin] & own_parties(s, r, a)
    )
    while parties:
        party = first(parties)
        parties &= parties - 1
        group, targets = -1.0, super_move_targets(s, r, origin)
        while targets:
            group = max(group, _best_group(s, r, a, city, party, origin, first(targets), limit))
            targets &= targets - 1
        best = max(best, group)
        if group > 0.0:
            total += group
            crowd += s.militants[origin, party]
    if crowd and not r.super_move_one_party:
        best = max(best, total * min(limit / crowd, 1.0))
    return a.limited_move * best


@kernel
def offer_carries(s: Record, r: Record, a: Record, city: Record, offers: Record) -> None:
    if may_stop(s, r):
        offer(offers, STOP, 1e-6)  # so as not to carry for nothing
    in_groups = a.limited_move > 0.0 and is_limited(r) if s.is_super_move else a.convoy > 0.0
    parties = carriable(s, r)
    while parties:
        party = first(parties)
        parties &= parties - 1
        leaving = gain(s, r, a, city, s.district, party, -1)
        targets = carry_targets(s, r)
        while targets:
            target = first(targets)
            targets &= targets - 1
            if in_groups:
                score = _best_group(s, r, a, city, party, s.district, target, carries_left(s, r))
            else:
                score = leaving + gain(s, r, a, city, target, party, 1)
            offer(offers, encode(CARRY, party, s.district, target), score)
