"""Declaring a setting once, and checking a group of them with messages that name the fix."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from sim.errors import InputError, shown, unknown
from sim.values import plain_value

Packer = Callable[[Any, Any, str], None]  # see sim.packers


@dataclass(frozen=True)
class About:
    """What is known of a setting besides its default."""

    meaning: str
    allowed: str
    given: bool = False  # whether the rulebook's page states the default
    plausible: tuple[Any, ...] = ()  # other values that the real game might well have
    bounds: tuple[float, float] | None = None
    pack: Packer | None = None  # how a rule reaches the kernels, if not as it is


def setting(default: Any, meaning: str, allowed: str, **about: Any) -> Any:
    field: Any = Field(default)
    field.metadata.append(About(meaning, allowed, **about))
    return field


def number(default: float, low: float, high: float, meaning: str, **about: Any) -> Any:
    field: Any = Field(default, ge=low, le=high, strict=True)
    whole = isinstance(low, int)
    allowed = (
        f"a whole number from {low} to {high}" if whole else f"a number from {low:g} to {high:g}"
    )
    field.metadata.append(About(meaning, allowed, bounds=(low, high), **about))
    return field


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
    def about(cls) -> dict[str, About]:
        """Each setting's meaning, range and source."""
        return {
            key: next(item for item in field.metadata if isinstance(item, About))
            for key, field in cls.model_fields.items()
        }

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with some settings changed."""
        return type(self)(**{**dict(self), **changes})

    @classmethod
    def _explain(cls, error: ValidationError, values: dict[str, Any]) -> str:
        problem = error.errors()[0]
        cause = problem.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            return str(cause)
        if not problem["loc"]:  # a check of several settings could not even print one of them
            return f"a setting is far out of range in {shown(values)}."
        key = str(problem["loc"][0])
        if key not in cls.model_fields:
            return unknown("key", key, cls.model_fields)
        allowed, value = cls.about()[key].allowed, values.get(key)
        return f"{key} must be {allowed}, not {shown(value)}.{_hint(allowed, value)}"


def _hint(allowed: str, value: Any) -> str:
    """The usual reasons why a value arrives as text, or alone."""
    if allowed.startswith("a list") and isinstance(value, str | int):
        return " Write a list in square brackets, with commas between its items."
    if not isinstance(value, str):
        return ""
    if allowed.startswith("a number") and re.fullmatch(r"[+-]?\d+,\d+", value):
        return f" Write a decimal with a point: {value.replace(',', '.'):.40}."
    if re.fullmatch(r"[+-]?\d{1,20}(\.\d+)?|true|false", value):
        return " Write it without quotes."
    return ""
