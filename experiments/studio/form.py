"""A control for each setting, made from its declaration, and what a filled one stands for."""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

from experiments.studio.editing import Edit, fitting
from experiments.words.in_force import Source, source_of
from experiments.words.names import EFFECT_LABELS, party_label
from experiments.words.rules import rule
from experiments.words.say import Words, capital
from sim import InputError, Rules
from sim.advice import why_idle
from sim.declared.city import City
from sim.declared.elections import Elections
from sim.declared.ending import Ending
from sim.kernels.layout import FOR_GOOD
from sim.limits import MAX_CARD_DECK, MAX_CARDS, MAX_PARTIES, MAX_VALUE
from sim.messages import later
from sim.rules import CARD_KEYS
from sim.text import clean_name, fold

_GROUPS = {
    later("The card and the vignettes"): ("opinion", *CARD_KEYS),
    later("The city"): tuple(City.model_fields),
    later("The elections"): tuple(Elections.model_fields),
    later("The end of the game"): tuple(Ending.model_fields),
}
CARDS = {str(value): f"{value:+}" for value in range(-MAX_VALUE, MAX_VALUE + 1)}
COPIES = {str(count): str(count) for count in range(1, MAX_CARD_DECK + 1)}
_MOST_ROWS = {"parties": MAX_PARTIES, "hand": MAX_CARDS, "card_deck": len(CARDS)}


def groups(say: Words, rules: Rules) -> dict[str, Sequence[str]]:
    """The keys that have a control, by their heading. The page cannot name a house rule's file."""
    found: dict[str, Sequence[str]] = {say(title): keys for title, keys in _GROUPS.items()}
    for declared in (each.declared for each in rules.house_rules):
        dials = (key for a in declared.actions for key in rules.about() if f".{a.name}." in key)
        if keys := [*(each.name for each in declared.settings), *dials]:
            found[say("House rule: {title}", title=declared.title)] = keys
    return found


def searchable(say: Words, versions: Iterable[Rules]) -> dict[str, Rules]:
    """Each key that some version has, with the first that has it."""
    found: dict[str, Rules] = {}
    for rules in versions:
        for key in itertools.chain(*groups(say, rules).values()):
            found.setdefault(key, rules)
    return found


def _check_key(rules: Rules, key: str) -> None:
    if not any(key in keys for keys in groups(Words(), rules).values()):
        raise InputError("This version has no such rule.")


class Control(NamedTuple):
    key: str
    kind: str  # choice, number, ticks, board, parties, hand or card_deck
    heading: str
    words: tuple[str, str]  # the rule's sentence, before and after the place of a number
    options: dict[str, str]  # the label of each value that can be picked
    values: Sequence[Any]  # those that are picked, or the rows of a list
    can_grow: bool
    source: Source
    idle: str  # why it has no effect, if it has none


def heading(say: Words, rules: Rules, key: str) -> str:
    meaning = capital(format(rules.about()[key].meaning)).partition(";")[0].strip()
    return f"{say(EFFECT_LABELS[key.split('.')[1]])} \u2014 {meaning}" if "." in key else meaning


def _numbers(say: Words, rules: Rules, key: str) -> dict[str, str]:
    """Only those that fit the other rules."""
    about = rules.about()[key]
    assert about.bounds
    low, high = {
        "players": (2, len(rules.parties)),
        "starting_militants": (0, rules.supply),
        "supply": (rules.starting_militants, about.bounds[1]),
    }.get(key, about.bounds)
    labels = {str(number): str(number) for number in range(int(low), int(high) + 1)}
    if about.is_limit:
        labels["0"] = say("no limit")
    if key.endswith(".rest"):
        labels[str(FOR_GOOD)] = say("for good")
    return labels


def control(say: Words, rules: Rules, key: str, stated: Collection[str] = ()) -> Control:
    """A guess of ours that is `stated` has been confirmed, so it is the designer's."""
    value, sentence = getattr(rules, key), rule(say, rules, key)
    kind, words, options, values = key, (str(sentence), ""), dict[str, str](), [str(value)]
    if isinstance(value, bool | str):
        kind, words = "choice", ("", "")
        options = {str(each): str(say(said)) for each, said in rules.about()[key].says.items()}
    elif isinstance(value, int):
        kind, options = "number", _numbers(say, rules, key)
        before, *after = re.split(rf"(?<!\d){value}(?!\d)", sentence, maxsplit=1)
        words = before, "".join(after)
    elif key == "super_joker_effects":
        kind, words, values = "ticks", (heading(say, rules, key), ""), list(value)
        options = {name: say(EFFECT_LABELS[name]) for name in rules.effect}
    elif key == "super_joker_seats":
        seats = range(1, rules.players + 1)
        kind, words = "ticks", (heading(say, rules, key), "")
        values = list(map(str, seats if value is None else value))
        options = {str(seat): say("Seat {seat}", seat=seat) for seat in seats}
    elif key == "parties":
        words, values = (say("The parties"), ""), [party_label(say, rules, each) for each in value]
    elif key not in ("board", "house_rules"):
        values = list(value)
    source, reason = source_of(rules, key), why_idle(rules, key)
    return Control(
        key,
        kind,
        heading(say, rules, key),
        words,
        options,
        values,
        len(values) < _MOST_ROWS.get(key, 0),
        Source.REPLACED if source == Source.ASSUMED and key in stated else source,
        say("No effect: {reason}.", reason=format(reason)) if reason else "",
    )


def _with_players(rules: Rules, players: int) -> Rules:
    """Where every seat has the card, so does a new one."""
    seats = rules.super_joker_seats
    kept = [seat for seat in seats or () if seat <= players]
    is_every_seat = seats is None or len(seats) == rules.players
    return fitting(
        rules, {"players": players, "super_joker_seats": None if is_every_seat else kept}
    )


def _with_parties(rules: Rules, names: Sequence[str | None]) -> Rules:
    """Each party gets the name in its place and keeps its vignettes. One that gets None goes."""
    parties = [name for name in names if name]
    if len(set(map(fold, parties))) < len(parties):
        raise InputError("Two parties cannot have the same name.")
    if len(parties) < rules.players:
        raise InputError("Each player needs a party. Take a player away first.")
    new = dict(zip(rules.parties, names, strict=False))
    kept = {name: (new[p], n) for name, (p, n) in rules.board.vignettes.items() if new[p]}
    board = rules.board.with_vignettes(kept)  # type: ignore[arg-type]
    return fitting(rules, {"parties": parties, "board": board})


def _parties(say: Words, old: Rules, typed: list[str], add: bool, drop: int | None) -> Edit:
    names: list[str | None] = [clean_name(each, say("A party")) for each in typed]
    shown = [party_label(say, old, each) for each in old.parties]
    if len(names) != len(shown):
        raise InputError("the form has no such field.")
    if names == shown and not add:  # our placeholders stay so, in any language
        names = list(old.parties)
    names += [say("Party {n}", n=len(names) + 1)] if add else []
    return lambda rules: _with_parties(
        rules, [None if i == drop else n for i, n in enumerate(names)]
    )


def _rows(key: str, numbers: list[int], add: bool, drop: int | None) -> list[Any]:
    rows: list[Any] = (
        numbers if key == "hand" else [numbers[i : i + 2] for i in range(0, len(numbers), 2)]
    )
    rows += [1 if key == "hand" else [1, 10]] if add else []
    return [row for place, row in enumerate(rows) if place != drop]


def filled(say: Words, old: Rules, key: str, typed: list[str], add: bool, drop: int | None) -> Edit:
    """The edit that a control's values stand for. A list may gain a row, or `drop` one."""
    _check_key(old, key)
    if key == "board":
        raise InputError("the form has no such field.")
    if key == "parties":
        return _parties(say, old, typed, add, drop)
    now = getattr(old, key)
    parse: Callable[[str], Any] = (
        str if key == "super_joker_effects" or isinstance(now, str) else int
    )
    try:
        values = [each == "True" if isinstance(now, bool) else parse(each) for each in typed]
        value: Any = values
        if isinstance(now, int | str):
            (value,) = values
    except ValueError:
        raise InputError("the form has no such field.") from None
    if key == "players":
        return lambda rules: _with_players(rules, value)
    if key in ("hand", "card_deck"):
        value = _rows(key, values, add, drop)
    if key == "super_joker_seats" and len(values) in (0, old.players):
        value = None
    return lambda rules: fitting(rules, {key: value})


def first_change(rules: Rules, key: str) -> Edit:
    """A change to start from: another value that is worth trying, or else the rule as it is."""
    _check_key(rules, key)
    now, about = getattr(rules, key), rules.about()[key]
    others = about.other_values(now, plausible=True) if isinstance(now, int | str) else []
    others += [not now] if isinstance(now, bool) else [now + 1] if isinstance(now, int) else []
    for value in others:
        try:
            changed = rules.replace(**{key: value})
        except InputError:
            continue
        return lambda _: changed
    return lambda same: same
