"""Where each rule in force comes from: the rulebook's page, our guess or the designer."""

from enum import StrEnum
from typing import Any

from experiments.plan.layouts import POINTS
from experiments.words.say import Words
from sim.advice import why_idle
from sim.house.files import KEY
from sim.messages import later
from sim.rules import CARD_KEYS, Rules

_OPTIONS = ("opinion", "super_joker")  # the page offers them, so either way is given
_USUAL = Rules()


class Source(StrEnum):
    GIVEN = later("Given by the page")
    ASSUMED = later("Our assumption")
    CHANGED = later("Your change to the page")
    REPLACED = later("Yours, in place of our assumption")
    HOUSE = later("Your house rule")


def keys_of(rules: Rules) -> list[str]:
    return [*(key for key in rules.about() if key != "seconds"), POINTS]


def value_of(rules: Rules, key: str) -> Any:
    """It is None for a setting of a house rule that is not in force."""
    districts = rules.board.districts
    if key == POINTS:
        points = tuple(district.points for district in districts)
        return points if len(set(points)) > 1 else points[0]
    if key == "board":
        return tuple((d.name, d.neighbours, d.party, d.opinion) for d in districts)
    return getattr(rules, key, None)


def source_of(rules: Rules, key: str) -> Source:
    if key not in (*Rules.model_fields, POINTS) or (key == KEY and rules.house_rules):
        return Source.HOUSE
    usual = key in _OPTIONS or value_of(rules, key) == value_of(_USUAL, key)
    if key != POINTS and rules.about()[key].given:
        return Source.GIVEN if usual else Source.CHANGED
    return Source.ASSUMED if usual else Source.REPLACED


def own_base_rules(rules: Rules) -> list[str]:
    """The keys of the base game in which the designer has replaced our assumption."""
    keys = (key for key in keys_of(rules) if key not in (*CARD_KEYS, "players"))
    return [key for key in keys if source_of(rules, key) in (Source.REPLACED, Source.HOUSE)]


def reconstruction(say: Words, rules: Rules) -> str:
    """The reminder that no page leaves out: whose base game this is."""
    if own_base_rules(rules):
        return say(
            "The base game has your own rules. Any that you have not set is our guess, and not "
            "from the published game."
        )
    return say(
        "Only the optional rules are from the rulebook: the base game is our reconstruction, not "
        "the published game."
    )


def in_force(rules: Rules) -> list[str]:
    """The keys worth stating: not one that another overrides, nor a dial that nobody turned."""
    return [
        key
        for key in keys_of(rules)
        if key in (*_OPTIONS, POINTS) or not (why_idle(rules, key) or _is_untouched(rules, key))
    ]


def _is_untouched(rules: Rules, key: str) -> bool:
    if key == KEY:
        return not rules.house_rules
    is_a_dial = bool(rules.about()[key].effect)
    return is_a_dial and value_of(rules, key) == value_of(rules.usual, key) == 0
