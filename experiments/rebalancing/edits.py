"""The changes to the rules that `caid rebalance` may try, alone or together."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from sim.advice import contradictions, idle_settings
from sim.errors import InputError, unknown
from sim.rules import EFFECTS, Rules

# No step guts the card: a move of one militant, or a card played once, is hardly a Super Joker.
_STEPS = {
    "super_move_range": (-1, 1),
    "super_recruit_count": (-1, 1, 2),
    "super_ballot_value": (-1, 1, 2, 3),
}
_CAPS = {"super_move_militants": (2, 3, 0), "super_joker_uses": (2, 3, 0)}
_WORDS = ("turn_order", "win_tie_break", "tie_break", "super_move_parties", "re_election")
_FEWEST_EFFECTS, _MOST_FREED_VALUES = 3, 5
KEYS = (
    *(*_WORDS, *_CAPS, *_STEPS),
    *("super_joker_effects", "super_joker_takes_turn", "super_joker_seats", "board"),
)
# Other names that --keep takes.
_GROUPS = {
    "super_joker": [key for key in KEYS if key.startswith("super_") or key == "re_election"],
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

    def drops(self, effect: str | None) -> bool:
        return self.key == "super_joker_effects" and bool(effect) and effect not in self.value


def kept_keys(names: Iterable[str], free: Iterable[str]) -> set[str]:
    """The settings that --keep names."""
    kept = set[str]()
    for name in names:
        if not isinstance(name, str) or name not in {*_GROUPS, *Rules.model_fields}:
            raise InputError(f"--keep: {unknown('rule', name, [*_GROUPS, *KEYS])}")
        kept.update(_GROUPS.get(name, [name]))
    for key in sorted(kept.intersection(free)):
        raise InputError(f"--keep and --free both cover {key}. Leave one out.")
    return kept


def applied(start: Rules, edits: Iterable[Edit]) -> Rules | None:
    """None if the edits clash, or if one of them could have no effect."""
    edits = list(edits)
    changes = {edit.key: edit.value for edit in edits}
    try:
        rules = start.replace(**changes)
    except InputError:
        return None
    idle = idle_settings(rules)
    if len(changes) < len(edits) or changes.keys() & idle.keys():
        return None
    # A setting at its default is never listed as idle, so ask of the value that it had.
    for key in changes:
        with contextlib.suppress(InputError):
            if key in idle_settings(rules.replace(**{key: getattr(start, key)})):
                return None
    return None if set(contradictions(rules)) - set(contradictions(start)) else rules


def _numbers(start: Rules, free: Mapping[str, tuple[int, int]]) -> Iterator[Edit]:
    values = {key: [getattr(start, key) + step for step in steps] for key, steps in _STEPS.items()}
    values |= {key: list(caps) for key, caps in _CAPS.items()}
    for key, (low, high) in free.items():
        spread = np.linspace(low, high, _MOST_FREED_VALUES).round()
        values[key] = sorted({int(value) for value in spread})
    for key, tried in values.items():
        # For a cap, 0 is no limit at all.
        now, *others = (n or np.inf if key in _CAPS else n for n in (getattr(start, key), *tried))
        for value, other in zip(tried, others, strict=True):
            size = 1.0 if key in _CAPS else 1.0 + 0.1 * (abs(other - now) - 1)
            yield Edit(key, value, f"{key} {'up' if other > now else 'down'}", min(size, 2.0))


def _effects(start: Rules) -> Iterator[Edit]:
    for effect in EFFECTS:
        has = effect in start.super_joker_effects
        effects = tuple(e for e in EFFECTS if (e in start.super_joker_effects) != (e == effect))
        if not has or len(effects) >= _FEWEST_EFFECTS:
            yield Edit("super_joker_effects", effects, effect, 2.0 if has else 1.0)


def single_edits(start: Rules, kept: set[str], free: Mapping[str, tuple[int, int]]) -> list[Edit]:
    """All but the layouts of the vignettes, which depend on games."""
    words = [
        Edit(key, word, f"{key} {word}")
        for key in _WORDS
        for word in get_args(Rules.model_fields[key].annotation)
    ]
    turn = Edit("super_joker_takes_turn", not start.super_joker_takes_turn, "turn")
    seats = [Edit("super_joker_seats", None, "seats")] * (0 < len(start.holders) < start.players)
    return [
        edit
        for edit in (*words, *_numbers(start, free), *_effects(start), turn, *seats)
        if edit.key not in kept
        and edit.value != getattr(start, edit.key)
        and applied(start, [edit])
    ]
