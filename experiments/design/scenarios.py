"""Other rules that the real game might have, from each assumed setting's plausible values."""

import contextlib
import random
from collections.abc import Mapping, Sequence
from typing import Any

from experiments.design.layouts import has_uneven_points, other_maps, uneven_points, with_points
from sim.advice import idle_settings
from sim.errors import InputError
from sim.files.rules_file import toml_value
from sim.rules import Rules

AS_ASSUMED, HINTED = "as assumed", "hinted"
SCENARIO = " @ "  # in a variant's name, what comes before its scenario's
JOINT, MIXED = "joint", "mixed"  # how the names of the random combinations start
JOINT_SAMPLES, MIXED_SAMPLES = 24, 12
POINTS, UNEVEN = "points", "uneven"  # the board's column, varied as if it were a setting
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
# What the mixed readings are drawn from. This never changes either.
_MIXED_VALUES: dict[str, tuple[Any, ...]] = {
    "announce": ("after_movement",),
    "militants_per_move": (2, 99),
    "recruiting": ("anywhere", "none"),
    "goals": ("open",),
    "card_faces": ("up",),
    "joker_return": ("election",),
    "winning_score": ("positive",),
    "turn_order": ("snake", "lot"),
    "majority": (4, 6),
    "win_tie_break": ("militants",),
    POINTS: (UNEVEN,),
}
# The three readings that the wording of the rulebook's page hints at.
_HINTS = {
    "militants_per_move": 99,
    "joker_return": "election",
    "goals": "open",
    "ally_points": 0,
    "announce": "after_movement",
}

Changes = dict[str, Any]  # a board is given by its name in `other_maps`


def _current(rules: Rules, key: str) -> Any:
    if key == POINTS:
        return UNEVEN if has_uneven_points(rules.board) else None
    return getattr(rules, key)


def _other_than(rules: Rules, values: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
    others = {key: [v for v in values[key] if v != _current(rules, key)] for key in values}
    return {key: found for key, found in others.items() if found}


def plausible_values(rules: Rules) -> dict[str, list[Any]]:
    values = {key: about.plausible for key, about in Rules.about().items() if not about.given}
    values |= {"board": tuple(other_maps(rules.parties)), POINTS: (UNEVEN,)}
    return _other_than(rules, values)


def _mixed(values: dict[str, list[Any]], rng: random.Random) -> Changes:
    """Each setting keeps its value or takes one of the others, all equally likely."""
    picks = {key: int(rng.random() * (len(others) + 1)) for key, others in values.items()}
    return {key: values[key][pick - 1] for key, pick in picks.items() if pick}


def show(changes: Changes) -> str:
    return ", ".join(
        f"{key}={value if isinstance(value, str) else toml_value(value)}"
        for key, value in changes.items()
    )


def is_added(name: str, changes: Changes) -> bool:
    """Whether the study's first release lacked this scenario."""
    first = all(value in _JOINT_VALUES.get(key, ()) for key, value in changes.items())
    return not first or name == HINTED or name.startswith(MIXED)


def is_single(name: str) -> bool:
    """Whether a scenario is one setting changed alone."""
    return "=" in name


def _changed(rules: Rules, changes: Changes) -> Rules:
    settings = {key: value for key, value in changes.items() if key != POINTS}
    if "board" in changes:
        # Another map keeps the districts' points, so that only the map changes.
        points = [district.points for district in rules.board.districts]
        settings["board"] = with_points(other_maps(rules.parties)[changes["board"]], points)
    if POINTS in changes:
        settings["board"] = uneven_points(settings.get("board", rules.board))
    return rules.replace(**settings)


def _working(rules: Rules, changes: Changes) -> Changes:
    """Without the changes that could have no effect, even with both options on."""
    idle = idle_settings(_changed(rules.replace(opinion=True, super_joker=True), changes))
    return {key: value for key, value in changes.items() if key not in idle}


def scenarios(rules: Rules) -> dict[str, tuple[Changes, Rules]]:
    """The rules as they are, each plausible value alone, random combinations, and the hints."""
    values, rng = plausible_values(rules), random.Random(JOINT)
    wanted: dict[str, Changes] = {AS_ASSUMED: {}}
    wanted |= {show({key: value}): {key: value} for key in values for value in values[key]}
    for i in range(1, JOINT_SAMPLES + 1):
        wanted[f"{JOINT} {i}"] = _mixed(_other_than(rules, _JOINT_VALUES), rng)
    for name in (f"{MIXED} {i}" for i in range(1, MIXED_SAMPLES + 1)):
        wanted[name] = _mixed(_other_than(rules, _MIXED_VALUES), random.Random(name))
    wanted[HINTED] = {key: value for key, value in _HINTS.items() if value != getattr(rules, key)}
    found = {}
    for name, changes in wanted.items():
        with contextlib.suppress(InputError):  # such as more players than the user has parties
            if not is_added(name, changes):
                found[name] = changes, _changed(rules, changes)
            elif working := _working(rules, changes):
                found[name] = working, _changed(rules, working)
    return found
