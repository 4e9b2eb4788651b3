"""Turning up the districts that vote in a round."""

from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ELECTION, D, Record
from sim.kernels.pieces import add_to_agenda


@kernel
def announce(s: Record, r: Record) -> None:
    """Districts that an assassination has already added to the round vote after these."""
    added = s.agenda_size
    for _ in range(min(r.districts_per_round, s.deck_size)):
        district = s.deck[s.deck_top]
        s.deck_top = (s.deck_top + 1) % D
        s.deck_size -= 1
        s.deck_unseen = max(s.deck_unseen - 1, 0)
        s.in_deck &= ~(1 << district)
        add_to_agenda(s, district)
        for i in range(s.agenda_size - 1, s.agenda_size - 1 - added, -1):
            s.agenda[i - 1], s.agenda[i] = s.agenda[i], s.agenda[i - 1]


@inlined
def is_pending(s: Record, r: Record) -> bool:
    """Whether the seat to act has yet to see this round's districts."""
    return r.announce_late and s.phase != ELECTION


@inlined
def may_come_up(s: Record, r: Record) -> tuple[int, float]:
    """The districts of the deck that may yet be announced this round, and each one's chance."""
    if not is_pending(s, r):
        return 0, 0.0
    districts, cards = 0, min(max(s.deck_unseen, r.districts_per_round), s.deck_size)
    for i in range(cards):
        districts |= 1 << s.deck[(s.deck_top + i) % D]
    return districts, min(r.districts_per_round / max(cards, 1), 1.0)


@inlined
def may_vote(s: Record, r: Record) -> int:
    """The districts that may yet vote this round, as far as anyone can tell."""
    return s.announced | may_come_up(s, r)[0]
