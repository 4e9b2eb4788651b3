"""The order of play: whose turn it is, what is legal, and what an action does."""

from sim.kernels import super_joker
from sim.kernels.bits import has
from sim.kernels.election import count, nth_election_play, play_card, play_joker
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    ASSASSINATE,
    CARD,
    CARRY,
    CARRYING,
    COUNT,
    ELECTION,
    GAME_OVER,
    JOKER,
    MOVE,
    MOVEMENT,
    PASS,
    PLACE,
    PLACING,
    RECRUIT,
    ROUND_OVER,
    SUPER_BALLOT,
    SUPER_MOVE,
    SUPER_RECRUIT,
    D,
    P,
    Record,
    decode,
)
from sim.kernels.movement import nth_movement
from sim.kernels.pieces import add_to_agenda, move_militant, recruit_militant
from sim.kernels.scoring import has_ended
from sim.limits import MAX_LEGAL, MAX_VALUE


@inlined
def nth_legal(s: Record, r: Record, n: int) -> int:
    """The n-th legal action. Counting and picking share this one walk, and no list is built."""
    if s.phase == ELECTION:
        return nth_election_play(s, r, n)
    if s.phase == MOVEMENT:
        action = nth_movement(s, r, n)
        if action < 0 and has(s.super_jokers, s.seat):
            return super_joker.nth_super_joker(s, r, ~action)
        return action
    if s.phase == CARRYING:
        return super_joker.nth_carry(s, r, n)
    if s.phase == PLACING:
        return super_joker.nth_place(s, r, n)
    return ~n


@inlined
def count_legal(s: Record, r: Record) -> int:
    return MAX_LEGAL - ~nth_legal(s, r, MAX_LEGAL)


@inlined
def _open_next_election(s: Record, r: Record) -> None:
    if s.agenda_done == s.agenda_size:
        s.phase = ROUND_OVER
        return
    s.district = s.agenda[s.agenda_done]
    s.seat, s.turns_left = s.starter, r.card_turns
    s.phase = ELECTION if s.present[s.district] and r.card_turns else COUNT


@inlined
def _end_turn(s: Record, r: Record) -> None:
    s.seat = s.seat + 1 if s.seat + 1 < r.players else 0
    s.turns_left -= 1
    if s.turns_left == 0:
        if s.phase == ELECTION:
            s.phase = COUNT
        else:
            _open_next_election(s, r)


@kernel
def _announce(s: Record, r: Record) -> None:
    s.agenda_size = s.agenda_done = 0
    for _ in range(min(r.districts_per_round, s.deck_size)):
        district = s.deck[s.deck_top]
        s.deck_top = (s.deck_top + 1) % D
        s.deck_size -= 1
        s.deck_unseen = max(s.deck_unseen - 1, 0)
        s.in_deck &= ~(1 << district)
        add_to_agenda(s, district)
    for seat in range(P):
        s.hand[seat] = s.known_hand[seat] = r.full_hand
    s.jokers = (1 << r.players) - 1 if r.joker_value else 0
    s.super_jokers = r.super_joker_seats & ~s.super_jokers_lost
    s.seat = s.starter = s.round_number % r.players
    s.round_number += 1
    s.phase, s.turns_left = MOVEMENT, r.movement_turns
    if s.turns_left == 0:
        _open_next_election(s, r)


@kernel
def _use_super_joker(s: Record, r: Record, action: int) -> bool:
    """Play the card, or take one of its steps. Returns whether its effect is complete."""
    kind, party, origin, target = decode(action)
    s.super_jokers &= ~(1 << s.seat)
    if kind == SUPER_BALLOT:
        super_joker.super_ballot(s, r, party)
        return True
    if kind == SUPER_MOVE:
        super_joker.begin_super_move(s, origin)
        return False
    if kind == SUPER_RECRUIT:
        super_joker.begin_super_recruit(s, r)
        return False
    if kind == CARRY and not super_joker.carry(s, party, target):
        return False
    if kind == PLACE and not super_joker.place(s, party, target):
        return False
    if kind == ASSASSINATE:
        super_joker.assassinate(s, r, target)
    s.phase = MOVEMENT
    return True


@inlined
def act(s: Record, r: Record, action: int) -> None:
    """Take a legal action, stopping before any count or announcement that follows."""
    kind, party, origin, target = decode(action)
    s.decisions += 1
    if kind == CARD:
        play_card(s, r, party, origin - MAX_VALUE)
    elif kind == MOVE:
        move_militant(s, party, origin, target)
    elif kind == JOKER:
        play_joker(s, r, party)
    elif kind == RECRUIT:
        recruit_militant(s, party, target)
    elif kind != PASS and not (_use_super_joker(s, r, action) and r.super_joker_takes_turn):
        return
    _end_turn(s, r)


@inlined
def is_automatic(s: Record) -> bool:
    """Whether the game's next step needs no decision."""
    return s.phase == COUNT or s.phase == ROUND_OVER


@kernel
def proceed(s: Record, r: Record) -> None:
    """Take one automatic step: count an election, announce a round or end the game."""
    if s.phase == COUNT:
        count(s, r)
        _open_next_election(s, r)
    elif has_ended(s, r) or s.round_number == r.max_rounds:
        s.phase = GAME_OVER
    else:
        _announce(s, r)


@kernel
def apply(s: Record, r: Record, action: int) -> None:
    """Take a legal action and play on to the next decision, or the end."""
    act(s, r, action)
    while is_automatic(s):
        proceed(s, r)
