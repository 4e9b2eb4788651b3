"""Rules as JSON, and the hashes that tell one cell's games from another's."""

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from experiments.plan.model import without_vignettes
from sim.board import Board, District
from sim.house.files import KEY
from sim.packing import without_idle_settings
from sim.rules import Rules

Rows = list[dict[str, Any]]  # a board's districts

# These are always stored. Stamps depend on them, so never add any: see `_stored`.
_FIRST_RULES = {
    *("opinion", "super_joker", "super_joker_effects", "super_joker_seats", "super_move_range"),
    *("super_recruit_count", "super_ballot_value", "super_joker_takes_turn", "re_election"),
    *("parties", "players", "starting_militants", "supply", "districts_per_round"),
    *("movement_laps", "card_laps", "hand", "joker_value", "cards_return", "negative_totals"),
    *("tie_break", "postponements", "max_rounds", "main_points", "ally_points"),
}
_FIRST_COLUMNS = {"name", "neighbours", "party", "opinion", "x", "y"}


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _stored(
    values: dict[str, Any], first_keys: set[str], usual: Mapping[str, Any]
) -> dict[str, Any]:
    """A later key is left out at its default, so that adding one renames no experiment."""
    return {k: v for k, v in values.items() if k in first_keys or v != usual[k]}


def settings_of(rules: Rules) -> dict[str, Any]:
    """All but the board and the paces. House rules go by their contents."""
    settings = {key: value for key, value in rules if key not in ("board", "seconds")}
    settings[KEY] = tuple(each.digest for each in rules.house_rules)
    if len(rules.super_joker_seats or ()) == rules.players:
        settings["super_joker_seats"] = None
    return settings


@functools.lru_cache(maxsize=64)
def _board_json(board: Board) -> tuple[str, Rows]:
    """With the name that it is stored under."""
    districts = [asdict(replace(district, row=None)) for district in board.districts]
    rows = [_stored(row, _FIRST_COLUMNS, asdict(District(""))) for row in districts]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:12], rows


def rules_json(rules: Rules, boards: dict[str, Rows]) -> dict[str, Any]:
    """The rules name their board, which is added to `boards`."""
    name, rows = _board_json(rules.board)
    boards[name] = rows
    usual = settings_of(rules.usual) | {KEY: ()}
    return _stored(settings_of(rules), _FIRST_RULES, usual) | {"board": name}


def boards_from(boards: Mapping[str, Rows]) -> dict[str, Board]:
    return {name: Board(District(**row) for row in rows) for name, rows in boards.items()}


@functools.lru_cache(maxsize=64)
def _board_digest(board: Board) -> str:
    """Where a district is drawn changes no game."""
    _, rows = _board_json(board)
    return digest([{k: v for k, v in row.items() if k not in ("x", "y")} for row in rows])


def played_json(rules: Rules) -> dict[str, Any]:
    """What a stamp takes from the rules."""
    return rules_json(rules, {}) | {"board": _board_digest(rules.board)}


@functools.lru_cache(maxsize=4096)
def game_id(rules: Rules) -> str:
    """Equal for rules that play the same games, because they differ only in idle settings."""
    plain = without_idle_settings(rules)
    board = plain.board if plain.opinion else without_vignettes(plain.board)
    # An option that changes no move still changes the minutes.
    options = {"opinion": rules.opinion, "super_joker": rules.super_joker}
    return digest(played_json(plain) | options | {"board": _board_digest(board)})[:12]
