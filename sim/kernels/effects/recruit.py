"""The Super Recruit, and its steps."""

from sim.kernels.bits import nth, size
from sim.kernels.effects.effect import Effect
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import PLACE, Kind, decode, encode
from sim.kernels.layout import MOVEMENT, PLACING, Record
from sim.kernels.pieces import recruit_militant
from sim.messages import later


@inlined
def placeable(s: Record, r: Record) -> int:
    """The parties that it may place."""
    return s.in_reserve


@inlined
def place_targets(s: Record, r: Record) -> int:
    return (1 << r.districts) - 1


@inlined
def can_place(s: Record, r: Record) -> int:
    return int(placeable(s, r) != 0 and place_targets(s, r) != 0)


@inlined
def super_recruit(s: Record, r: Record, target: int) -> bool:
    s.phase, s.steps = PLACING, r.super_recruit_count
    return False


@kernel
def nth_place(s: Record, r: Record, n: int) -> int:
    parties, targets = placeable(s, r), place_targets(s, r)
    places = size(parties) * size(targets)
    if n >= places:
        return ~(n - places)
    target, party = divmod(n, size(parties))
    return encode(PLACE, nth(parties, party), 0, nth(targets, target))


@inlined
def place(s: Record, r: Record, action: int) -> bool:
    _, party, _, district = decode(action)
    recruit_militant(s, party, district)
    s.steps -= 1
    if s.steps and can_place(s, r):
        return False
    s.phase = MOVEMENT
    return r.super_joker_takes_turn


EFFECT = Effect(
    name="recruit",
    kind=Kind("super_recruit", (None, None, None), later("Super Recruit")),
    column="super_recruits",
    label=later("Super Recruit"),
    noun=later("the Super Recruit"),
    targets=can_place,
    handler=super_recruit,
)
