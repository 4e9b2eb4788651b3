"""Settings that are legal, but can have no effect or work against each other."""

import warnings
from collections.abc import Iterable, Iterator

from sim.declared.causes import has_voting, playable_effects
from sim.errors import InputWarning
from sim.files.rules_file import toml_value
from sim.language import say
from sim.rules import CARD_KEYS, Rules

_BASE_GAME = Rules.model_fields.keys() - CARD_KEYS


def why_idle(rules: Rules, key: str) -> str | None:
    """Why a setting has no effect, whether or not it is at its default."""
    if rules.house_rules and key in _BASE_GAME:  # a hook may read it, or make it matter
        return None
    return next((cause.reason for cause in rules.about()[key].idle if cause.holds(rules)), None)


def idle_settings(rules: Rules) -> dict[str, str]:
    """Each key that is not at its default, and could as well be, with the reason."""
    about, usual = rules.about(), rules.usual
    changed = (key for key, value in rules if about[key].idle and value != getattr(usual, key))
    return {key: reason for key in changed if (reason := why_idle(rules, key))}


def contradictions(rules: Rules) -> Iterator[str]:
    """Settings that together leave nothing to play for."""
    if rules.house_rules:
        return
    values = [*rules.card_values, rules.joker_value] if has_voting(rules) else []
    values += [rules.super_ballot_value] * ("ballot" in playable_effects(rules))
    values += [value for _, value in rules.board.vignettes.values() if rules.opinion]
    if rules.winning_score == "positive" and max(values, default=0) <= 0:
        yield say(
            "Only a score above zero can win an election, and with these cards no party can reach "
            "one, so nobody is elected."
        )
    has_bonus = rules.majority_bonus > 0
    if not (has_bonus or rules.main_points or rules.ally_points):
        yield say("Neither a main party nor an ally is worth a point, so nobody scores.")
    elif not has_bonus and not any(district.points for district in rules.board.districts):
        yield say("No district is worth a point, so nobody scores.")
    can_enter = "recruit" in playable_effects(rules) or (
        rules.recruiting == "anywhere" and rules.movement_laps
    )
    if not (rules.starting_militants or (can_enter and rules.supply)):
        yield say("No militant starts in the city and none can enter it, so nobody is elected.")


def settings_warnings(variants: Iterable[Rules], fullest: Rules | None = None) -> list[str]:
    """Each setting that is idle in every variant that has it, and each contradiction.

    The reason is that of `fullest` if the setting is idle there too, or else the first variant's.
    """
    idle: dict[tuple[str, object], str] = {}
    working, contradictory = set[tuple[str, object]](), list[str]()
    for rules in variants:
        reasons = idle_settings(rules)
        for key, reason in reasons.items():
            idle.setdefault((key, getattr(rules, key)), reason)
        working |= {(key, value) for key, value in rules if key not in {*reasons, "board"}}
        contradictory += contradictions(rules)
    for key, value in idle:
        if fullest and getattr(fullest, key, None) == value:
            idle[key, value] = why_idle(fullest, key) or idle[key, value]
    messages = [
        say(
            "{key} = {value} can have no effect: {reason}.",
            key=key,
            value=toml_value(value),
            reason=reason,
        )
        for (key, value), reason in idle.items()
        if (key, value) not in working
    ]
    return list(dict.fromkeys(messages + contradictory))


def warn_of_settings(variants: Iterable[Rules], fullest: Rules | None = None) -> None:
    for message in settings_warnings(variants, fullest):
        warnings.warn(message, InputWarning, stacklevel=2)
