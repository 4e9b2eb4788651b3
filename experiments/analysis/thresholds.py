"""Where a verdict draws the line between ok and a problem."""

import contextlib
from collections.abc import Mapping
from typing import Any

from experiments.analysis.lengths import RULEBOOK_MINUTES
from sim.errors import InputError
from sim.settings import Settings, number


class Thresholds(Settings):
    """The defaults are a matter of taste, and owe nothing to any game's figures."""

    added_minutes: float = number(
        float(RULEBOOK_MINUTES[1]), 0.0, 1000.0, "The most minutes that the options may add"
    )
    seat_gap: float = number(0.05, 0.0, 1.0, "The most between two seats' win rates")
    party_gap: float = number(0.05, 0.0, 1.0, "The most between two parties' win rates")
    effect_use: float = number(
        0.05, 0.0, 1.0, "The least share of Super Joker plays that each effect should get"
    )
    effect_gap: float = number(
        0.10, 0.0, 1.0, "The most between the win rates that two effects give a sole holder"
    )
    shared_wins: float = number(0.10, 0.0, 1.0, "The most games that may end in a shared win")
    skill_edge: float = number(
        0.10, 0.0, 1.0, "The least that a better player should win above a fair share"
    )


ThresholdsLike = Thresholds | Mapping[str, Any] | None


def thresholds_of(
    given: ThresholdsLike, remembered: Mapping[str, float] | None = None
) -> Thresholds:
    """From `--threshold` or a dict. A rate is a fraction, or text such as "8%"."""
    if isinstance(given, Thresholds):
        return given
    if not isinstance(given, Mapping | None):
        raise InputError("thresholds must be a dict, such as {'seat_gap': 0.08}.")
    values = {str(key): _fraction(key, value) for key, value in (given or {}).items()}
    try:
        return Thresholds(**{**(remembered or {}), **values})
    except InputError as error:
        hint = " Write a rate as 0.08 or as 8%." * ("from 0 to 1," in str(error))
        raise InputError(f"--threshold: {error}{hint}") from None


def _fraction(key: str, value: Any) -> Any:
    if key != "added_minutes" and isinstance(value, str) and value.endswith("%"):
        with contextlib.suppress(ValueError):
            return float(value[:-1].replace(",", ".")) / 100
    return value
