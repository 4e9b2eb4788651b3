"""The actions and the state that house rules add.

An action is numbered by its place among them all, and the Super Joker's new effects come first.
See `movement` for what an `nth_...` function and a handler are.
"""

from sim.kernels import hooks
from sim.kernels.bits import nth, size
from sim.kernels.chance import draw
from sim.kernels.copying import copy_record
from sim.kernels.election import candidates
from sim.kernels.holding import may_play, play_the_card
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_HOUSE_KIND, HOUSE_ACTION, decode, encode, house_number
from sim.kernels.layout import EVERYONE, Key, Record


@inlined
def is_open(s: Record, r: Record, number: int) -> bool:
    """Whether the seat to act may now take this action, if the hooks allow it."""
    is_effect = number < r.house.effects
    return r.house.phase[number] == s.phase and (
        not is_effect or may_play(s, r, FIRST_HOUSE_KIND + number)
    )


@kernel
def nth_house_action(s: Record, r: Record, n: int) -> int:
    house = r.house
    for number in range(house.actions):
        if not is_open(s, r, number):
            continue
        parties, middles = house.choices[number, 0], house.choices[number, 1]
        targets = house.choices[number, 2]
        if house.names_a_candidate[number]:
            parties = candidates(s, r, s.district)
        if house.names_a_rival[number]:
            middles &= ~(1 << s.seat)
        count = size(parties) * size(middles) * size(targets)
        if n < count:
            rest, party = divmod(n, size(parties)) if n >= size(parties) else (0, n)
            target, middle = divmod(rest, size(middles)) if rest else (0, 0)  # dividing is slow
            kind = FIRST_HOUSE_KIND + number if number < house.effects else HOUSE_ACTION
            code = encode(kind, nth(parties, party), nth(middles, middle), nth(targets, target))
            return code | number << 17
        n -= count
    return ~n


@kernel
def play(s: Record, r: Record, action: int) -> bool:
    """All else that the action does is up to its `after` hook."""
    number = house_number(action)
    if number < r.house.effects:
        play_the_card(s, r, FIRST_HOUSE_KIND + number)
    return r.house.takes_turn[number] != 0


@kernel
def index_among_them(r: Record, action: int) -> int:
    """An action's place in the list of all that house rules add, legal or not."""
    number, index = house_number(action), 0
    for slot in range(3):
        choices = r.house.choices[number, slot]
        index = index * size(choices) + size(choices & (1 << decode(action)[slot + 1]) - 1)
    return r.house.first_index[number] + index


@inlined
def is_seen(r: Record, cell: int, viewer: int) -> bool:
    return r.house.seen_by[cell] == EVERYONE or r.house.seen_by[cell] == viewer


@kernel
def hide_secrets(s: Record, r: Record, viewer: int) -> None:
    s.house.chance = 0
    for file in range(r.house.files):
        s.house.rolls[file] = 0
    for cell in range(r.house.cells):
        s.house.cell[cell] *= is_seen(r, cell, viewer)


@kernel
def guess_secrets(w: Record, r: Record, scratch: Record, key: Key) -> None:
    """Fill in what `hide_secrets` erased for the seat to act.

    The secrets are those of another game, which is set up and has as many rounds begun. The rule's
    own `guess` hook may then improve on them.
    """
    w.house.chance = draw(key, 0)
    if not r.house.has_secrets:
        return
    copy_record(scratch, w)
    scratch.house.chance = draw(key, 1)
    for cell in range(r.house.cells):
        scratch.house.cell[cell] = 0
    scratch.round_number = 0
    hooks.tell(scratch, r, hooks.SET_UP, 0, 0)
    for _ in range(w.round_number):
        scratch.round_number += 1
        hooks.tell(scratch, r, hooks.ROUND_START, 0, 0)
    for cell in range(r.house.cells):
        if not is_seen(r, cell, w.seat):
            w.house.cell[cell] = scratch.house.cell[cell]
    for seat in range(r.players):
        if seat != w.seat:
            hooks.tell(w, r, hooks.GUESS, seat, 0)
