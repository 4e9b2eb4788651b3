"""Filling in the part of the kernels' rules that stands for the vignettes and the house rules."""

import functools
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sim.errors import InputError, unknown
from sim.house import game
from sim.house.combined import PHASES, Combined
from sim.house.compiling import Compiled, address_of, prepared
from sim.house.files import HouseFile, executed, mistake
from sim.house.inputs import inputs_of
from sim.house.translating import TARGET, VIGNETTE, Names, Slot
from sim.kernels import hooks
from sim.kernels.kinds import FIRST_HOUSE_KIND
from sim.kernels.layout import EVERYONE, NOBODY, Record
from sim.limits import MAX_HOUSE_SETTINGS, MAX_VALUE
from sim.names import DISTRICTS, PARTIES
from sim.names import Names as Spellings
from sim.rules import CARD_KEYS, Rules

_CITY = {game.MILITANTS, game.REPRESENTATIVES, game.TABLE, game.SECRETS, VIGNETTE}


class _Linked(NamedTuple):
    addresses: dict[int, int]  # by hook
    slots: list[Slot]
    own: list[Compiled]  # without the vignettes'


@functools.cache
def _vignettes() -> HouseFile:
    path = Path(__file__).with_name("vignettes.py")
    source = path.read_text(encoding="utf-8")
    return HouseFile(source, executed(source, path.name)[0]._declared, path.name)


def _prepared(combined: Combined) -> tuple[list[Compiled], Names]:
    for file in combined.files:
        file.need_consent()
    usual = ((key, field.default) for key, field in Rules.model_fields.items())
    numbers = [key for key, default in usual if isinstance(default, int) and key not in CARD_KEYS]
    states = {name: (each, combined.first_cell[name]) for name, each in combined.states.items()}
    states[VIGNETTE] = _vignettes().declared.states[0], 0
    names = Names([*combined.settings, *numbers], states)
    found = list(prepared([_vignettes(), *combined.files], combined, names))
    if len(names.slots) > MAX_HOUSE_SETTINGS:
        raise InputError("the hooks may read {most} settings and names.", most=MAX_HOUSE_SETTINGS)
    return found, names


@functools.cache
def _linked(combined: Combined) -> _Linked:
    found, names = _prepared(combined)
    numbers = {each.hook.number for each in found}
    addresses = {n: address_of([each for each in found if each.hook.number == n]) for n in numbers}
    return _Linked(addresses, names.slots, [each for each in found if each.file != _vignettes()])


def _slot_value(rules: Rules, what: str, name: str) -> int:
    if what == "setting":
        return int(getattr(rules, name))
    known, ours = (rules.parties, PARTIES) if what == "party" else (rules.board.names, DISTRICTS)
    if (found := Spellings(known).find_in_any_language(name, ours)) is None:
        file = next((each for each in rules.house_rules if name in each.source), None)
        raise mistake(str(file or rules.house_rules[0]), None, unknown(what, name, known))
    return known.index(found) + 1


def choices(rules: Rules, field: str | None) -> range:
    """The numbers that an action's code may have for one of its fields."""
    if field == "value":
        return range(MAX_VALUE + 1, 2 * MAX_VALUE + 1)
    counts = {None: 1, "party": len(rules.parties), "rival": rules.players}
    return range(counts.get(field, len(rules.board.names)))


def _pack_actions(house: Record, rules: Rules) -> None:
    actions = rules.house.actions
    house.actions, house.effects = len(actions), sum(each.is_effect for each in actions)
    for number, action in enumerate(actions):
        ranges = [choices(rules, field) for field in action.fields]
        house.choices[number] = [sum(1 << n for n in each) for each in ranges]
        house.first_index[number + 1] = house.first_index[number] + math.prod(map(len, ranges))
        house.phase[number] = PHASES[action.phase] if rules.offers(action) else NOBODY
        takes_turn = rules.super_joker_takes_turn if action.is_effect else action.takes_turn
        house.takes_turn[number] = takes_turn
        party, middle, district = action.fields
        house.names_a_candidate[number] = bool(
            action.phase == "election" and party and not district
        )
        house.names_a_rival[number] = middle == "rival"


def _pack_state(house: Record, rules: Rules) -> None:
    combined = rules.house
    house.cells, house.seen_by[:] = combined.cells, EVERYONE
    for state in (each for each in combined.states.values() if each.secret):
        house.has_secrets = True
        for cell, place in combined.cells_of(state, rules.counts):
            house.seen_by[cell] = place[state.per.index("seat")] if "seat" in state.per else NOBODY
    purses = [s for s in combined.states.values() if s.per == ("seat",) and not s.names]
    house.purses = len(purses)
    house.purse[: len(purses)] = [combined.first_cell[each.name] for each in purses]
    for slot, source in inputs_of(combined).items():
        house.input[slot] = source


def _reads(found: Iterable[Compiled], *numbers: int) -> set[str]:
    return {name for each in found if each.hook.number in numbers for name in each.facts.reads}


def _changes(found: Iterable[Compiled], *numbers: int) -> set[str]:
    return {name for each in found if each.hook.number in numbers for name in each.facts.changes}


def _pack_facts(house: Record, rules: Rules, found: list[Compiled]) -> None:
    """What spares the agents from trying every action in a guessed world."""
    scored = _reads(found, hooks.POINTS)
    tried = (hooks.AFTER, hooks.AFTER_COUNT, hooks.POINTS, hooks.BONUS, hooks.SCORE)
    secrets = {name for name, state in rules.house.states.items() if state.secret}
    house.is_uncertain = bool(_reads(found, *tried) & {*secrets, game.SECRETS, game.CHANCE})
    house.rolls_dice = game.CHANCE in _reads(found, hooks.AFTER)
    house.sways_counts = any(each.hook.number in (hooks.BONUS, hooks.SCORE) for each in found)
    house.has_prizes = bool(scored & {game.REPRESENTATIVES, *_changes(found, hooks.AFTER_COUNT)})
    for each in found:
        house.restricted |= each.kinds if each.hook.number == hooks.ALLOWS else 0
        house.followed |= each.kinds if each.hook.number == hooks.AFTER else 0
    weighs_all = house.has_prizes or scored & (_CITY - {game.SECRETS}) or house.sways_counts
    house.weighed = (1 << FIRST_HOUSE_KIND) - 1 if weighs_all else house.followed
    if weighs_all:
        return
    for kind in rules.house.kinds:
        own = [each for each in found if each.kinds >> kind & 1]
        if not (_reads(own, hooks.AFTER) | _changes(own, hooks.AFTER)) & {TARGET, *_CITY}:
            house.alike |= 1 << kind


def link(r: Record, rules: Rules) -> None:
    """It runs the house rules' files, and compiles their hooks unless those are in the cache."""
    if not (rules.opinion or rules.house_rules):
        return
    house, linked = r.house, _linked(rules.house)
    house.files = len(rules.house_rules)
    for number, found in linked.addresses.items():
        house.hooks[number] = found
    house.setting[: len(linked.slots)] = [_slot_value(rules, *slot) for slot in linked.slots]
    if rules.house_rules:
        _pack_actions(house, rules)
        _pack_state(house, rules)
        _pack_facts(house, rules, linked.own)
