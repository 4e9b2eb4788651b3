"""The Super Move. Its steps are in `carrying`."""

from sim.kernels.effects.effect import Effect
from sim.kernels.holding import NO_LIMIT
from sim.kernels.jit import inlined
from sim.kernels.kinds import Kind
from sim.kernels.layout import CARRYING, Record
from sim.kernels.pieces import free_to_leave
from sim.messages import later


@inlined
def super_move_targets(s: Record, r: Record, origin: int) -> int:
    return r.super_move_targets[origin]


@inlined
def super_move_limit(r: Record) -> int:
    """The most militants that it may carry."""
    return r.super_move_militants or NO_LIMIT


@inlined
def origins(s: Record, r: Record) -> int:
    districts = 0
    for district in range(r.districts):
        has_targets = super_move_targets(s, r, district) != 0
        districts |= ((free_to_leave(s, r, district) != 0) & has_targets) << district
    return districts


@inlined
def super_move(s: Record, r: Record, origin: int) -> bool:
    s.phase, s.district, s.steps, s.is_super_move = CARRYING, origin, 0, True
    return False


EFFECT = Effect(
    name="move",
    kind=Kind("super_move", (None, "origin", None), later("Super Move from {origin}")),
    column="super_moves",
    label=later("Super Move"),
    noun=later("the Super Move"),
    targets=origins,
    handler=super_move,
)
