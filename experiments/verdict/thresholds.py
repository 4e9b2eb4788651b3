"""Where a designer draws the line between ok and a problem."""

import contextlib
from collections.abc import Mapping
from typing import Any

from pydantic import create_model

from experiments.verdict.figures import Figure, Unit
from experiments.verdict.topics import TOPICS
from sim.errors import InputError
from sim.language import say
from sim.settings import Settings, number

FIGURES = {figure.key: figure for topic in TOPICS for figure in (*topic.figures, *topic.laws)}
ThresholdsLike = Mapping[str, Any] | None


def _setting(figure: Figure, limit: float) -> Any:
    meaning = f"The {'least' if figure.at_least else 'most'} for {figure.name}"
    return float, number(float(limit), 0.0, 1000.0 if figure.unit == Unit.MINUTES else 1.0, meaning)


_SETTINGS = {key: _setting(f, f.limit) for key, f in FIGURES.items() if f.limit is not None}
Thresholds: type[Settings] = create_model("Thresholds", __base__=Settings, **_SETTINGS)


def thresholds_of(given: ThresholdsLike, remembered: Mapping[str, float]) -> dict[str, float]:
    """Those that are not the usual ones. A rate is a fraction, or text such as "8%"."""
    if not isinstance(given, Mapping | None):
        raise InputError("thresholds must be a dict, such as {'seat_gap': 0.08}.")
    values = {str(key): _fraction(key, value) for key, value in (given or {}).items()}
    try:
        checked = Thresholds(**{**remembered, **values})
    except InputError as error:
        hint = say("Write a rate as 0.08 or as 8%.") if any(map(_is_rate, values)) else ""
        raise InputError(f"--threshold: {error} {hint}".strip()) from None
    return {key: value for key, value in checked if value != FIGURES[key].limit}


def _is_rate(key: str) -> bool:
    return key in FIGURES and FIGURES[key].unit != Unit.MINUTES


def _fraction(key: str, value: Any) -> Any:
    if _is_rate(key) and isinstance(value, str) and value.endswith("%"):
        with contextlib.suppress(ValueError):
            return float(value[:-1].replace(",", ".")) / 100
    return value
