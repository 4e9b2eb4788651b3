"""Settings and their values in plain words, so that no sentence needs a key's name."""

from collections.abc import Mapping
from typing import Any

from experiments.design.scenarios import POINTS
from experiments.reporting.catalogue import Words
from sim.board import Board
from sim.files.board_file import default_board
from sim.rules import Rules

# Numbers that mean more than their count, and so have words of their own.
SPECIAL = {
    *(("joker_value", 0), ("ally_points", 0), ("postponements", 0), ("majority", 0)),
    *(("militants_per_move", 99), ("super_move_militants", 0), ("super_joker_uses", 0)),
}


def case(key: str, value: Any) -> str | None:
    """The end of the key of a value that has words of its own. Other numbers fill a {count}."""
    if isinstance(value, int) and not isinstance(value, bool) and (key, value) not in SPECIAL:
        return None
    return f"{key}.{str(value).lower().replace(' ', '_')}"


def question(say: Words, key: str) -> str:
    """What to look up in the rulebook, as in "how many districts vote in a round"."""
    return say(f"ask.{key}")


def _cards(say: Words, hand: Any) -> str:
    return say.all_of(say.number(card, 0, card != 0) for card in hand)


def answer(say: Words, key: str, value: Any) -> str:
    """One answer to a question, as in "4 districts a round"."""
    if key == "hand":
        return say("answer.hand", cards=_cards(say, value))
    if own := case(key, value):
        return say(f"answer.word.{own}")
    return say(f"answer.number.{key}", count=value)


def answers(say: Words, changes: Mapping[str, Any]) -> str:
    items = [answer(say, key, value) for key, value in changes.items()]
    return say.series(items) if items else ""


def _board(say: Words, board: Board) -> str:
    def links(board: Board) -> list[tuple[str, tuple[str, ...]]]:
        return [(district.name, district.neighbours) for district in board.districts]

    if links(board) != links(default_board()):
        return say("rule.board.other", count=len(board.names))
    if board.vignettes != default_board().vignettes:
        return say("rule.board.other_vignettes")
    return say("rule.board.placeholder")


def _points(say: Words, board: Board) -> str:
    points = [district.points for district in board.districts]
    if min(points) < max(points):
        return say("rule.points.uneven", least=min(points), most=max(points))
    return say("rule.points.even", count=points[0])


def _seats(say: Words, seats: tuple[int, ...] | None) -> str:
    if seats is None:
        return say("rule.seats.all")
    names = [say("name.seat", seat=seat) for seat in seats]
    return say("rule.seats.some", seats=say.all_of(names)) if names else say("rule.seats.none")


def rule(say: Words, rules: Rules, key: str) -> str:
    """A whole sentence on what one setting is under these rules."""
    if key == POINTS:
        return _points(say, rules.board)
    value = getattr(rules, key)
    match key:
        case "board":
            return _board(say, value)
        case "parties":
            return say("rule.parties", names=say.all_of(value))
        case "hand":
            return say("rule.hand", cards=_cards(say, value)) if value else say("rule.no_hand")
        case "super_joker_seats":
            return _seats(say, value)
        case "super_joker_effects" if value:
            return say("rule.effects", effects=say.one_of(say(f"effect.{e}") for e in value))
        case "super_joker_effects":
            return say("rule.no_effects")
    if own := case(key, value):
        return say(f"rule.word.{own}")
    return say(f"rule.number.{key}", count=value)
