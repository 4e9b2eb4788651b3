"""The ways in which a setting reaches the kernels. `sim.rules` names one beside each setting.

A packer is given the RULES record, the `Rules` and its setting's key.
"""

from typing import Any

from sim.faults import EngineError
from sim.kernels.kinds import EFFECT_KINDS
from sim.kernels.layout import Record
from sim.limits import MAX_VALUE
from sim.settings import Packer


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
            f"the setting {key} is not a whole number, so its declaration in sim/rules.py must "
            "say how to `pack` it."
        )
    _put(r, key, key, value)


def flags(**fields: str | None) -> Packer:
    """Each word turns on the field that it names. The word that needs none names None."""

    def pack(r: Record, rules: Any, key: str) -> None:
        word = getattr(rules, key)
        if word not in fields:
            raise EngineError(
                f"the setting {key} = {word!r} would change nothing. Add the word to its `flags` "
                "in sim/rules.py."
            )
        for field in filter(None, fields.values()):
            _put(r, key, field, field == fields[word])

    return pack


def turns(field: str) -> Packer:
    """Laps, as the turns that they make."""
    return lambda r, rules, key: _put(r, key, field, getattr(rules, key) * rules.players)


def not_a_rule(r: Record, rules: Any, key: str) -> None:
    """For a setting that changes no game."""


def parties(r: Record, rules: Any, key: str) -> None:
    r.parties = len(rules.parties)


def holders(r: Record, rules: Any, key: str) -> None:
    r.super_joker_seats = sum(1 << seat - 1 for seat in rules.holders)


def effects(r: Record, rules: Any, key: str) -> None:
    r.super_joker_effects = sum(1 << EFFECT_KINDS[effect] for effect in rules.super_joker_effects)


def hand(r: Record, rules: Any, key: str) -> None:
    r.full_hand = (1 << len(rules.hand)) - 1
    r.distinct_cards = sum(1 << rules.hand.index(value) for value in set(rules.hand))
    for slot, card in enumerate(rules.hand):
        r.card_value[slot] = card
        r.slots_of_value[card + MAX_VALUE] |= 1 << slot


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
            r.opinion[i, rules.parties.index(district.party)] = district.opinion
