"""The rules that a training plays under. Nothing here depends on how any game came out."""

import contextlib
import random
from collections.abc import Sequence
from typing import Any, Literal

from experiments.plan.layouts import other_maps, uneven_points
from sim.board import Board, District
from sim.errors import InputError
from sim.limits import MAX_PARTIES
from sim.rules import CARD_KEYS, EFFECTS, Rules

Scope = Literal["rules", "variants", "any"]
_ABOUT = Rules.about()
_DEFAULTS = {key: field.default for key, field in Rules.model_fields.items()}
# Every effect has the same dials, so each of those is changed less often than another key.
_CHANGEABLE = {
    key: 1 if "." in key else 3
    for key, about in _ABOUT.items()
    if about.other_values(_DEFAULTS[key], plausible=True)
}
_CARD_DIALS = [key for key in _CHANGEABLE if key in CARD_KEYS and not key.endswith(".cost")]
_COSTS = (1, 1, 1, 1, 2, 2, 3)
_LISTED = 0.7  # how often a change is to a value that its setting declares
_CARD_VALUES = (-3, -2, -1, -1, 1, 1, 1, 2, 2, 3, 4)


def _options(rules: Rules, rng: random.Random) -> Rules:
    return rules.replace(opinion=rng.random() < 0.5, super_joker=rng.random() < 0.5)


def _sole_holder(rules: Rules, rng: random.Random, effects: Sequence[str]) -> Rules:
    """As a study measures a use value: one seat has the only card, with these effects."""
    return rules.replace(
        opinion=rng.random() < 0.15,
        super_joker=True,
        super_joker_seats=[rng.randint(1, rules.players)],
        super_joker_effects=effects,
    )


def _variant(rules: Rules, rng: random.Random, effect: str | None = None) -> Rules:
    """One of the cells that a study of these rules plays. `effect` is the one to price, if any."""
    ticket = rng.random()
    if ticket < 0.42:
        return rules.replace(opinion=True, super_joker=True)
    if ticket < 0.54:
        return rules.replace(opinion=rng.random() < 0.4, super_joker=rng.random() < 0.3)
    if ticket < 0.58:
        some = rng.sample(EFFECTS, rng.randint(1, len(EFFECTS) - 1))
        return rules.replace(opinion=True, super_joker=True, super_joker_effects=some)
    if ticket < 0.68:
        return _sole_holder(rules, rng, rules.super_joker_effects)
    return _sole_holder(rules, rng, [effect or rng.choice(EFFECTS)])


def _table_size(rules: Rules, rng: random.Random) -> Rules:
    return rules.replace(players=rng.randint(2, len(rules.parties)), super_joker_seats=None)


def _other_value(key: str, rng: random.Random) -> Any:
    about, default = _ABOUT[key], _DEFAULTS[key]
    if rng.random() > _LISTED:
        if about.bounds:
            low, high = map(int, about.bounds)
            return rng.randint(low, min(high, 2 * default + 2))
        if key == "hand":
            return rng.choices(_CARD_VALUES, k=rng.randint(1, 8))
        if key == "card_deck":
            return [(value, rng.randint(4, 24)) for value in set(rng.sample(_CARD_VALUES, 5))]
    return rng.choice(about.other_values(default, plausible=True))


def _changed(rules: Rules, rng: random.Random, count: int) -> Rules:
    for key in rng.sample(list(_CHANGEABLE), count, counts=_CHANGEABLE.values()):
        with contextlib.suppress(InputError):  # such as more militants than the supply
            rules = rules.replace(**{key: _other_value(key, rng)})
    return rules


def _some_board(parties: tuple[str, ...], size: int, rng: random.Random) -> Board:
    """Scattered districts, each joined to its nearest few."""
    spots = [complex(rng.random(), rng.random()) for _ in range(size)]
    roads, strongest = rng.randint(1, 5), rng.choice([1, 1, 1, 2, 3])

    def district(i: int) -> District:
        nearest = sorted(range(len(spots)), key=lambda j: abs(spots[i] - spots[j]))[1 : roads + 1]
        opinion = rng.choice([-1, 1]) * rng.randint(1, strongest)
        return District(f"D{i}", tuple(f"D{j}" for j in nearest), rng.choice(parties), opinion)

    return Board(map(district, range(len(spots))))


def _other_city(rules: Rules, rng: random.Random) -> Rules:
    parties = tuple(f"P{i}" for i in range(rng.choice([6, 6, rng.randint(2, MAX_PARTIES)])))
    maps = list(other_maps(parties).values())
    board = (
        rng.choice(maps) if rng.random() < 0.3 else _some_board(parties, rng.randint(7, 22), rng)
    )
    return rules.replace(
        parties=parties,
        board=uneven_points(board) if rng.random() < 0.2 else board,
        players=rng.randint(2, len(parties)),
        super_joker_seats=None,
    )


def _small_city(rules: Rules, rng: random.Random) -> Rules:
    parties, size = tuple(f"P{i}" for i in range(rng.randint(2, 6))), rng.randint(2, 6)
    militants = rng.randint(1, size)
    return rules.replace(
        parties=parties,
        board=_some_board(parties, size, rng),
        players=rng.choice([2, rng.randint(2, len(parties))]),
        starting_militants=militants,
        supply=militants + rng.randint(1, 6),
        super_joker_seats=None,
    )


def _rewritten_card(rules: Rules, rng: random.Random) -> Rules:
    """A variant of the rules with a cost on one effect, or with another dial of the card turned."""
    if rng.random() < 0.5:
        effect = rng.choice([*EFFECTS, "move"])
        return _variant(rules.replace(effect={effect: {"cost": rng.choice(_COSTS)}}), rng, effect)
    keys = rng.sample(_CARD_DIALS, rng.choice([1, 1, 2]))
    if rng.random() < 0.35:  # the cures that studies try most
        keys[0] = rng.choice(["super_move_militants", "super_move_parties", "effect.move.uses"])
    named = next((effect for effect in EFFECTS if effect in keys[0]), None)
    return _variant(rules.replace(**{key: _other_value(key, rng) for key in keys}), rng, named)


def _other_game(rules: Rules, rng: random.Random) -> Rules:
    ticket = rng.random()
    if ticket < 0.06:
        return _table_size(rules, rng)
    if ticket < 0.68:
        return _changed(rules, rng, rng.randint(1, 10))
    city = _other_city(rules, rng) if ticket < 0.83 else _small_city(rules, rng)
    return _changed(city, rng, rng.choice([0, 3, 6, 12, 24, 48]))


def _any_rules(rules: Rules, rng: random.Random) -> Rules:
    ticket = rng.random()
    if ticket < 0.3:
        return _variant(rules, rng)
    if ticket < 0.52:
        return _rewritten_card(rules, rng)
    other = _other_game(rules, rng)
    return other.replace(opinion=True, super_joker=True) if ticket < 0.68 else _variant(other, rng)


def draw_rules(rules: Rules, scope: Scope, rng: random.Random) -> Rules:
    """These rules; or a variant that a study would compare; or that under other readings too."""
    if scope == "rules":
        return rules
    if scope == "any":
        return _any_rules(rules, rng)
    ticket = rng.random()
    if ticket < 0.08:
        return _variant(_table_size(rules, rng), rng)
    if ticket < 0.16:
        return _sole_holder(rules, rng, rng.sample(EFFECTS, len(EFFECTS) - 1))
    return rules if ticket < 0.36 else _variant(rules, rng)
