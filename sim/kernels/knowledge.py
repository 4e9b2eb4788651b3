"""What a player knows."""

from sim.kernels.announcing import may_vote
from sim.kernels.bits import nth
from sim.kernels.election import candidates
from sim.kernels.house import hide_secrets
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import CARD, HIDDEN_VALUE, decode
from sim.kernels.layout import ELECTION, NOBODY, Array, P, Record
from sim.limits import MAX_CARDS


@inlined
def remember(history: Array, s: Record, r: Record, action: int) -> bool:
    """Note an action that is about to be taken. Returns False if `history` is too short."""
    if s.decisions >= len(history):
        return False
    turn = history[s.decisions]
    turn.action, turn.voting, turn.seat = action, may_vote(s, r), s.seat
    turn.candidates = candidates(s, r, s.district) * (s.phase == ELECTION)
    return True


@kernel
def retell(history: Array, s: Record, r: Record, viewer: int, told: Array) -> None:
    """Copy the decisions so far, without the values of the cards that `viewer` cannot see."""
    for i in range(s.decisions):
        told[i] = history[i]
    for i in range(s.decisions if r.cards_face_up else s.face_down_since, s.decisions):
        if decode(told[i].action)[0] == CARD and told[i].seat != viewer:
            told[i].action |= HIDDEN_VALUE


@inlined
def _take_back_face_down(s: Record, r: Record, seat: int) -> None:
    """Only how many lie on each party is left."""
    if r.cards_face_up:
        return
    s.hands.ranks[seat] = s.opening_hands.ranks[seat]
    for rank in range(r.ranks):
        s.hands.copies[seat, rank] = s.opening_hands.copies[seat, rank]
    for party in range(P):
        s.face_down_total[seat, party] = 0


@inlined
def _hide_drawn_hand(s: Record, r: Record, seat: int) -> None:
    """Its unseen cards join those of the pile, and only the ones that lie face up stay its own."""
    s.hands.ranks[seat] = s.opening_hands.ranks[seat] = 0
    for rank in range(r.ranks):
        unseen = s.hands.copies[seat, rank]
        s.pile.cards[rank] += unseen
        s.opening_hands.copies[seat, rank] -= unseen
        s.hands.copies[seat, rank] = s.pile.at_most[seat, rank] = 0
    for i in range(MAX_CARDS):
        s.pile.drawn[seat, i] = 0


@kernel
def hide(s: Record, r: Record, viewer: int) -> None:
    """Erase from a copy of a game all that `viewer` cannot see."""
    s.chance = s.pile.chance = 0
    if r.house.files:
        hide_secrets(s, r, viewer)
    for seat in range(r.players):
        if seat != viewer:
            if not r.open_goals:
                s.main[seat] = s.ally[seat] = NOBODY
            _take_back_face_down(s, r, seat)
            if r.shared_pile:
                _hide_drawn_hand(s, r, seat)
    unseen = 0  # which districts they are is known by elimination; their order is not
    for i in range(s.deck_unseen):
        unseen |= 1 << s.deck[s.deck_top + i]
    for i in range(s.deck_unseen):
        s.deck[s.deck_top + i] = nth(unseen, i)
