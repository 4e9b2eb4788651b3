"""The players' hands, and the shared pile that they may be drawn from."""

from sim.kernels.chance import below, draw
from sim.kernels.copying import copy_record
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Key, Record
from sim.limits import MAX_VALUE


@inlined
def add_card(hands: Record, seat: int, rank: int) -> None:
    hands.copies[seat, rank] += 1
    hands.ranks[seat] |= 1 << rank


@inlined
def take_card(s: Record, r: Record, seat: int, value: int) -> None:
    rank = r.rank_of[value + MAX_VALUE]
    s.hands.copies[seat, rank] -= 1
    s.hands.ranks[seat] &= ~((s.hands.copies[seat, rank] == 0) << rank)


@inlined
def known_hands(s: Record, r: Record) -> Record:
    """What all know each seat to hold, if hands are not drawn. Face-down cards still count."""
    return s.hands if r.cards_face_up else s.opening_hands


@inlined
def pick(cards: Array, count: int, key: Key) -> int:
    """Take one of `count` cards at random, and return its rank. `cards` has the copies of each."""
    rank, left = 0, below(key, count)
    while left >= cards[rank]:
        left -= cards[rank]
        rank += 1
    cards[rank] -= 1
    return rank


@kernel
def _shuffle_discards(pile: Record, r: Record) -> None:
    for rank in range(r.ranks):
        pile.count += pile.discards[rank]
        pile.cards[rank], pile.discards[rank] = pile.discards[rank], 0
        for seat in range(r.players):
            pile.at_most[seat, rank] = pile.cards[rank]


@kernel
def set_up_pile(pile: Record, r: Record, key: Key) -> None:
    pile.chance, pile.count = key, 0
    for rank in range(r.ranks):
        pile.discards[rank] = r.card_deck[rank]
    _shuffle_discards(pile, r)


@kernel
def draw_hands(s: Record, r: Record) -> None:
    """Each player in turn, from the starter, fills their hand."""
    pile = s.pile
    for place in range(r.players):
        seat = (s.starter + place) % r.players
        pile.draws[seat] = 0
        while s.hands.count[seat] < r.hand_size:
            if pile.count == 0:
                _shuffle_discards(pile, r)
            if pile.count == 0:
                break
            pile.chance = draw(pile.chance, 0)
            rank = pick(pile.cards, pile.count, pile.chance)
            pile.count -= 1
            pile.at_most[seat, rank] -= 1
            pile.drawn[seat, pile.draws[seat]] = r.card_value[rank]
            pile.draws[seat] += 1
            add_card(s.hands, seat, rank)
            s.hands.count[seat] += 1


@kernel
def _discard(s: Record, r: Record) -> None:
    for seat in range(r.players):
        for rank in range(r.ranks):
            s.pile.discards[rank] += s.opening_hands.copies[seat, rank] - s.hands.copies[seat, rank]


@inlined
def hands_for_round(s: Record, r: Record) -> None:
    if r.shared_pile:
        draw_hands(s, r)
        copy_record(s.opening_hands, s.hands)
    elif r.cards_stay_out:
        copy_record(s.hands, r.first_hands)
        copy_record(s.opening_hands, r.first_hands)


@inlined
def hands_after_count(s: Record, r: Record) -> None:
    if r.shared_pile:
        _discard(s, r)
    if r.shared_pile or r.cards_stay_out:
        copy_record(s.opening_hands, s.hands)
    else:
        copy_record(s.hands, s.opening_hands)
