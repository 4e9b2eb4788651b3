"""Rules as the one record that kernels read, so that changing them compiles nothing."""

import functools
import hashlib

from sim.kernels import layout
from sim.kernels.layout import Array
from sim.packers import as_it_is
from sim.records import copied
from sim.rules import Rules


def deal_key(rules: Rules) -> int:
    """Rules with one key deal the same games; rules with different keys, independent ones."""
    set_up = (rules.players, len(rules.parties), len(rules.board.names), rules.starting_militants)
    return int.from_bytes(hashlib.sha256(bytes(set_up)).digest()[:8])


def _has_other_readings(rules: Rules) -> bool:
    later = (getattr(rules, key) != Rules.model_fields[key].default for key in Rules._later_keys())
    return any(later) or any(district.points != 1 for district in rules.board.districts)


@functools.lru_cache(maxsize=256)
def _pack(rules: Rules) -> Array:
    packed = layout.records(layout.RULES)
    packed[0].deal_key = deal_key(rules)
    packed[0].has_other_readings = _has_other_readings(rules)
    for key, about in rules.about().items():
        (about.pack or as_it_is)(packed[0], rules, key)
    return packed


def pack(rules: Rules) -> Array:
    """An array of one RULES record, the caller's own."""
    return copied(_pack(rules))
