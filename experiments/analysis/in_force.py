"""The rules that a folder's games were really played by, and where each comes from."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from experiments.design.scenarios import POINTS
from sim.advice import idle_settings
from sim.rules import Rules

KEYS = (*(key for key in Rules.model_fields if key != "seconds"), POINTS)
_OPTIONS = ("opinion", "super_joker")  # the page offers them, so either way is given
_USUAL, _ABOUT = Rules(), Rules.about()


class Source(StrEnum):
    GIVEN = "given"
    ASSUMED = "assumed"
    CHANGED = "changed"  # from what the page gives
    REPLACED = "replaced"  # in place of our assumption


@dataclass(frozen=True)
class InForce:
    """One value of one setting."""

    key: str
    rules: Rules  # the first that have it
    variants: list[str]  # all that have it
    source: Source
    idle: str | None  # why it can have no effect in any of them, as `sim.advice` declares it


def _value(rules: Rules, key: str) -> Any:
    districts = rules.board.districts
    if key == POINTS:
        points = tuple(district.points for district in districts)
        return points if len(set(points)) > 1 else points[0]
    if key == "board":
        return tuple((d.name, d.neighbours, d.party, d.opinion) for d in districts)
    return getattr(rules, key)


def _source(rules: Rules, key: str) -> Source:
    usual = key in _OPTIONS or _value(rules, key) == _value(_USUAL, key)
    if key != POINTS and _ABOUT[key].given:
        return Source.GIVEN if usual else Source.CHANGED
    return Source.ASSUMED if usual else Source.REPLACED


def in_force(variants: Mapping[str, Rules]) -> list[InForce]:
    """Each value that each setting takes in these variants, the first variant's first."""
    idle, found = {name: idle_settings(rules) for name, rules in variants.items()}, []
    for key in KEYS:
        having: dict[Any, list[str]] = {}
        for name, rules in variants.items():
            having.setdefault(_value(rules, key), []).append(name)
        for names in having.values():
            rules, reasons = variants[names[0]], [idle[name].get(key) for name in names]
            reason = reasons[0] if all(reasons) else None
            found.append(InForce(key, rules, names, _source(rules, key), reason))
    return found
