"""Holding the Super Joker: who may play which effect, at what price, and when it comes back."""

from sim.kernels.bits import has
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_EFFECT
from sim.kernels.layout import FOR_GOOD, Record

NO_LIMIT = 1 << 20


@inlined
def uses_left(s: Record, r: Record, seat: int) -> int:
    """How many more times a seat may play a card that it has not lost."""
    return (r.super_joker_uses or NO_LIMIT) - s.super_jokers_played[seat]


@inlined
def effect_uses_left(s: Record, r: Record, seat: int, kind: int) -> int:
    effect = kind - FIRST_EFFECT
    own = (r.uses[effect] or NO_LIMIT) - s.effects_played[seat, effect]
    return min(own, uses_left(s, r, seat))


@inlined
def effects_left(s: Record, r: Record, seat: int) -> int:
    """The set of kinds that a seat's card may still be played for."""
    return (r.super_joker_effects & ~s.effects_spent[seat]) << FIRST_EFFECT


@inlined
def may_play(s: Record, r: Record, kind: int) -> bool:
    """Whether the seat to act holds the card, and may play it for this effect."""
    return has(s.super_jokers, s.seat) & has(effects_left(s, r, s.seat), kind)


@inlined
def rounds_of_rest(s: Record, seat: int) -> int:
    """How many rounds after this one a seat must go without its card."""
    return max(s.back_in[seat] - s.round_number - 1, 0)


@inlined
def play_the_card(s: Record, r: Record, kind: int) -> None:
    seat, effect = s.seat, kind - FIRST_EFFECT
    s.super_jokers &= ~(1 << seat)
    s.super_jokers_played[seat] += 1
    s.effects_played[seat, effect] += 1
    s.effects_spent[seat] |= (s.effects_played[seat, effect] == r.uses[effect]) << effect
    s.paid[seat] += r.cost[effect]
    s.back_in[seat] = s.round_number + 1 + r.rest[effect]
    s.super_jokers_lost |= ((uses_left(s, r, seat) == 0) | (r.rest[effect] == FOR_GOOD)) << seat


@kernel
def return_super_jokers(s: Record, r: Record) -> None:
    s.super_jokers = r.super_joker_seats & ~s.super_jokers_lost
    for seat in range(r.players if s.super_jokers else 0):
        s.super_jokers &= ~((s.back_in[seat] > s.round_number) << seat)
