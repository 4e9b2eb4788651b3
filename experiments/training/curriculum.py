"""The rules that a training plays under. Nothing here depends on how any game came out."""

import contextlib
import random
from typing import Literal

from experiments.plan.layouts import other_maps, uneven_points
from sim.board import Board, District
from sim.errors import InputError
from sim.limits import MAX_PARTIES
from sim.rules import EFFECTS, Rules

Scope = Literal["rules", "variants", "any"]
# For each setting: the other readings of it, and what a designer might try.
_OTHERS = {
    key: values
    for key, about in Rules.about().items()
    if (values := about.other_values(Rules.model_fields[key].default, plausible=True))
}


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


def _changed(rules: Rules, rng: random.Random, count: int) -> Rules:
    for key in rng.sample(sorted(_OTHERS), count):
        with contextlib.suppress(InputError):  # such as more militants than the supply
            rules = rules.replace(**{key: rng.choice(_OTHERS[key])})
    return rules


def _some_board(parties: tuple[str, ...], rng: random.Random) -> Board:
    """Scattered districts, each joined to its nearest few."""
    spots = [complex(rng.random(), rng.random()) for _ in range(rng.randint(5, 20))]
    roads, strongest = rng.randint(1, 5), rng.choice([1, 1, 1, 2, 3])

    def district(i: int) -> District:
        nearest = sorted(range(len(spots)), key=lambda j: abs(spots[i] - spots[j]))[1 : roads + 1]
        opinion = rng.choice([-1, 1]) * rng.randint(1, strongest)
        return District(f"D{i}", tuple(f"D{j}" for j in nearest), rng.choice(parties), opinion)

    return Board(map(district, range(len(spots))))


def _other_city(rules: Rules, rng: random.Random) -> Rules:
    parties = tuple(f"P{i}" for i in range(rng.choice([6, 6, rng.randint(2, MAX_PARTIES)])))
    maps = list(other_maps(parties).values())
    board = rng.choice(maps) if rng.random() < 0.3 else _some_board(parties, rng)
    return rules.replace(
        parties=parties,
        board=uneven_points(board) if rng.random() < 0.2 else board,
        players=rng.randint(2, len(parties)),
        super_joker_seats=None,
    )


def draw_rules(rules: Rules, scope: Scope, rng: random.Random) -> Rules:
    """These rules; or a variant that a study would compare; or that under other readings too."""
    if scope == "rules":
        return rules
    ticket = rng.random()
    if ticket < 0.08:
        rules = _table_size(rules, rng)
    elif scope == "variants":
        return rules if ticket < 0.3 else _variant(rules, rng)
    elif ticket < 0.22:
        rules = _changed(rules, rng, rng.randint(1, 4))
    elif ticket < 0.3:
        rules = _changed(_other_city(rules, rng), rng, rng.choice([0, 0, 2, 6, 12]))
    return _variant(rules, rng)
