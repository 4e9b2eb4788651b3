"""Sampling a full state that looks, to the searcher, exactly like the real one."""

from agents.runtime.jit import call_at
from agents.runtime.maths import rough_exp2
from agents.search.inference import infer_parties
from sim.kernels.bits import has
from sim.kernels.cards import add_card, pick
from sim.kernels.chance import draw, fraction
from sim.kernels.copying import copy_record
from sim.kernels.election import lay_card
from sim.kernels.house import guess_secrets
from sim.kernels.jit import inlined, kernel
from sim.kernels.knowledge import hide
from sim.kernels.layout import Array, Key, Record
from sim.kernels.pieces import shuffle_unseen

_ATTEMPTS = 8
_HOUSE_STREAM = 1 << 30  # past any index that a search draws with
_CARD_LEAN = 2.0  # log2 odds, per typical card, that high cards go on a seat's own parties
_HANDS_STREAM = 2**64 - 1  # no other draw from the same key has this index


@kernel
def look(s: Record, r: Record, a: Record, weights: Array, pad: Record, history: Array) -> None:
    """Put the acting seat's view in the pad. A search reads `s` no further."""
    copy_record(pad.seen, s)
    hide(pad.seen, r, s.seat)
    if not a.reader:
        infer_parties(pad.seen, r, a, history, pad.beliefs)
        return
    call_at(a.reader, (pad.seen, r, a, weights, pad, history))
    for seat in range(r.players):
        for party in range(r.parties):
            pad.beliefs.main_odds[seat, party] = pad.reading.main[seat, party] if a.infer else 1.0
            pad.beliefs.ally_odds[seat, party] = pad.reading.ally[seat, party] if a.infer else 1.0


@kernel
def _lottery(beliefs: Record, entries: int, key: Key) -> int:
    """Draw an entry of `beliefs.lottery` in proportion to its weight."""
    total = 0.0
    for i in range(entries):
        total += beliefs.lottery[i]
    ticket, winner = total * fraction(key), 0
    for i in range(entries):
        if beliefs.lottery[i] > 0.0 and ticket >= 0.0:
            winner = i
        ticket -= beliefs.lottery[i]
    return winner


@kernel
def _sample_parties(w: Record, r: Record, beliefs: Record, key: Key) -> None:
    # Main parties differ. Redrawing all on a clash is exact; the last attempt avoids clashes.
    for attempt in range(_ATTEMPTS):
        mine = taken = 1 << w.main[w.seat]
        clash = False
        for seat in range(r.players):
            if seat != w.seat and not clash:
                barred = taken if attempt == _ATTEMPTS - 1 else mine
                for party in range(r.parties):
                    odds = beliefs.main_odds[seat, party]
                    beliefs.lottery[party] = 0.0 if has(barred, party) else odds
                key = draw(key, 0)
                w.main[seat] = _lottery(beliefs, r.parties, key)
                clash = has(taken, w.main[seat])
                taken |= 1 << w.main[seat]
        if not clash:
            break
    for seat in range(r.players):
        if seat != w.seat:
            for party in range(r.parties):
                beliefs.lottery[party] = beliefs.ally_odds[seat, party] * (party != w.main[seat])
            w.ally[seat] = _lottery(beliefs, r.parties, draw(key, 1 + seat))


@kernel
def _sample_hands(w: Record, r: Record, held: Array, key: Key) -> None:
    """Share the unseen cards out between the shared pile and the others' hands.

    A card that was not among the discards when they were last shuffled can only be in a hand.
    """
    pile, in_hands, in_pile = w.pile, 0, 0
    for rank in range(r.ranks):
        unseen = pile.cards[rank]
        pile.cards[rank] = min(unseen, pile.at_most[w.seat, rank])
        held[rank] = unseen - pile.cards[rank]
        in_hands, in_pile = in_hands + held[rank], in_pile + pile.cards[rank]
    for left in range(in_pile, pile.count, -1):
        key = draw(key, 0)
        held[pick(pile.cards, left, key)] += 1
        in_hands += 1
    for seat in range(r.players):
        count = w.hands.count[seat] + 0
        for party in range(r.parties):
            count += w.face_down[seat, party]
        for _ in range(count * (seat != w.seat)):
            key = draw(key, 0)
            rank, in_hands = pick(held, in_hands, key), in_hands - 1
            add_card(w.hands, seat, rank)
            add_card(w.opening_hands, seat, rank)
    pile.chance = draw(key, 1)


@kernel
def _sample_cards(w: Record, r: Record, a: Record, beliefs: Record, key: Key) -> None:
    for seat in range(r.players):
        for party in range(r.parties):
            for _ in range(w.face_down[seat, party] * (seat != w.seat)):
                own = party == w.main[seat] or party == w.ally[seat]
                lean = a.infer * (_CARD_LEAN if own else -_CARD_LEAN) / a.typical_card
                for rank in range(r.ranks):
                    odds = rough_exp2(lean * r.card_value[rank])
                    beliefs.lottery[rank] = odds * w.hands.copies[seat, rank]
                key = draw(key, 0)
                lay_card(w, r, seat, party, r.card_value[_lottery(beliefs, r.ranks, key)])


@kernel
def fill_in(w: Record, r: Record, a: Record, beliefs: Record, scratch: Record, key: Key) -> None:
    """Guess all that `hide` has erased from a game."""
    if not r.open_goals:
        _sample_parties(w, r, beliefs, draw(key, 0))
    if r.shared_pile:
        _sample_hands(w, r, beliefs.held, draw(key, _HANDS_STREAM))
    _sample_cards(w, r, a, beliefs, draw(key, 1))
    shuffle_unseen(w, draw(key, 2))
    w.chance = draw(key, 3)
    if r.house.files:
        guess_secrets(w, r, scratch, draw(key, _HOUSE_STREAM))


@inlined
def sample_world(r: Record, a: Record, pad: Record, key: Key) -> None:
    """Make the pad's world: its view, with all that the view lacks filled in."""
    copy_record(pad.world, pad.seen)
    fill_in(pad.world, r, a, pad.beliefs, pad.house.trial, key)
