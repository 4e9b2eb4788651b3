"""Where a network finds the state of house rules. It has a few inputs for each shape of state.

Slots 0 to 2 are the player's own numbers, 3 and 4 the game's, 5 and 6 a rival's, 7 a party's and
8 a district's. The first states that fit take them. None shows what the player cannot see.
"""

from collections.abc import Iterator

from sim.house.combined import Combined
from sim.house.declarations import SIZES, State

_OWN, _GAME, _RIVAL, _ROWS = (0, 1, 2), (3, 4), (5, 6), {"party": (7,), "district": (8,)}


def _groups(state: State) -> Iterator[tuple[int, ...]]:
    """The groups of slots that a state would take one from."""
    rows = [each for each in (*state.per, state.names) if each in _ROWS]
    if state.secret and "seat" not in state.per:
        return
    if len(rows) == 1:
        yield _ROWS[str(rows[0])]
    elif not rows and len(state.per) < 2:
        yield _OWN if state.per else _GAME
        if state.per and not state.secret:
            yield _RIVAL


def inputs_of(combined: Combined) -> dict[int, tuple[int, int, int, bool]]:
    """For each slot: 1 plus its first cell, the steps for a seat and a row, and if it names one."""
    found: dict[int, tuple[int, int, int, bool]] = {}
    for name, state in combined.states.items():
        strides = dict.fromkeys(state.per, 1)
        if state.per[1:]:
            strides[state.per[0]] = SIZES[state.per[1]]
        per_row = strides.get("party") or strides.get("district", 0)
        place = 1 + combined.first_cell[name], strides.get("seat", 0), per_row, state.names in _ROWS
        for group in _groups(state):
            found |= dict.fromkeys([slot for slot in group if slot not in found][:1], place)
    return found
