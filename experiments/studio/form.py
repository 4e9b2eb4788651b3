"""The form of versions, made from the settings' declarations."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from experiments.words.in_force import Source, source_of
from experiments.words.names import EFFECT_LABELS
from experiments.words.rules import rule
from experiments.words.say import Words, capital
from sim import Board, District, InputError, Rules
from sim.advice import idle_settings
from sim.declared.city import City
from sim.declared.elections import Elections
from sim.declared.ending import Ending
from sim.files.rules_file import parse_value, parse_values, toml_value
from sim.messages import later
from sim.rules import CARD_KEYS

GROUPS = {
    later("The card and the vignettes"): ("opinion", *CARD_KEYS),
    later("The city"): tuple(City.model_fields),
    later("The elections"): tuple(Elections.model_fields),
    later("The end of the game"): tuple(Ending.model_fields),
}
_ABOUT, _USUAL = Rules.about(), Rules()


class Field(NamedTuple):
    """One setting of one version."""

    text: str  # as it is typed
    choices: dict[str, str]  # by their text, if it is one of a few
    bounds: tuple[float, float] | None
    sentence: str
    source: Source
    idle: str


def _is_a_list(key: str) -> bool:
    return not (key == "board" or isinstance(getattr(_USUAL, key), int | str))


def _text(value: Any) -> str:
    if not isinstance(value, tuple):
        return "" if value is None else toml_value(value)
    is_plain = all(isinstance(each, str) and parse_values(each) == [each] for each in value)
    return ", ".join(value if is_plain else map(toml_value, value))


def heading(say: Words, key: str) -> str:
    meaning = capital(format(_ABOUT[key].meaning))
    return f"{say(EFFECT_LABELS[key.split('.')[1]])} \u2014 {meaning}" if "." in key else meaning


def fields(say: Words, rules: Rules) -> Iterator[tuple[str, Field]]:
    idle = idle_settings(rules)
    for key in (key for keys in GROUPS.values() for key in keys):
        about, value, choices = _ABOUT[key], getattr(rules, key), {}
        if isinstance(value, bool | str):
            choices = {_text(each): str(say(words)) for each, words in about.says.items()}
        text = "" if key == "board" else _text(value)
        reason = say("No effect: {reason}.", reason=format(idle[key])) if key in idle else ""
        source = source_of(rules, key)
        yield key, Field(text, choices, about.bounds, rule(say, rules, key), source, reason)


def typed(rules: Rules, key: str, text: str) -> dict[str, Any]:
    """The changes that a field stands for. A board is never named, since it would be a file."""
    if key == "board" or not any(key in keys for keys in GROUPS.values()):
        raise InputError("the form has no such field.")
    value = parse_values(text) if _is_a_list(key) else parse_value(text.strip())
    if value == [] and getattr(_USUAL, key) is None:
        value = None
    if key != "parties" or not all(isinstance(each, str) for each in value):
        return {key: value}
    # A party that is renamed keeps its vignettes, and one that goes loses them.
    names = {each: each for each in rules.parties if each in value}
    if len(value) == len(rules.parties):
        names = dict(zip(rules.parties, value, strict=True)) | names
    kept = {d: (names[p], n) for d, (p, n) in rules.board.vignettes.items() if p in names}
    return {key: value, "board": rules.board.with_vignettes(kept)}


def with_district(board: Board, old: str | None, new: District | None) -> Board:
    """One district is edited, or added if there is no `old`, or removed if there is no `new`."""
    districts = []
    for each in board.districts:
        if each.name != old:
            near = tuple(name for name in each.neighbours if name != old)
            districts.append(replace(each, neighbours=near, row=None))
        elif new:
            districts.append(replace(new, x=each.x, y=each.y))
    if new and old is None:
        # It has no place, so the whole map is laid out again.
        districts = [replace(each, x=None, y=None) for each in (*districts, new)]
    return Board(districts)
