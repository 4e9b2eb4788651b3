"""The three dials that every effect has. Their keys hold dots, as in `effect.move.cost`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import create_model

from sim import packers
from sim.declared.causes import unplayable
from sim.declared.forms import amount, limit
from sim.kernels.effects import EFFECTS
from sim.kernels.effects.effect import Effect
from sim.kernels.layout import FOR_GOOD
from sim.language import lazily
from sim.messages import later
from sim.settings import Cause, Settings

TABLE = "effect"


class EffectDials(NamedTuple):
    uses: int
    cost: int
    rest: int


def dials_of(effect: Effect) -> dict[str, Any]:
    def own(rules: Any) -> EffectDials:
        return rules.effect[effect.name]

    def ends_first(rules: Any) -> bool:
        uses = own(rules).uses
        return uses > 0 and uses >= min(rules.super_joker_uses or FOR_GOOD, rules.max_rounds)

    common = {"effect": effect.noun, "pack": packers.dial}
    idle = unplayable(effect.name, effect.noun)
    uses = limit(
        lazily("Times that a holder may play this effect in a game"),
        zero=later("There is no limit on how often a holder plays {effect}."),
        one=later("A holder may play {effect} only once in a game."),
        other=later("A holder may play {effect} {count} times in a game."),
        idle=(
            *idle,
            Cause(lambda rules: own(rules).rest == FOR_GOOD, lazily("the effect loses the card")),
            Cause(ends_first, lazily("the card or the game does not last that long")),
        ),
        tried=(1, 2, 0),
        **common,
    )
    cost = amount(
        lazily("Points that each play of this effect costs"),
        default=0,
        bounds=(0, 9),
        given=True,
        zero=later("Playing {effect} costs nothing."),
        one=later("Playing {effect} costs 1 point each time."),
        other=later("Playing {effect} costs {count} points each time."),
        idle=idle,
        steps=(-1, 1),
        **common,
    )
    rest = amount(
        lazily(
            "Rounds that the card sits out after this effect; {for_good} for good",
            for_good=FOR_GOOD,
        ),
        default=effect.rest,
        bounds=(0, FOR_GOOD),
        given=True,
        zero=later("After {effect}, the Super Joker comes back in the next round."),
        one=later("After {effect}, the Super Joker sits out the next round."),
        other=later("After {effect}, the Super Joker sits out the next {count} rounds."),
        highest=later("After {effect}, the Super Joker is lost for good."),
        idle=(
            *idle,
            Cause(
                lambda rules: rules.super_joker_uses == 1,
                lazily("the card can be played only once"),
            ),
        ),
        tried=(1, effect.rest),
        **common,
    )
    dials = zip(EffectDials._fields, (uses, cost, rest), strict=True)
    return {f"{TABLE}.{effect.name}.{dial}": (int, declared) for dial, declared in dials}


if TYPE_CHECKING:

    class Dials(Settings): ...

else:
    _fields = {key: field for effect in EFFECTS for key, field in dials_of(effect).items()}
    Dials = create_model("Dials", __base__=Settings, **_fields)


def flattened(settings: Mapping[Any, Any]) -> dict[Any, Any]:
    """With tables such as [effect.move] as keys such as `effect.move.cost`."""
    flat: dict[Any, Any] = {}
    for key, value in settings.items():
        value = value._asdict() if isinstance(value, EffectDials) else value
        parts = str(key).split(".")
        if parts[0] == TABLE and len(parts) < 3 and isinstance(value, Mapping):
            flat |= flattened({f"{key}.{inner}": each for inner, each in value.items()})
        else:
            flat[key] = value
    return flat
