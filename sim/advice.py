"""Settings that are legal, but can have no effect or work against each other."""

import warnings
from collections.abc import Iterable, Iterator

from sim.errors import InputWarning
from sim.files.rules_file import toml_value
from sim.rules import Rules

_EFFECT_KEYS = {
    "move": ["super_move_range", "super_move_militants", "super_move_parties"],
    "recruit": ["super_recruit_count"],
    "ballot": ["super_ballot_value"],
    "assassination": ["re_election"],
}
_SUPER_JOKER_KEYS = [
    *("super_joker_effects", "super_joker_takes_turn", "super_joker_uses"),
    *(key for keys in _EFFECT_KEYS.values() for key in keys),
]

# Whether something is so, the keys that it makes idle, and its words.
Cause = tuple[bool, list[str], str]


def _playable_effects(rules: Rules) -> list[str]:
    laps = {"ballot": rules.card_laps}
    effects = rules.super_joker_effects if rules.holders else ()
    return [effect for effect in effects if laps.get(effect, rules.movement_laps)]


def _super_joker_causes(rules: Rules) -> Iterator[Cause]:
    effects = _playable_effects(rules)
    yield not rules.super_joker, [*_SUPER_JOKER_KEYS, "super_joker_seats"], "super_joker is off"
    yield not rules.holders, [*_SUPER_JOKER_KEYS, "super_joker"], "no seat has a Super Joker"
    yield (
        not effects,
        ["super_joker", "super_joker_takes_turn", "super_joker_uses"],
        ("none of super_joker_effects can be played"),
    )
    for effect, keys in _EFFECT_KEYS.items():
        yield effect not in effects, keys, f'the effect "{effect}" cannot be played'
    yield (
        rules.super_joker_uses >= rules.max_rounds,
        ["super_joker_uses"],
        ("the card is played once a round, and max_rounds is no higher"),
    )
    yield effects == ["assassination"], ["super_joker_uses"], "an assassination loses the card"
    yield rules.super_move_militants == 1, ["super_move_parties"], "super_move_militants is 1"
    yield (
        rules.super_move_militants >= rules.supply * len(rules.parties),
        ["super_move_militants"],
        ("the game has no more militants than that"),
    )


def _base_game_causes(rules: Rules) -> Iterator[Cause]:
    effects, districts = _playable_effects(rules), len(rules.board.districts)
    no_reserve = rules.supply == rules.starting_militants
    no_recruits = (
        rules.recruiting == "none" or not rules.movement_laps
    ) and "recruit" not in effects
    one_election = rules.districts_per_round == 1 and not (
        "assassination" in effects and rules.re_election == "same_round"
    )
    cards, jokers = ["cards_return", "card_faces"], ["joker_return"]
    yield not rules.board.vignettes, ["opinion"], "the board has no vignette"
    yield (
        not rules.movement_laps,
        ["announce", "militants_per_move", "recruiting"],
        ("movement_laps is 0"),
    )
    yield not rules.card_laps, ["hand", "joker_value", *cards, *jokers], "card_laps is 0"
    yield not rules.hand, cards, "hand is empty"
    yield not rules.joker_value, jokers, "joker_value is 0"
    yield one_election, ["cards_return", *jokers], "a round has only one election"
    yield no_reserve, ["recruiting", "super_recruit_count"], "supply leaves no reserve"
    yield (
        no_reserve or no_recruits,
        ["win_tie_break"],
        ("nobody can recruit, so every party has as many militants"),
    )
    yield (
        rules.winning_score == "positive",
        ["negative_totals"],
        ('under winning_score = "positive" no such total can win'),
    )
    yield (
        rules.turn_order == "snake" and max(rules.movement_laps, rules.card_laps) < 2,
        (["turn_order"]),
        "no phase has a second lap",
    )
    yield rules.majority >= districts, ["majority"], f"the board has only {districts} districts"


def idle_settings(rules: Rules) -> dict[str, str]:
    """Each key that is not at its default, and could as well be, with the reason."""
    idle: dict[str, str] = {}
    for is_so, keys, reason in (*_super_joker_causes(rules), *_base_game_causes(rules)):
        for key in keys if is_so else ():
            if getattr(rules, key) != Rules.model_fields[key].default:
                idle.setdefault(key, reason)
    return idle


def contradictions(rules: Rules) -> Iterator[str]:
    """Settings that together leave nothing to play for."""
    values = [*rules.hand, rules.joker_value] if rules.card_laps else []
    values += [rules.super_ballot_value] * ("ballot" in _playable_effects(rules))
    values += [value for _, value in rules.board.vignettes.values() if rules.opinion]
    if rules.winning_score == "positive" and max(values, default=0) <= 0:
        yield (
            'winning_score = "positive" elects nobody: with this hand, joker_value and card_laps '
            "no party can score above 0."
        )
    if not (rules.main_points or rules.ally_points):
        yield "main_points and ally_points are both 0, so nobody scores."
    elif not any(district.points for district in rules.board.districts):
        yield "every district's points are 0, so nobody scores."
    can_enter = "recruit" in _playable_effects(rules) or (
        rules.recruiting == "anywhere" and rules.movement_laps
    )
    if not (rules.starting_militants or (can_enter and rules.supply)):
        yield "starting_militants is 0 and no militant can enter the city, so nobody is elected."


def settings_warnings(variants: Iterable[Rules]) -> list[str]:
    """Each setting that is idle in every variant that has it, and each contradiction."""
    idle: dict[tuple[str, object], str] = {}
    working, contradictory = set[tuple[str, object]](), list[str]()
    for rules in variants:
        reasons = idle_settings(rules)
        idle |= {(key, getattr(rules, key)): reason for key, reason in reasons.items()}
        working |= {(key, value) for key, value in rules if key not in {*reasons, "board"}}
        contradictory += contradictions(rules)
    messages = [
        f"{key} = {toml_value(value)} can have no effect: {reason}."
        for (key, value), reason in idle.items()
        if (key, value) not in working
    ]
    return list(dict.fromkeys(messages + contradictory))


def warn_of_settings(variants: Iterable[Rules]) -> None:
    for message in settings_warnings(variants):
        warnings.warn(message, InputWarning, stacklevel=2)
