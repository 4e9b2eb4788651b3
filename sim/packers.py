"""The ways in which a setting reaches the kernels. `sim.declared` names one beside each setting.

A packer is given the RULES record, the `Rules` and its setting's key.
"""

from typing import Any

from sim.errors import EngineError
from sim.kernels.layout import Record
from sim.limits import MAX_VALUE
from sim.settings import Packer


def _place(rules: Any, effect: str) -> int:
    return [each.name for each in rules.effects].index(effect)


def _put(r: Record, key: str, field: str, value: int) -> None:
    if field not in r.dtype.names:
        raise EngineError(
            f"the setting {key} would change nothing: RULES in sim/kernels/layout.py has no field "
            f"{field}. Add one for the kernels to read."
        )
    r[field] = value


def as_it_is(r: Record, rules: Any, key: str) -> None:
    """A number, or true or false, goes to the field of its own name."""
    value = getattr(rules, key)
    if not isinstance(value, int):
        raise EngineError(
            f"the setting {key} is not a whole number, so its declaration in sim/declared must "
            "say how to `pack` it."
        )
    _put(r, key, key, value)


def flags(fields: dict[str, str | None]) -> Packer:
    """Each word turns on the field that it names. The word that needs none names None."""

    def pack(r: Record, rules: Any, key: str) -> None:
        word = getattr(rules, key)
        if word not in fields:
            raise EngineError(
                f"the setting {key} = {word!r} would change nothing. Add the word to its "
                "declaration in sim/declared."
            )
        for field in filter(None, fields.values()):
            _put(r, key, field, field == fields[word])

    return pack


def movement_turns(r: Record, rules: Any, key: str) -> None:
    r.movement_turns = rules.movement_laps * rules.players


def card_turns(r: Record, rules: Any, key: str) -> None:
    """Until all pass, only one turn each is certain."""
    r.card_turns = rules.players * (1 if rules.voting == "until_pass" else rules.card_laps)


def elsewhere(r: Record, rules: Any, key: str) -> None:
    """For a setting that changes no game, or that `sim.house.linking` packs."""


def parties(r: Record, rules: Any, key: str) -> None:
    r.parties = len(rules.parties)


def holders(r: Record, rules: Any, key: str) -> None:
    r.super_joker_seats = sum(1 << seat - 1 for seat in rules.holders)


def effects(r: Record, rules: Any, key: str) -> None:
    r.super_joker_effects = sum(1 << _place(rules, name) for name in rules.super_joker_effects)


def dial(r: Record, rules: Any, key: str) -> None:
    _, effect, field = key.split(".")
    r[field][_place(rules, effect)] = getattr(rules, key)


def cards(r: Record, rules: Any, key: str) -> None:
    r.ranks, r.shared_pile = len(rules.card_values), bool(rules.card_deck)
    copies = [rules.cards.count(value) for value in rules.card_values]
    for rank, value in enumerate(rules.card_values):
        r.card_value[rank], r.rank_of[value + MAX_VALUE] = value, rank
    if r.shared_pile:
        r.card_deck[: r.ranks] = copies
        return
    hands = r.first_hands
    hands.copies[: rules.players, : r.ranks] = copies
    hands.ranks[: rules.players], hands.count[: rules.players] = (1 << len(copies)) - 1, sum(copies)


def _neighbours(rules: Any) -> list[list[int]]:
    index = {name: i for i, name in enumerate(rules.board.names)}
    return [[index[name] for name in district.neighbours] for district in rules.board.districts]


def board(r: Record, rules: Any, key: str) -> None:
    r.districts = len(rules.board.districts)
    r.district_points[: r.districts] = [district.points for district in rules.board.districts]
    for i, neighbours in enumerate(_neighbours(rules)):
        r.neighbours[i] = sum(1 << j for j in neighbours)
        r.first_road[i + 1] = r.first_road[i] + len(neighbours)


def super_move_range(r: Record, rules: Any, key: str) -> None:
    neighbours = _neighbours(rules)
    for i in range(len(neighbours)):
        reached = {i}
        for _ in range(rules.super_move_range):
            reached |= {k for j in reached for k in neighbours[j]}
        r.super_move_targets[i] = sum(1 << j for j in reached - {i})


def vignettes(r: Record, rules: Any, key: str) -> None:
    for i, district in enumerate(rules.board.districts):
        if rules.opinion and district.party is not None:
            r.printed_party[i] = rules.parties.index(district.party) + 1
            r.printed_opinion[i] = district.opinion
