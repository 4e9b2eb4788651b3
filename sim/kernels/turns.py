"""Whose turn it is, within a movement phase or an election."""

from sim.kernels.bits import has
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ELECTION, Record


@inlined
def starter(s: Record, r: Record) -> int:
    """The seat that starts the round that has just begun."""
    if r.starter_by_lot:
        return below(draw(s.chance, s.round_number), r.players)
    return (s.round_number - 1) % r.players


@inlined
def next_seat(s: Record, r: Record, seat: int, turns_left: int) -> int:
    """Who follows `seat`, which acts when `turns_left` turns are left, its own included."""
    if r.snake_order:
        taken = (r.card_turns if s.phase == ELECTION else r.movement_turns) - turns_left + 1
        lap, place = divmod(taken, r.players)
        if place == 0:
            return seat
        if lap % 2:
            return (seat - 1) % r.players
    return seat + 1 if seat + 1 < r.players else 0


@inlined
def goes_on_until_all_pass(s: Record, r: Record) -> bool:
    """`turns_left` is then the number of seats that have yet to pass."""
    return r.until_pass and s.phase == ELECTION


@kernel
def next_voter(s: Record, r: Record, turn: int) -> tuple[int, int]:
    """The first turn after this one of a seat that has not passed, and that seat."""
    while True:
        turn += 1
        lap, place = divmod(turn, r.players)
        if r.snake_order and lap % 2:
            place = r.players - 1 - place
        seat = (s.starter + place) % r.players
        if not has(s.passed, seat):
            return turn, seat


@inlined
def own_turns_to_come(s: Record, r: Record) -> int:
    """For the seat to act, after this turn. In any order, a lap is one turn each."""
    return (s.turns_left - 1) // r.players


@inlined
def seats_to_come(s: Record, r: Record) -> int:
    """The set of other seats that have a turn after this one, in a movement phase."""
    seat, others = s.seat, 0
    for turns_left in range(s.turns_left, 1, -1):
        seat = next_seat(s, r, seat, turns_left)
        others |= 1 << seat
    return others & ~(1 << s.seat)


@inlined
def may_pass(s: Record, r: Record) -> bool:
    return True
