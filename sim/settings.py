"""Declaring a setting once, and checking a group of them with messages that name the fix."""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sim.errors import InputError, shown, unknown
from sim.language import lazily, say
from sim.values import plain_value

Packer = Callable[[Any, Any, str], None]  # see sim.packers
OTHER = None  # in `says`, any value that has no sentence of its own


class Cause(NamedTuple):
    """Something that leaves a setting with no effect."""

    holds: Callable[[Any], object]  # of the rules
    reason: str


@dataclass(frozen=True)
class About:
    """What is known of a setting besides its default."""

    meaning: str
    allowed: str
    bounds: tuple[float, float] | None = None
    # The rest is for rules.
    given: bool = False  # whether the rulebook's page states the default
    says: Mapping[Any, str] = field(default_factory=dict)  # by value, as a rulebook would put it
    effect: str = ""  # the words for {effect} in those
    question: str = ""  # what to look up in the rulebook
    idle: tuple[Cause, ...] = ()
    plausible: tuple[Any, ...] = ()  # other values that the real game might well have
    tried: tuple[Any, ...] = ()  # values that a designer might try
    steps: tuple[int, ...] = ()  # the same, as changes to the value in force
    is_limit: bool = False  # 0 stands for none
    pack: Packer | None = None  # how it reaches the kernels, if not as it is

    def other_values(self, now: Any, plausible: bool = False) -> list[Any]:
        """Those that a designer might try instead of this one, and the plausible ones if wanted."""
        low, high = self.bounds or (0, 0)
        stepped = (now + step for step in self.steps if low <= now + step <= high)
        values = (*self.tried, *stepped, *(self.plausible if plausible else ()))
        return [value for value in dict.fromkeys(values) if value != now]


def setting(default: Any, meaning: str, allowed: str, **about: Any) -> Any:
    declared: Any = Field(default)
    declared.metadata.append(About(meaning, allowed, **about))
    return declared


def number(default: float, low: float, high: float, meaning: str, **about: Any) -> Any:
    declared: Any = Field(default, ge=low, le=high, strict=True)
    whole = isinstance(low, int)
    allowed = (
        lazily("a whole number from {low} to {high}", low=low, high=high)
        if whole
        else lazily("a number from {low:g} to {high:g}", low=low, high=high)
    )
    declared.metadata.append(About(meaning, allowed, bounds=(low, high), **about))
    return declared


class Settings(BaseModel):
    """An immutable group of settings. Wrong ones raise InputError."""

    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)

    def __init__(self, /, **values: Any) -> None:
        values = {key: plain_value(value) for key, value in values.items()}
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(self._explain(error, values)) from None

    @classmethod
    @functools.cache
    def about(cls) -> dict[str, About]:
        """Return each setting's meaning, its allowed values, and whether the rulebook gives it.

        Example:
            Rules.about()["supply"].meaning
        """
        return {
            key: next(item for item in declared.metadata if isinstance(item, About))
            for key, declared in cls.model_fields.items()
        }

    def replace(self, /, **changes: Any) -> Self:
        """Return a checked copy with some `changes`.

        Example:
            Seconds().replace(card=10)
        """
        return type(self)(**{**dict(self), **changes})

    @classmethod
    def _explain(cls, error: ValidationError, values: dict[str, Any]) -> str:
        problem = error.errors()[0]
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            return str(cause)
        if not problem["loc"]:  # a check of several settings could not even print one of them
            return say("a setting is far out of range in {values}.", values=shown(values))
        key = str(problem["loc"][0])
        if key not in cls.model_fields:
            return unknown("key", key, cls.model_fields)
        allowed, value = cls.about()[key].allowed, values.get(key)
        return say(
            "{key} must be {allowed}, not {value}.{hint}",
            key=key,
            allowed=allowed,
            value=shown(value),
            hint=_hint(allowed, value),
        )


def _hint(allowed: str, value: Any) -> str:
    """The usual reasons why a value arrives as text, or alone."""
    if allowed.startswith("a list") and isinstance(value, str | int):
        return say(" Write a list in square brackets, with commas between its items.")
    if not isinstance(value, str):
        return ""
    if allowed.startswith("a number") and re.fullmatch(r"[+-]?\d+,\d+", value):
        return say(" Write a decimal with a point: {replace:.40}.", replace=value.replace(",", "."))
    if re.fullmatch(r"[+-]?\d{1,20}(\.\d+)?|true|false", value):
        return say(" Write it without quotes.")
    return ""
