"""The usual forms of a rule's declaration."""

from typing import Any, NamedTuple

from sim import packers
from sim.language import lazily
from sim.settings import number, setting


class Word(NamedTuple):
    says: str
    flag: str | None = None  # the field of the kernels' RULES that it turns on


def choice(meaning: str, words: dict[str, Word], try_all: bool = False, **about: Any) -> Any:
    """The first word is the default. Unless the page gives that, the others are plausible."""
    default, *others = words
    quoted = [f'"{word}"' for word in words]
    return setting(
        default,
        meaning,
        lazily(
            "{quoted} or {other_quoted}", quoted=", ".join(quoted[:-1]), other_quoted=quoted[-1]
        ),
        says={name: word.says for name, word in words.items()},
        plausible=() if about.get("given") else tuple(others),
        tried=tuple(words) if try_all else (),
        pack=packers.flags({name: word.flag for name, word in words.items()}),
        **about,
    )


def flag(default: bool, meaning: str, **about: Any) -> Any:
    return setting(default, meaning, lazily("true or false"), **about)


def limit(meaning: str, **about: Any) -> Any:
    """One that a designer may put on the card. The page has none."""
    return number(
        0,
        0,
        99,
        lazily("{meaning}; 0 for no limit", meaning=meaning),
        given=True,
        is_limit=True,
        **about,
    )
