"""What an effect of the Super Joker declares."""

from collections.abc import Callable
from typing import NamedTuple

from sim.kernels.kinds import Kind
from sim.kernels.layout import MOVEMENT, Record


class Effect(NamedTuple):
    name: str  # in `super_joker_effects` and `effect.NAME.cost`
    kind: Kind  # its one field, if it has any, is its target: a party or a district
    column: str  # of the games table, which counts its plays
    label: str  # heads a column
    noun: str  # stands in a sentence
    # The set of targets of the seat to act. With nothing to name, 1 if it can be played.
    targets: Callable[[Record, Record], int]
    # Carries it out on a target, and returns False if steps follow in a phase of their own.
    handler: Callable[[Record, Record, int], bool]
    phase: int = MOVEMENT
    rest: int = 0  # the default of `effect.NAME.rest`
