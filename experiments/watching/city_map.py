"""What a page's script needs to draw the city."""

from collections.abc import Iterable
from typing import Any

from experiments.reporting.city_plan import BOX, plan_of
from experiments.watching.narration import Narrator
from sim import Action, Rules, View


def city_of(narrator: Narrator, frames: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The map, which no move changes, and the frames to draw on it."""
    board = narrator.rules.board
    plan = plan_of(board)
    return {
        "parties": list(map(narrator.party, narrator.rules.parties)),
        "box": BOX,
        "size": plan.size.round(3).tolist(),
        "roads": [
            {"ends": pair, "points": road.round(3).tolist()} for pair, road in plan.roads.items()
        ],
        "districts": [
            {"name": narrator.district(district.name), "at": at, "points": district.points}
            for district, at in zip(board.districts, plan.places.round(3).tolist(), strict=True)
        ],
        "frames": list(frames),
    }


def vignettes_of(rules: Rules, vignettes: dict[str, tuple[str, int]]) -> list[Any]:
    found = map(vignettes.get, rules.board.names)
    return [each and [rules.parties.index(each[0]), each[1]] for each in found]


def holders_of(view: View) -> list[int]:
    rules, held = view.rules, view.representatives
    return [rules.parties.index(held[name]) if name in held else -1 for name in rules.board.names]


def pieces_of(view: View) -> dict[str, Any]:
    rules = view.rules
    return {
        "militants": [[here.get(p, 0) for p in rules.parties] for here in view.militants.values()],
        "vignettes": vignettes_of(rules, view.vignettes),
    }


def arrows_of(rules: Rules, actions: Iterable[Action]) -> list[list[int]]:
    ways = dict.fromkeys((each.origin, each.to) for each in actions if each.origin and each.to)
    return [list(map(rules.board.names.index, way)) for way in ways]
