"""The changes to the rules that `caid rebalance` may try, alone or together."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from experiments.plan.other_games import changed
from experiments.verdict.cures import is_optional
from sim.errors import InputError, unknown
from sim.rules import CARD_KEYS, EFFECTS, Rules

_FEWEST_EFFECTS, _MOST_FREED_VALUES = 3, 5
_BASE_GAME = 2.5  # times the weight of a change to the card
_TRIED = {key: about for key, about in Rules.about().items() if about.tried or about.steps}
KEYS = (*_TRIED, "super_joker_effects", "super_joker_seats", "board")
# Other names that --keep takes.
_GROUPS = {
    "super_joker": [key for key in KEYS if key in CARD_KEYS],
    "effect": [key for key in KEYS if key.startswith("effect.")],
    "vignettes": ["board"],
    "opinion": ["board"],
}


@dataclass(frozen=True)
class Edit:
    """One setting, given another value."""

    key: str
    value: Any
    idea: str  # edits that differ only in degree share one
    size: float = 1.0  # how much it asks of a designer, against changing one number

    @property
    def weight(self) -> float:
        """The options are the designer's to change. The base game may not be."""
        return self.size * (1.0 if is_optional(self.key) else _BASE_GAME)

    def drops(self, effect: str | None) -> bool:
        return self.key == "super_joker_effects" and bool(effect) and effect not in self.value


def kept_keys(names: Iterable[str], free: Iterable[str]) -> set[str]:
    """The settings that --keep names."""
    kept = set[str]()
    for name in names:
        if not isinstance(name, str) or name not in {*_GROUPS, *Rules.model_fields}:
            raise InputError(f"--keep: {unknown('rule', name, [*_GROUPS, *KEYS])}")
        kept.update(_GROUPS.get(name, [name]))
    if both := kept.intersection(free):
        raise InputError("--keep and --free both cover {key}. Leave one out.", key=min(both))
    return kept


def applied(start: Rules, edits: Iterable[Edit]) -> Rules | None:
    """None if the edits clash, or if one of them could have no effect."""
    edits = list(edits)
    changes = {edit.key: edit.value for edit in edits}
    return changed(start, changes) if len(changes) == len(edits) else None


def _edit(start: Rules, key: str, value: Any) -> Edit:
    about = start.about()[key]
    if not about.bounds:
        return Edit(key, value, f"{key} {value}")
    now, other = (n or np.inf if about.is_limit else n for n in (getattr(start, key), value))
    size = 1.0 if about.tried else min(1.0 + 0.1 * (abs(other - now) - 1), 2.0)
    return Edit(key, value, f"{key} {'up' if other > now else 'down'}", size)


def _values(start: Rules, free: Mapping[str, tuple[int, int]]) -> Iterator[Edit]:
    values = {key: about.other_values(getattr(start, key)) for key, about in _TRIED.items()}
    for key, (low, high) in free.items():
        spread = np.linspace(low, high, _MOST_FREED_VALUES).round()
        values[key] = sorted({int(value) for value in spread})
    return (_edit(start, key, value) for key, tried in values.items() for value in tried)


def _effects(start: Rules) -> Iterator[Edit]:
    for effect in EFFECTS:
        has = effect in start.super_joker_effects
        effects = tuple(e for e in EFFECTS if (e in start.super_joker_effects) != (e == effect))
        if not has or len(effects) >= _FEWEST_EFFECTS:
            yield Edit("super_joker_effects", effects, effect, 2.0 if has else 1.0)


def single_edits(start: Rules, kept: set[str], free: Mapping[str, tuple[int, int]]) -> list[Edit]:
    """All but the layouts of the vignettes, which depend on games."""
    edits = [*_values(start, free), *_effects(start)]
    if 0 < len(start.holders) < start.players:
        edits.append(Edit("super_joker_seats", None, "seats"))
    return [edit for edit in edits if edit.key not in kept and applied(start, [edit])]
