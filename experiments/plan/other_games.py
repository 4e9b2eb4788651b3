"""Other base games that the real one might be. None was chosen for its results."""

import contextlib
from collections.abc import Collection, Mapping
from typing import Any

from sim.advice import contradictions, idle_settings
from sim.board import Board, District
from sim.errors import InputError
from sim.messages import later
from sim.rules import Rules

Changes = Mapping[str, Any]
# The readings that the wording of the rulebook's page hints at.
HINTS = {
    "militants_per_move": 99,
    "joker_return": "election",
    "goals": "open",
    "ally_points": 0,
    "announce": "after_movement",
}
_THIRTEEN = Board([*Rules().board.districts, District("Suburbs", ("Palace", "Gardens"), x=4, y=2)])
_OTHERS: dict[str, Changes] = {
    later("As the page hints"): HINTS,
    later("A shared deck, and voting until all pass"): {
        "card_deck": ((-1, 14), (1, 22), (2, 12)),
        "voting": "until_pass",
    },
    later("13 districts"): {"board": _THIRTEEN},
    later("The last militant stays"): {"last_militant": "stays"},
    later("Cards face up, and spent for the round"): {"card_faces": "up", "cards_return": "round"},
    later("A bonus for the largest party"): {"majority_bonus": 3},
}
# A full rules file sets all of these. It names a board only if that is not ours.
_GUESSES = {key for key, about in Rules.about().items() if not about.given} - {"board", "seconds"}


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


def other_games(rules: Rules, stated: Collection[str]) -> dict[str, Rules]:
    """By label. The keys that the designer has `stated` stay as they are."""
    found = {}
    for label, changes in _OTHERS.items():
        free = {key: value for key, value in changes.items() if key not in stated}
        if not _GUESSES.issubset(stated) and (other := changed(rules, free)):
            found[label] = other
    return found
