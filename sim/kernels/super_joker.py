"""The Super Joker's four effects; a Super Move goes on in `carrying`.

See `movement` for the three sorts of function.
"""

from sim.kernels.bits import has, nth, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import (
    ASSASSINATE,
    PLACE,
    SUPER_MOVE,
    SUPER_RECRUIT,
    decode,
    encode,
)
from sim.kernels.layout import CARRYING, MOVEMENT, PLACING, Record
from sim.kernels.pieces import (
    add_to_agenda,
    put_under_deck,
    recruit_militant,
    remove_representative,
)

_NO_LIMIT = 1 << 20


@inlined
def uses_left(s: Record, r: Record, seat: int) -> int:
    """How many more times a seat may play a card that it has not lost."""
    return (r.super_joker_uses or _NO_LIMIT) - s.super_jokers_played[seat]


@inlined
def may_play(s: Record, r: Record, effect: int) -> bool:
    """Whether the seat to act holds the card and this effect is allowed."""
    return has(s.super_jokers, s.seat) & has(r.super_joker_effects, effect)


@inlined
def super_move_targets(s: Record, r: Record, origin: int) -> int:
    return r.super_move_targets[origin]


@inlined
def super_move_origins(s: Record, r: Record) -> int:
    origins = 0
    for district in range(r.districts if may_play(s, r, SUPER_MOVE) else 0):
        has_targets = super_move_targets(s, r, district) != 0
        origins |= ((s.present[district] != 0) & has_targets) << district
    return origins


@inlined
def super_move_limit(r: Record) -> int:
    """The most militants that it may carry."""
    return r.super_move_militants or _NO_LIMIT


@inlined
def placeable(s: Record, r: Record) -> int:
    """The parties that a Super Recruit may place."""
    return s.in_reserve


@inlined
def place_targets(s: Record, r: Record) -> int:
    return (1 << r.districts) - 1


@inlined
def may_super_recruit(s: Record, r: Record) -> bool:
    return may_play(s, r, SUPER_RECRUIT) and placeable(s, r) != 0 and place_targets(s, r) != 0


@inlined
def assassination_targets(s: Record, r: Record) -> int:
    return s.represented if may_play(s, r, ASSASSINATE) else 0


@kernel
def nth_super_joker(s: Record, r: Record, n: int) -> int:
    """The effects played in the movement phase."""
    origins, victims = super_move_origins(s, r), assassination_targets(s, r)
    if n < size(origins):
        return encode(SUPER_MOVE, 0, nth(origins, n), 0)
    n -= size(origins)
    if may_super_recruit(s, r):
        if n == 0:
            return SUPER_RECRUIT
        n -= 1
    if n < size(victims):
        district = nth(victims, n)
        return encode(ASSASSINATE, s.representative[district], 0, district)
    return ~(n - size(victims))


@kernel
def nth_place(s: Record, r: Record, n: int) -> int:
    parties, targets = placeable(s, r), place_targets(s, r)
    places = size(parties) * size(targets)
    if n >= places:
        return ~(n - places)
    target, party = divmod(n, size(parties))
    return encode(PLACE, nth(parties, party), 0, nth(targets, target))


@inlined
def _play_the_card(s: Record, r: Record) -> None:
    s.super_jokers &= ~(1 << s.seat)
    s.super_jokers_played[s.seat] += 1
    if uses_left(s, r, s.seat) == 0:
        s.super_jokers_lost |= 1 << s.seat


@inlined
def _end_effect(s: Record, r: Record) -> bool:
    s.phase = MOVEMENT
    return r.super_joker_takes_turn


@inlined
def super_ballot(s: Record, r: Record, action: int) -> bool:
    _, party, _, _ = decode(action)
    _play_the_card(s, r)
    s.face_up_total[party] += r.super_ballot_value
    s.ballots[party] += 1
    return r.super_joker_takes_turn


@inlined
def super_move(s: Record, r: Record, action: int) -> bool:
    _, _, origin, _ = decode(action)
    _play_the_card(s, r)
    s.phase, s.district, s.steps, s.is_super_move = CARRYING, origin, 0, True
    return False


@inlined
def super_recruit(s: Record, r: Record, action: int) -> bool:
    _play_the_card(s, r)
    s.phase, s.steps = PLACING, r.super_recruit_count
    return False


@inlined
def place(s: Record, r: Record, action: int) -> bool:
    _, party, _, district = decode(action)
    recruit_militant(s, party, district)
    s.steps -= 1
    return (s.steps == 0 or placeable(s, r) == 0) and _end_effect(s, r)


@inlined
def assassinate(s: Record, r: Record, action: int) -> bool:
    _, _, _, district = decode(action)
    _play_the_card(s, r)
    s.super_jokers_lost |= 1 << s.seat
    remove_representative(s, district)
    if r.re_election_in_deck:
        put_under_deck(s, district)
    else:
        add_to_agenda(s, district)
    return _end_effect(s, r)
