"""What a house rule declares. A results folder stores this, so it can be read without the code."""

import string
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, model_validator

from sim.errors import InputError, unknown
from sim.limits import MAX_DISTRICTS, MAX_HOUSE_NUMBER, MAX_PARTIES

SIZES = {"seat": MAX_PARTIES, "party": MAX_PARTIES, "district": MAX_DISTRICTS}
# An action's code has three numbers. Its sentence may name one field for each.
SLOTS = (("party",), ("origin", "rival", "value"), ("district", "to"))


def placeholders(sentence: str) -> list[str]:
    """The names between its braces. Anything more than a name there is refused."""
    try:
        parts = [part[1:] for part in string.Formatter().parse(sentence) if part[1] is not None]
    except ValueError:
        parts = [("", "", None)]
    if not all(name and name.isidentifier() and not (a or b) for name, a, b in parts):
        raise InputError("only a name may stand between braces, in {text!r}.", text=sentence)
    return [str(name) for name, _, _ in parts]


def _check_placeholders(sentence: str, known: list[str]) -> None:
    for name in placeholders(sentence):
        if name not in known:
            raise InputError(unknown("name", name, known))


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _sentence(text: str) -> str:
    """On one line. A backquote would mark a command."""
    return " ".join(text.replace("`", "'").split())


Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")]
Sentence = Annotated[str, Field(max_length=600), AfterValidator(_sentence)]
Number = Annotated[int, Field(ge=-MAX_HOUSE_NUMBER, le=MAX_HOUSE_NUMBER, strict=True)]
Thing = Literal["seat", "party", "district"]


class _Declared(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class _Named(_Declared):
    name: Name

    @property
    def label(self) -> str:
        return label_of(self.name)


class Setting(_Named):
    says: Sentence
    default: StrictBool | Number
    low: Number
    high: Number
    zero: Sentence

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_placeholders(self.says + self.zero, ["value"])
        if not self.low <= self.default <= self.high:
            raise InputError("the default of {name} must be from low to high.", name=self.name)
        if isinstance(self.default, bool) and not self.zero:
            raise InputError("{name} needs `zero`, its sentence for false.", name=self.name)
        return self


class State(_Named):
    per: Annotated[tuple[Thing, ...], Field(max_length=2)]
    secret: bool
    names: Thing | None
    signed: bool

    @property
    def size(self) -> int:
        first, second, *_ = (*(SIZES[each] for each in self.per), 1, 1)
        return first * second


class NewAction(_Named):
    says: Sentence
    text: Sentence
    phase: Literal["movement", "election"]
    seconds: Annotated[float, Field(ge=0, le=86400)]
    takes_turn: bool
    needs: Name | None
    is_effect: bool

    @property
    def fields(self) -> tuple[str | None, ...]:
        """What each number of its code stands for, if anything."""
        named = placeholders(self.says)
        return tuple(next((each for each in slot if each in named), None) for slot in SLOTS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_placeholders(self.says, [field for slot in SLOTS for field in slot])
        if extra := set(placeholders(self.says)) - set(self.fields):
            slot = next(each for each in SLOTS if extra & set(each))
            raise InputError("an action names only one of {names}.", names=", ".join(slot))
        return self


class Declarations(_Declared):
    title: Annotated[Sentence, Field(min_length=1, max_length=80)]
    text: Sentence
    settings: tuple[Setting, ...] = ()
    states: tuple[State, ...] = ()
    actions: tuple[NewAction, ...] = ()
    followed: tuple[Name, ...] = ()  # the kinds of action that have an `after` hook

    def check_names(self) -> None:
        """Call once all is declared, since a sentence may name a setting that comes after it."""
        settings = [each.name for each in self.settings]
        for text in (self.text, *(each.text for each in self.actions)):
            _check_placeholders(text, settings)
        for needed in filter(None, (each.needs for each in self.actions)):
            _check_placeholders(f"{{{needed}}}", settings)
