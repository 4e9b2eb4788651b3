"""The usual forms of a rule's declaration."""

from typing import Any, NamedTuple

from sim import packers
from sim.language import lazily
from sim.settings import OTHER, number, setting


class Word(NamedTuple):
    name: str
    says: str
    flag: str | None = None  # the field of the kernels' RULES that it turns on


def choice(meaning: str, *words: Word, try_all: bool = False, **about: Any) -> Any:
    """The first word is the default. Unless the page gives that, the others are plausible."""
    names = tuple(word.name for word in words)
    if try_all:
        about["tried"] = names
    *quoted, last = (f'"{name}"' for name in names)
    return setting(
        names[0],
        meaning,
        lazily("{quoted} or {other_quoted}", quoted=", ".join(quoted), other_quoted=last),
        says={word.name: word.says for word in words},
        plausible=() if about.get("given") else names[1:],
        pack=packers.flags({word.name: word.flag for word in words}),
        **about,
    )


def flag(default: bool, meaning: str, **about: Any) -> Any:
    return setting(default, meaning, lazily("true or false"), **about)


def amount(meaning: str, default: int, bounds: tuple[int, int], **about: Any) -> Any:
    """`zero`, `one` and `highest` are the sentences for those values, and `other` for the rest."""
    values = {"zero": 0, "one": 1, "other": OTHER, "highest": bounds[1]}
    says = {value: about.pop(name) for name, value in values.items() if name in about}
    return number(default, *bounds, meaning, says=says, **about)


def limit(meaning: str, **about: Any) -> Any:
    """One that a designer may put on the card. The page has none."""
    meaning = lazily("{meaning}; 0 for no limit", meaning=meaning)
    return amount(meaning, default=0, bounds=(0, 99), given=True, is_limit=True, **about)
