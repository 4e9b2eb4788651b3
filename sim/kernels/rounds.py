"""The order of play: what is legal, what an action does, and the steps that need no decision."""

from sim.kernels import carrying, election, kinds, movement, super_joker, turns
from sim.kernels.announcing import announce
from sim.kernels.bits import has
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    ANNOUNCING,
    CARRYING,
    COUNT,
    ELECTION,
    GAME_OVER,
    MOVEMENT,
    NO_ACTION,
    PLACING,
    ROUND_OVER,
    UNKNOWN_KIND,
    P,
    Record,
)
from sim.kernels.scoring import has_ended, is_last_round

BEYOND = 1 << 30  # more actions than any position has


@inlined
def nth_legal(s: Record, r: Record, n: int) -> int:
    """The n-th legal action. Counting and picking share this one walk, and no list is built."""
    if s.phase == ELECTION:
        return election.nth_election_play(s, r, n)
    if s.phase == MOVEMENT:
        action = movement.nth_movement(s, r, n)
        if action < 0 and has(s.super_jokers, s.seat):
            return super_joker.nth_super_joker(s, r, ~action)
        return action
    if s.phase == CARRYING:
        return carrying.nth_carry(s, r, n)
    if s.phase == PLACING:
        return super_joker.nth_place(s, r, n)
    return ~n


@inlined
def count_legal(s: Record, r: Record) -> int:
    return BEYOND - ~nth_legal(s, r, BEYOND)


@kernel
def legal_action(s: Record, r: Record, n: int) -> int:
    """`nth_legal` away from the hot path, so that it is compiled once."""
    return nth_legal(s, r, n)


@kernel
def is_legal(s: Record, r: Record, action: int) -> bool:
    for n in range(BEYOND):
        legal = legal_action(s, r, n)
        if legal < 0 or legal == action:
            break
    return legal >= 0


@inlined
def _open_next_election(s: Record, r: Record) -> None:
    if s.agenda_done >= s.agenda_size:
        s.phase = ROUND_OVER
        return
    s.district = s.agenda[s.agenda_done]
    s.seat, s.turns_left = s.starter, r.card_turns
    s.phase = ELECTION if election.candidates(s, r, s.district) and r.card_turns else COUNT


@inlined
def _end_movement(s: Record, r: Record) -> None:
    if r.announce_late:
        s.phase = ANNOUNCING
    else:
        _open_next_election(s, r)


@inlined
def _end_turn(s: Record, r: Record) -> None:
    s.seat = turns.next_seat(s, r, s.seat, s.turns_left)
    s.turns_left -= 1
    if s.turns_left == 0:
        if s.phase == ELECTION:
            s.phase = COUNT
        else:
            _end_movement(s, r)


@kernel
def _begin_round(s: Record, r: Record) -> None:
    s.round_number += 1
    s.agenda_size = s.agenda_done = 0
    if not r.announce_late:
        announce(s, r)
    for seat in range(P):
        s.hand[seat] = s.known_hand[seat] = r.full_hand
    election.return_jokers(s, r)
    s.super_jokers = r.super_joker_seats & ~s.super_jokers_lost
    s.seat = s.starter = turns.starter(s, r)
    s.phase, s.turns_left = MOVEMENT, r.movement_turns
    if s.turns_left == 0:
        _end_movement(s, r)


@inlined
def _handle(s: Record, r: Record, action: int) -> bool:
    """Hand an action to its kind's handler, commonest first. Returns whether the turn is over."""
    kind, _, _, _ = kinds.decode(action)
    if kind == kinds.CARD:
        return election.play_card(s, r, action)
    if kind == kinds.MOVE:
        return movement.move(s, r, action)
    if kind == kinds.JOKER:
        return election.play_joker(s, r, action)
    if kind == kinds.RECRUIT:
        return movement.recruit(s, r, action)
    if kind == kinds.PASS:
        return True
    if kind == kinds.SUPER_BALLOT:
        return super_joker.super_ballot(s, r, action)
    if kind == kinds.CARRY:
        return carrying.carry(s, r, action)
    if kind == kinds.STOP:
        return carrying.stop(s, r, action)
    if kind == kinds.SUPER_MOVE:
        return super_joker.super_move(s, r, action)
    if kind == kinds.PLACE:
        return super_joker.place(s, r, action)
    if kind == kinds.SUPER_RECRUIT:
        return super_joker.super_recruit(s, r, action)
    if kind == kinds.ASSASSINATE:
        return super_joker.assassinate(s, r, action)
    s.fault = UNKNOWN_KIND if action >= 0 else NO_ACTION
    return False


@inlined
def act(s: Record, r: Record, action: int) -> None:
    """Take a legal action, stopping before any count or new round that follows."""
    s.decisions += 1
    if _handle(s, r, action):
        _end_turn(s, r)


@inlined
def is_automatic(s: Record) -> bool:
    """Whether the game's next step needs no decision."""
    return COUNT <= s.phase <= ROUND_OVER


@kernel
def proceed(s: Record, r: Record) -> None:
    """Take one automatic step: a count, a late announcement, a new round or the end."""
    if s.phase == COUNT:
        election.count(s, r)
        _open_next_election(s, r)
    elif s.phase == ANNOUNCING:
        announce(s, r)
        _open_next_election(s, r)
    elif s.round_number and (has_ended(s, r) or is_last_round(s, r)):
        s.phase = GAME_OVER
    else:
        _begin_round(s, r)


@kernel
def apply(s: Record, r: Record, action: int) -> None:
    """Take a legal action and play on to the next decision, or the end."""
    act(s, r, action)
    while is_automatic(s):
        proceed(s, r)
