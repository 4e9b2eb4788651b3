"""Rules as the one record that kernels read, so that changing them compiles nothing."""

import functools
import hashlib

from sim.advice import idle_settings
from sim.declared.causes import has_voting
from sim.house.linking import link
from sim.kernels import layout
from sim.kernels.layout import Array
from sim.packers import as_it_is
from sim.records import copied
from sim.rules import Rules


def deal_key(rules: Rules) -> int:
    """Rules with one key deal the same games; rules with different keys, independent ones."""
    set_up = (rules.players, len(rules.parties), len(rules.board.names), rules.starting_militants)
    return int.from_bytes(hashlib.sha256(bytes(set_up)).digest()[:8])


@functools.lru_cache(maxsize=256)
def without_idle_settings(rules: Rules) -> Rules:
    """The same game, as agents are told it, so that a setting with no effect cannot sway them."""
    # One at a time, since two settings may each be idle only thanks to the other.
    while key := next(iter(idle_settings(rules)), None):
        rules = rules.replace(**{key: getattr(rules.usual, key)})
    return rules


def without_idle_pieces(state: Array, plain: Rules) -> Array:
    """A copy of a game's state, with the cards that it would hold without its idle settings."""
    state = copied(state)
    if not plain.super_joker:
        state["super_jokers"] = 0
    if not any(dials.uses for dials in plain.effect.values()):
        state["effects_spent"] = 0
    if not has_voting(plain):  # nothing is ever played, so every hand is as it was dealt
        state["hands"] = state["opening_hands"] = _pack(plain)["first_hands"]
        state["pile"] = layout.records(layout.PILE)
        state["jokers"] = (1 << plain.players) - 1 if plain.joker_value else 0
    return state


@functools.lru_cache(maxsize=256)
def _pack(rules: Rules) -> Array:
    packed = layout.records(layout.RULES)
    packed[0].deal_key = deal_key(rules)
    for key, about in rules.about().items():
        (about.pack or as_it_is)(packed[0], rules, key)
    link(packed[0], rules)
    return packed


def pack(rules: Rules) -> Array:
    """An array of one RULES record, the caller's own. It is valid in this process only."""
    return copied(_pack(rules))
