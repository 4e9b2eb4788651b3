"""Other base games that the real one might be. None was chosen for its results.

The default study plays the few that have names. The sensitivity study plays those, each plausible
value of each guess alone, and random mixes of such values.
"""

import contextlib
import random
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from experiments.plan.layouts import (
    POINTS,
    has_uneven_points,
    other_maps,
    uneven_points,
    with_points,
)
from experiments.plan.study_file import variant_name
from sim.advice import contradictions, idle_settings
from sim.board import Board, District
from sim.errors import InputError
from sim.house.files import KEY
from sim.messages import later
from sim.rules import Rules

Changes = Mapping[str, Any]  # in a scenario, a board may be given by its name in `other_maps`

AS_ASSUMED, UNEVEN = "as assumed", "uneven"
MIXES, _CHANGES_IN_A_MIX = 24, 6
# The readings that the wording of the rulebook's page hints at.
HINTS = {
    "militants_per_move": 99,
    "joker_return": "election",
    "goals": "open",
    "ally_points": 0,
    "announce": "after_movement",
}
_THIRTEEN = Board([*Rules().board.districts, District("Suburbs", ("Palace", "Gardens"), x=4, y=2)])
_DECK = {"card_deck": ((-1, 14), (1, 22), (2, 12)), "voting": "until_pass"}


class Named(NamedTuple):
    label: str
    changes: Changes


NAMED = {
    "hinted": Named(later("As the page hints"), HINTS),
    "shared deck": Named(later("A shared deck, and voting until all pass"), _DECK),
    "13 districts": Named(later("13 districts"), {"board": _THIRTEEN}),
    "last militant": Named(later("The last militant stays"), {"last_militant": "stays"}),
    "open cards": Named(
        later("Cards face up, and spent for the round"),
        {"card_faces": "up", "cards_return": "round"},
    ),
    "bonus": Named(later("A bonus for the largest party"), {"majority_bonus": 3}),
}
USUALLY_VARIED = {key for each in NAMED.values() for key in each.changes}
# A full rules file sets all of these. It names a board only if that is not ours.
_GUESSES = {key for key, about in Rules.about().items() if not about.given} - {
    "board",
    "seconds",
    KEY,
}


def changed(start: Rules, changes: Changes) -> Rules | None:
    """None if the changes clash, or if one of them could have no effect."""
    try:
        rules = start.replace(**changes)
    except InputError:
        return None
    if rules == start or changes.keys() & idle_settings(rules).keys():
        return None
    # A setting at its default is never listed as idle, so ask of the value that it had.
    for key in changes:
        with contextlib.suppress(InputError):
            if key in idle_settings(rules.replace(**{key: getattr(start, key)})):
                return None
    return None if set(contradictions(rules)) - set(contradictions(start)) else rules


def other_games(rules: Rules, stated: Collection[str] | None) -> dict[str, Rules]:
    """Those that have names, by label. The keys that the designer has `stated` stay as they are."""
    if stated is None or _GUESSES.issubset(stated):
        return {}
    found = {}
    for label, changes in NAMED.values():
        free = {key: value for key, value in changes.items() if key not in stated}
        if other := changed(rules, free):
            found[label] = other
    return found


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


def _applied(rules: Rules, changes: Changes) -> Rules:
    settings = {key: value for key, value in changes.items() if key != POINTS}
    if isinstance(changes.get("board"), str):
        # Another map keeps the districts' points, so that only the map changes.
        points = [district.points for district in rules.board.districts]
        settings["board"] = with_points(other_maps(rules.parties)[changes["board"]], points)
    if POINTS in changes:
        settings["board"] = uneven_points(settings.get("board", rules.board))
    return rules.replace(**settings)


def _working(rules: Rules, changes: Changes) -> Changes:
    """Without the changes that change nothing, even with both options on."""
    idle = idle_settings(_applied(rules.replace(opinion=True, super_joker=True), changes))
    return {k: v for k, v in changes.items() if k not in idle and v != _current(rules, k)}


def _every_scenario(rules: Rules) -> Iterator[tuple[str, Changes]]:
    values = plausible_values(rules)
    singles = [{key: value} for key in values for value in values[key]]
    yield from ((variant_name(each), each) for each in singles)
    yield from ((f"mix {i}", _mix(values, random.Random(i))) for i in range(1, MIXES + 1))
    yield from ((name, each.changes) for name, each in NAMED.items() if each.changes not in singles)


def scenarios(rules: Rules) -> dict[str, tuple[Changes, Rules]]:
    """The rules as they are, and then every other base game, by name."""
    found: dict[str, tuple[Changes, Rules]] = {AS_ASSUMED: ({}, rules)}
    for name, changes in _every_scenario(rules):
        with contextlib.suppress(InputError):  # such as more players than the user has parties
            if working := _working(rules, changes):
                found[name] = working, _applied(rules, working)
    return found
