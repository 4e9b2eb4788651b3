"""Other rules that the real game might have, from each assumed setting's plausible values."""

import contextlib
import random
from typing import Any

from experiments.plan.layouts import (
    POINTS,
    has_uneven_points,
    other_maps,
    uneven_points,
    with_points,
)
from experiments.plan.other_games import HINTS
from experiments.plan.study_file import variant_name
from sim.advice import idle_settings
from sim.errors import InputError
from sim.rules import Rules

AS_ASSUMED, HINTED, UNEVEN = "as assumed", "hinted", "uneven"
MIXES, _CHANGES_IN_A_MIX = 24, 6

Changes = dict[str, Any]  # a board is given by its name in `other_maps`


def _current(rules: Rules, key: str) -> Any:
    if key == POINTS:
        return UNEVEN if has_uneven_points(rules.board) else None
    return getattr(rules, key)


def plausible_values(rules: Rules) -> dict[str, list[Any]]:
    values = {key: about.plausible for key, about in Rules.about().items() if not about.given}
    values |= {"board": tuple(other_maps(rules.parties)), POINTS: (UNEVEN,)}
    others = {key: [v for v in values[key] if v != _current(rules, key)] for key in values}
    return {key: found for key, found in others.items() if found}


def _mix(values: dict[str, list[Any]], rng: random.Random) -> Changes:
    """Only `random()` is promised to give the same numbers in every version of Python."""
    keys = sorted(values, key=lambda _: rng.random())[:_CHANGES_IN_A_MIX]
    return {key: values[key][int(rng.random() * len(values[key]))] for key in keys}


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
    values = plausible_values(rules)
    wanted = {variant_name({key: value}): {key: value} for key in values for value in values[key]}
    wanted |= {f"mix {i}": _mix(values, random.Random(i)) for i in range(1, MIXES + 1)}
    wanted[HINTED] = {key: value for key, value in HINTS.items() if value != getattr(rules, key)}
    found: dict[str, tuple[Changes, Rules]] = {AS_ASSUMED: ({}, rules)}
    for name, changes in wanted.items():
        with contextlib.suppress(InputError):  # such as more players than the user has parties
            if working := _working(rules, changes):
                found[name] = working, _changed(rules, working)
    return found
