"""The Super Joker's four effects. See `movement` for what the `nth_...` functions return."""

from sim.kernels.bits import has, nth, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    ASSASSINATE,
    CARRY,
    CARRYING,
    NOBODY,
    PLACE,
    PLACING,
    STOP,
    SUPER_MOVE,
    SUPER_RECRUIT,
    Record,
    encode,
)
from sim.kernels.pieces import add_to_agenda, move_militant, put_under_deck, recruit_militant


@inlined
def may_play(s: Record, r: Record, effect: int) -> bool:
    """Whether the seat to act holds the card and this effect is allowed."""
    return has(s.super_jokers, s.seat) & has(r.super_joker_effects, effect)


@inlined
def super_move_origins(s: Record, r: Record) -> int:
    origins = 0
    for district in range(r.districts):
        origins |= ((s.present[district] != 0) & (r.degree[district] > 0)) << district
    return origins


@kernel
def nth_super_joker(s: Record, r: Record, n: int) -> int:
    """The effects played in the movement phase."""
    if may_play(s, r, SUPER_MOVE):
        origins = super_move_origins(s, r)
        if n < size(origins):
            return encode(SUPER_MOVE, 0, nth(origins, n), 0)
        n -= size(origins)
    if may_play(s, r, SUPER_RECRUIT) and s.in_reserve:
        if n == 0:
            return SUPER_RECRUIT
        n -= 1
    if may_play(s, r, ASSASSINATE):
        if n < size(s.represented):
            district = nth(s.represented, n)
            return encode(ASSASSINATE, s.representative[district], 0, district)
        n -= size(s.represented)
    return ~n


@kernel
def nth_carry(s: Record, r: Record, n: int) -> int:
    parties, targets = s.present[s.district], r.super_move_targets[s.district]
    carries = size(parties) * size(targets)
    if n < carries:
        target, party = divmod(n, size(parties))
        return encode(CARRY, nth(parties, party), s.district, nth(targets, target))
    n -= carries
    if s.steps == 0:
        return ~n
    return STOP if n == 0 else ~(n - 1)


@kernel
def nth_place(s: Record, r: Record, n: int) -> int:
    district, party = divmod(n, size(s.in_reserve))
    if district < r.districts:
        return encode(PLACE, nth(s.in_reserve, party), 0, district)
    return ~(n - size(s.in_reserve) * r.districts)


@inlined
def super_ballot(s: Record, r: Record, party: int) -> None:
    s.face_up_total[party] += r.super_ballot_value
    s.ballots[party] += 1


@inlined
def begin_super_move(s: Record, origin: int) -> None:
    s.phase, s.district, s.steps = CARRYING, origin, 0


@inlined
def carry(s: Record, party: int, target: int) -> bool:
    """Returns whether the Super Move is over."""
    move_militant(s, party, s.district, target)
    s.steps += 1
    return s.present[s.district] == 0


@inlined
def begin_super_recruit(s: Record, r: Record) -> None:
    s.phase, s.steps = PLACING, r.super_recruit_count


@inlined
def place(s: Record, party: int, district: int) -> bool:
    """Returns whether the Super Recruit is over."""
    recruit_militant(s, party, district)
    s.steps -= 1
    return s.steps == 0 or s.in_reserve == 0


@inlined
def assassinate(s: Record, r: Record, district: int) -> None:
    s.representatives[s.representative[district]] -= 1
    s.representative[district] = NOBODY
    s.represented &= ~(1 << district)
    s.super_jokers_lost |= 1 << s.seat
    if r.re_election_in_deck:
        put_under_deck(s, district)
    else:
        add_to_agenda(s, district)
