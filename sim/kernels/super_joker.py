"""Listing and playing the printed effects. Here an effect goes by its kind of action."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.kernels.bits import first, nth, size
from sim.kernels.effects import EFFECTS
from sim.kernels.holding import effects_left, may_play, play_the_card
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import FIRST_EFFECT, HOUSE_ACTION, ORDINARY_KINDS, decode, encode
from sim.kernels.layout import MOVEMENT, Record

_BY_KIND = dict(enumerate(EFFECTS, FIRST_EFFECT))
KINDS = ORDINARY_KINDS | {kind: effect.kind for kind, effect in _BY_KIND.items()}
END_OF_KINDS = FIRST_EFFECT + len(EFFECTS)
_IN_MOVEMENT = sum(1 << kind for kind, effect in _BY_KIND.items() if effect.phase == MOVEMENT)
# By kind: which field of its code holds an effect's target.
NOTHING, PARTY, ORIGIN, TARGET = range(4)
AIM = np.zeros(END_OF_KINDS, np.int64)
for _kind, _effect in _BY_KIND.items():
    AIM[_kind] = max(aim * bool(field) for aim, field in enumerate(_effect.kind.fields, PARTY))


def _by_kind(part: str, kind: int = FIRST_EFFECT) -> Callable[..., Any]:
    """A kernel that calls this part of the wanted effect. Numba cannot index functions."""
    own = getattr(_BY_KIND[kind], part)
    others = _by_kind(part, kind + 1) if kind + 1 < END_OF_KINDS else None

    def call(wanted: int, arguments: tuple[Any, ...]) -> Any:
        return own(*arguments) if wanted == kind else others(wanted, arguments)  # type: ignore[misc]

    def call_last(wanted: int, arguments: tuple[Any, ...]) -> Any:
        return own(*arguments)

    chosen = call if others else call_last
    chosen.__qualname__ = f"{part}_from_{kind}"  # cached kernels link by name
    return inlined(chosen)


_targets, _handler = _by_kind("targets"), _by_kind("handler")


@inlined
def plays_super_joker(action: int) -> bool:
    return FIRST_EFFECT <= action & 15 < HOUSE_ACTION


@inlined
def targets(s: Record, r: Record, kind: int) -> int:
    """The set that the seat to act may play an effect on, in that effect's phase."""
    return _targets(kind, (s, r)) if may_play(s, r, kind) else 0


@inlined
def effect_action(s: Record, kind: int, target: int) -> int:
    aim = AIM[kind]
    if aim == TARGET:  # with its Representative's party, which is then a clue in the history
        return encode(kind, max(s.representative[target], 0), 0, target)
    return encode(kind, target * (aim == PARTY), target * (aim == ORIGIN), 0)


@inlined
def target_of(action: int) -> int:
    kind, party, origin, target = decode(action)
    return party if AIM[kind] == PARTY else origin | target


@kernel
def nth_effect(s: Record, r: Record, n: int) -> int:
    """For a seat that holds the card, in a movement phase."""
    kinds = _IN_MOVEMENT & effects_left(s, r, s.seat)
    while kinds:
        kind, kinds = first(kinds), kinds & kinds - 1
        choices = _targets(kind, (s, r))
        if n < size(choices):
            return effect_action(s, kind, nth(choices, n))
        n -= size(choices)
    return ~n


@inlined
def play_effect(s: Record, r: Record, action: int) -> bool:
    kind, _, _, _ = decode(action)
    play_the_card(s, r, kind)
    return _handler(kind, (s, r, target_of(action))) and r.super_joker_takes_turn
