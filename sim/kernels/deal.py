"""Set-up: secret parties, militants from the bag and the deck of districts."""

from sim.kernels import hooks
from sim.kernels.bits import nth, size
from sim.kernels.cards import set_up_pile
from sim.kernels.chance import (
    BAG_STREAM,
    DECK_STREAM,
    HOUSE_STREAM,
    LOTS_STREAM,
    PARTIES_STREAM,
    PILE_STREAM,
    below,
    draw,
)
from sim.kernels.copying import copy_record
from sim.kernels.election import clear_table
from sim.kernels.jit import kernel
from sim.kernels.layout import NO_FAULT, NOBODY, ROUND_OVER, D, Key, P, Record
from sim.kernels.pieces import add_militant, put_under_deck, shuffle_unseen
from sim.limits import MAX_EFFECTS


@kernel
def _draw_parties(s: Record, r: Record, key: Key) -> None:
    everyone = free = (1 << r.parties) - 1
    for seat in range(r.players):
        main = nth(free, below(draw(key, 2 * seat), size(free)))
        free &= ~(1 << main)
        s.main[seat] = main
        s.ally[seat] = nth(everyone & ~(1 << main), below(draw(key, 2 * seat + 1), r.parties - 1))


@kernel
def _deal_militants(s: Record, r: Record, key: Key) -> None:
    for party in range(P):  # the reserves stand in for the bag
        s.reserve[party] = r.starting_militants if party < r.parties else 0
    district = 0
    for in_bag in range(r.parties * r.starting_militants, 0, -1):
        pawn = below(draw(key, in_bag), in_bag)
        party = 0
        for passed in range(P - 1):
            pawn -= s.reserve[passed]
            party += pawn >= 0
        s.reserve[party] -= 1
        add_militant(s, district, party)
        district = district + 1 if district + 1 < r.districts else 0
    for party in range(r.parties):
        s.reserve[party] = r.supply - r.starting_militants
    s.in_reserve = (1 << r.parties) - 1 if r.supply > r.starting_militants else 0


@kernel
def _clear_house_state(house: Record, r: Record, key: Key) -> None:
    house.chance, house.free_actions = key, 0
    for file in range(r.house.files):
        house.rolls[file] = 0
    for cell in range(r.house.cells):
        house.cell[cell] = 0


@kernel
def deal(s: Record, r: Record, key: Key) -> None:
    """Set a game up in `s`, whatever it held, ready for round 1 to be announced."""
    for district in range(D):
        s.representative[district] = NOBODY
        s.postponed[district] = s.present[district] = 0
        for party in range(P):
            s.militants[district, party] = s.vignette[district, party] = 0
    for party in range(P):
        s.representatives[party] = 0
    for seat in range(P):
        s.super_jokers_played[seat] = s.effects_spent[seat] = s.back_in[seat] = s.paid[seat] = 0
        for effect in range(MAX_EFFECTS):
            s.effects_played[seat, effect] = 0
    copy_record(s.hands, r.first_hands)
    copy_record(s.opening_hands, r.first_hands)
    if r.shared_pile:
        set_up_pile(s.pile, r, draw(key, PILE_STREAM))
    s.announced = s.in_deck = s.represented = s.super_jokers_lost = 0
    s.round_number = s.decisions = s.deck_top = s.deck_size = s.elected = 0
    s.fault = NO_FAULT
    clear_table(s)
    _draw_parties(s, r, draw(key, PARTIES_STREAM))
    _deal_militants(s, r, draw(key, BAG_STREAM))
    for district in range(r.districts):
        put_under_deck(s, district)
    s.deck_unseen = r.districts
    shuffle_unseen(s, draw(key, DECK_STREAM))
    s.chance = draw(key, LOTS_STREAM)
    s.phase, s.seat, s.starter = ROUND_OVER, 0, 0
    if r.house.files:
        _clear_house_state(s.house, r, draw(key, HOUSE_STREAM))
    hooks.tell(s, r, hooks.SET_UP, 0, 0)
