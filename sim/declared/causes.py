"""What makes several settings idle. Each function takes the `Rules`."""

from typing import Any

from sim.kernels.effects import EFFECTS
from sim.kernels.layout import ELECTION
from sim.language import lazily
from sim.settings import Cause


def has_voting(rules: Any) -> bool:
    return rules.voting == "until_pass" or rules.card_laps > 0


def playable_effects(rules: Any) -> list[str]:
    return [
        effect.name
        for effect in rules.effects
        if rules.holders
        and effect.name in rules.super_joker_effects
        and (has_voting(rules) if effect.phase == ELECTION else rules.movement_laps)
    ]


def adds_elections(rules: Any) -> bool:
    """To the round that is under way."""
    return "assassination" in playable_effects(rules) and rules.re_election == "same_round"


def dismisses(rules: Any) -> bool:
    """Whether militants can go back to a reserve."""
    kills = "assassination" in playable_effects(rules) and rules.assassination_militants > 0
    return kills or bool(rules.house_rules)


def keeps_parties_level(rules: Any) -> bool:
    """In militants."""
    recruits = rules.recruiting != "none" and rules.movement_laps
    recruits = recruits or "recruit" in playable_effects(rules)
    return not dismisses(rules) and (rules.supply == rules.starting_militants or not recruits)


def unplayable(effect: str, noun: str = "") -> tuple[Cause, ...]:
    noun = noun or next(each.noun for each in EFFECTS if each.name == effect)
    reason = lazily("{effect} cannot be played", effect=lazily(noun))
    return *NO_CARD, Cause(lambda rules: effect not in playable_effects(rules), reason)


OPTION_OFF = Cause(lambda rules: not rules.super_joker, lazily("the Super Joker is not in play"))
NO_HOLDER = Cause(lambda rules: not rules.holders, lazily("no seat has a Super Joker"))
NO_CARD = (OPTION_OFF, NO_HOLDER)
NO_EFFECT = Cause(
    lambda rules: not playable_effects(rules), lazily("no effect of the Super Joker can be played")
)
NO_MOVEMENT = Cause(lambda rules: not rules.movement_laps, lazily("nobody has a movement turn"))
NO_VOTING = Cause(lambda rules: not has_voting(rules), lazily("nobody has a turn in an election"))
NO_HAND = Cause(lambda rules: not rules.card_values, lazily("players have no ordinary cards"))
DRAWN_HANDS = Cause(lambda rules: rules.card_deck, lazily("hands are drawn from a shared pile"))
NO_RESERVE = Cause(
    lambda rules: rules.supply == rules.starting_militants and not dismisses(rules),
    lazily("no militant is left in reserve"),
)
ONE_ELECTION = Cause(
    lambda rules: rules.districts_per_round == 1 and not adds_elections(rules),
    lazily("a round has only one election"),
)
