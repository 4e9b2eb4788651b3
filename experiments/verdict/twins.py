"""Finding, among a study's variants, those that a version is measured against."""

import functools
from collections.abc import Hashable, Sequence

from experiments.plan.model import Outline, options_on, without_vignettes
from sim.packing import without_idle_settings
from sim.rules import Rules, is_of_the_card

SWITCHES = ("opinion", "super_joker")
_NOT_THE_BASE_GAME = ("opinion", "board", "seconds")


def base_game(rules: Rules) -> Hashable:
    """Equal for rules that differ only in the options."""
    own = (item for item in rules if not (item[0] in _NOT_THE_BASE_GAME or is_of_the_card(item[0])))
    return without_vignettes(rules.board), *own


def priced_with_opinion(rules: Rules) -> bool:
    """The effects are priced without the vignettes, unless a house rule's might need them."""
    return rules.opinion and any(each.is_effect for each in rules.house.actions)


def with_only(rules: Rules, option: str) -> Rules:
    return rules.replace(**{each: each == option for each in SWITCHES})


@functools.lru_cache(maxsize=256)
def held_alone(rules: Rules, effects: tuple[str, ...]) -> Rules:
    """The rules in which a card with these effects is priced. Other effects' dials are dropped."""
    return without_idle_settings(
        rules.replace(
            opinion=priced_with_opinion(rules), super_joker_seats=None, super_joker_effects=effects
        )
    )


def _card(rules: Rules) -> Hashable:
    return base_game(rules), *(
        v for k, v in rules if is_of_the_card(k) and k != "super_joker_seats"
    )


class Twins:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._bases: dict[Hashable, str] = {}
        self._cards: dict[Hashable, str] = {}
        self._stated = dict(reversed(outline.comparisons))
        for arm in (*outline.variants, *outline.groups):
            self.note(arm)

    def note(self, arm: str) -> None:
        rules = self._outline.rules(arm)
        if not options_on(rules):
            self._bases.setdefault(base_game(rules), arm)
        if self._outline.is_sole_holder(arm):
            self._cards.setdefault(_card(held_alone(rules, rules.super_joker_effects)), arm)

    def base(self, variant: str) -> str | None:
        """The same game without its options."""
        rules = self._outline.rules(variant)
        return self._bases.get(base_game(rules)) if options_on(rules) else None

    def with_only(self, variant: str, option: str) -> str | None:
        wanted = with_only(self._outline.rules(variant), option)
        return next((name for name, r in self._outline.variants.items() if r == wanted), None)

    def reference(self, variant: str) -> str | None:
        """What its minutes are counted from: that game, or one that the study compares it with."""
        stated = self._stated.get(variant)
        is_plain = stated and not options_on(self._outline.rules(stated))
        return self.base(variant) or (stated if is_plain else None)

    def alone(self, variant: str, effects: Sequence[str]) -> str | None:
        """The group in which each seat in turn holds the only card, with only these effects."""
        if not self._cards:
            return None
        return self._cards.get(_card(held_alone(self._outline.rules(variant), tuple(effects))))
