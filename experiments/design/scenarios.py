"""Other rules that the real game might have, from each assumed setting's plausible values."""

import contextlib
import random
from collections.abc import Mapping, Sequence
from typing import Any

from experiments.design.layouts import other_maps
from sim.errors import InputError
from sim.files.rules_file import toml_value
from sim.rules import Rules

AS_ASSUMED = "as assumed"
JOINT_SAMPLES = 24
# What the joint scenarios are drawn from. Stored studies hold those draws, so this never changes:
# a new plausible value gets a scenario of its own.
_JOINT_VALUES: dict[str, tuple[Any, ...]] = {
    "super_joker_takes_turn": (False,),
    "re_election": ("deck",),
    "players": (3, 5),
    "starting_militants": (4, 9),
    "supply": (9, 18),
    "districts_per_round": (2, 4),
    "movement_laps": (1, 4),
    "card_laps": (1, 3),
    "hand": ((-1, 1, 2), (-2, -1, -1, 1, 1, 2, 2)),
    "joker_value": (1, 3),
    "cards_return": ("round",),
    "negative_totals": ("zero",),
    "tie_break": ("none",),
    "postponements": (0, 3),
    "max_rounds": (4, 20),
    "main_points": (1, 3),
    "ally_points": (0, 2),
    "board": ("grid of 9", "grid of 18", "ring of 12", "dense 12"),
}

Changes = dict[str, Any]  # a board is given by its name in `other_maps`


def _other_than(rules: Rules, values: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    others = {key: [v for v in values[key] if v != getattr(rules, key)] for key in values}
    return {key: found for key, found in others.items() if found}


def plausible_values(rules: Rules) -> dict[str, list[Any]]:
    about = {key: each for key, each in Rules.about().items() if key in _JOINT_VALUES}
    values = _other_than(rules, {key: each.plausible for key, each in about.items()})
    return values | {"board": list(other_maps(rules.parties))}


def _mixed(values: dict[str, list[Any]], rng: random.Random) -> Changes:
    """Each setting keeps its value or takes one of the others, all equally likely."""
    picks = {key: int(rng.random() * (len(others) + 1)) for key, others in values.items()}
    return {key: values[key][pick - 1] for key, pick in picks.items() if pick}


def show(changes: Changes) -> str:
    return ", ".join(
        f"{key}={value if isinstance(value, str) else toml_value(value)}"
        for key, value in changes.items()
    )


def scenarios(rules: Rules) -> dict[str, tuple[Changes, Rules]]:
    """The rules as they are, each plausible value on its own, and random combinations."""
    values, maps, rng = plausible_values(rules), other_maps(rules.parties), random.Random("joint")
    wanted: dict[str, Changes] = {AS_ASSUMED: {}}
    wanted |= {show({key: value}): {key: value} for key in values for value in values[key]}
    for i in range(1, JOINT_SAMPLES + 1):
        wanted[f"joint {i}"] = _mixed(_other_than(rules, _JOINT_VALUES), rng)
    found = {}
    for name, changes in wanted.items():
        board = {"board": maps[changes["board"]]} if "board" in changes else {}
        with contextlib.suppress(InputError):  # such as more players than the user has parties
            found[name] = changes, rules.replace(**changes | board)
    return found
