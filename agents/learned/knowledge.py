"""Which rules some weights were trained on, and how other rules differ from those."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.advice import idle_settings
from sim.rules import Rules

# For each measure: the least and the most, or the words, that training met.
Known = dict[str, list[Any]]
_MEASURED_APART = {
    "board",
    "parties",
    "hand",
    "card_deck",
    "seconds",
    "super_joker_effects",
    "super_joker_seats",
}


def measures(rules: Rules) -> dict[str, Any]:
    """A number or a word for each setting that can sway a game."""
    districts, left_out = rules.board.districts, {*_MEASURED_APART, *idle_settings(rules)}
    found = {key: value for key, value in rules if key not in left_out}
    if rules.card_deck:
        found["card_deck"] = len(rules.cards)
    return found | {
        "districts": len(districts),
        "neighbours": round(sum(len(each.neighbours) for each in districts) / len(districts)),
        "vignette": max(abs(each.opinion) for each in districts) * rules.opinion,
        "district_points": max(each.points for each in districts),
        "parties": len(rules.parties),
        "cards": rules.hand_size if rules.card_deck else len(rules.hand),
        "highest_card": max(rules.cards, default=0),
        "lowest_card": min(rules.cards, default=0),
    }


def widened(known: Known, more: Iterable[Rules]) -> Known:
    met = {key: set(values) for key, values in known.items()}
    for rules in more:
        for key, value in measures(rules).items():
            met.setdefault(key, set()).add(value)
    return {
        key: sorted(values) if isinstance(min(values), str) else [min(values), max(values)]
        for key, values in sorted(met.items())
    }


def unfamiliar(rules: Rules, known: Mapping[str, list[Any]]) -> dict[str, Any]:
    """The measures of these rules that training never met."""

    def was_met(key: str, value: Any) -> bool:
        met = known.get(key)
        if not met:
            return key in Rules.model_fields and value == Rules.model_fields[key].default
        is_word = isinstance(value, str) or isinstance(met[0], str)
        return value in met if is_word else met[0] <= value <= met[-1]

    return {key: value for key, value in measures(rules).items() if not was_met(key, value)}
