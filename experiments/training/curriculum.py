"""The rules that a training plays under. Nothing here depends on how any game came out."""

import contextlib
import random
from typing import Any, Literal

from experiments.plan.layouts import other_maps, uneven_points
from sim.board import Board, District
from sim.errors import InputError
from sim.limits import MAX_PARTIES
from sim.rules import EFFECTS, Rules

Scope = Literal["rules", "variants", "any"]
_ABOUT = Rules.about()
_DEFAULTS = {key: field.default for key, field in Rules.model_fields.items()}
# Every effect has the same dials, so each of those is changed less often than another key.
_CHANGEABLE = {
    key: 1 if "." in key else 3
    for key, about in _ABOUT.items()
    if about.other_values(_DEFAULTS[key], plausible=True)
}
_LISTED = 0.7  # how often a change is to a value that its setting declares
_CARD_VALUES = (-3, -2, -1, -1, 1, 1, 1, 2, 2, 3, 4)


def _options(rules: Rules, rng: random.Random) -> Rules:
    return rules.replace(opinion=rng.random() < 0.5, super_joker=rng.random() < 0.5)


def _card(rules: Rules, rng: random.Random) -> Rules:
    """As a study prices the Super Joker: for one holder or all, with all its effects or some."""
    holders = [rng.randint(1, rules.players)] if rng.random() < 0.65 else None
    effects = rng.sample(EFFECTS, rng.choices([4, 1, 3, 2], [32, 48, 16, 4])[0])
    value = rng.randint(1, 5) if rng.random() < 0.15 else rules.super_ballot_value
    return rules.replace(
        opinion=rng.random() < 0.5,
        super_joker=True,
        super_joker_seats=holders,
        super_joker_effects=effects,
        super_ballot_value=value,
    )


def _variant(rules: Rules, rng: random.Random) -> Rules:
    both = rules.replace(opinion=True, super_joker=True)
    return rng.choices([lambda *_: both, _options, _card], [35, 20, 45])[0](rules, rng)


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


def _any_rules(rules: Rules, rng: random.Random) -> Rules:
    ticket = rng.random()
    if ticket < 0.33:
        return rules
    if ticket < 0.38:
        return _table_size(rules, rng)
    if ticket < 0.76:
        return _changed(rules, rng, rng.randint(1, 10))
    city = _other_city(rules, rng) if ticket < 0.9 else _small_city(rules, rng)
    return _changed(city, rng, rng.choice([0, 3, 6, 12, 24, 48]))


def draw_rules(rules: Rules, scope: Scope, rng: random.Random) -> Rules:
    """These rules; or a variant that a study would compare; or that under other readings too."""
    if scope == "rules":
        return rules
    if scope == "any":
        return _variant(_any_rules(rules, rng), rng)
    ticket = rng.random()
    if ticket < 0.08:
        return _variant(_table_size(rules, rng), rng)
    return rules if ticket < 0.3 else _variant(rules, rng)
