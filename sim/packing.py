"""Rules as the one record that kernels read, so that changing them compiles nothing."""

import functools
import hashlib

from sim.kernels import layout
from sim.kernels.layout import Array
from sim.limits import MAX_VALUE
from sim.rules import Rules

EFFECT_KINDS = {
    "move": layout.SUPER_MOVE,
    "recruit": layout.SUPER_RECRUIT,
    "ballot": layout.SUPER_BALLOT,
    "assassination": layout.ASSASSINATE,
}


def deal_key(rules: Rules) -> int:
    """Rules with one key deal the same games; rules with different keys, independent ones."""
    set_up = (rules.players, len(rules.parties), len(rules.board.names), rules.starting_militants)
    return int.from_bytes(hashlib.sha256(bytes(set_up)).digest()[:8])


def most_elections(rules: Rules) -> int:
    districts = len(rules.board.districts)
    by_district = districts * (1 + rules.postponements) + len(rules.holders)
    return min(by_district, rules.max_rounds * districts)


def most_decisions(rules: Rules) -> int:
    super_joker = 2 + max(len(rules.parties) * rules.supply, rules.super_recruit_count)
    a_round = rules.players * rules.movement_laps + len(rules.holders) * super_joker
    return rules.max_rounds * a_round + most_elections(rules) * rules.players * rules.card_laps


@functools.lru_cache(maxsize=256)
def _pack(rules: Rules) -> Array:
    packed = layout.records(layout.RULES)
    r = packed[0]
    for key in set(Rules.model_fields) & set(packed.dtype.names):
        if isinstance(value := getattr(rules, key), int) and key != "opinion":
            r[key] = value  # numbers and flags keep their names
    r.deal_key = deal_key(rules)
    r.parties = len(rules.parties)
    r.movement_turns = rules.movement_laps * rules.players
    r.card_turns = rules.card_laps * rules.players
    r.super_joker_seats = sum(1 << seat - 1 for seat in rules.holders)
    r.super_joker_effects = sum(1 << EFFECT_KINDS[effect] for effect in rules.super_joker_effects)
    r.re_election_in_deck = rules.re_election == "deck"
    r.cards_stay_out = rules.cards_return == "round"
    r.floor_totals = rules.negative_totals == "zero"
    r.militants_break_ties = rules.tie_break == "militants"
    r.full_hand = (1 << len(rules.hand)) - 1
    r.distinct_cards = sum(1 << rules.hand.index(value) for value in set(rules.hand))
    for slot, card in enumerate(rules.hand):
        r.card_value[slot] = card
        r.slots_of_value[card + MAX_VALUE] |= 1 << slot
    _pack_board(r, rules)
    return packed


def _pack_board(r: layout.Record, rules: Rules) -> None:
    index = {name: i for i, name in enumerate(rules.board.names)}
    neighbours = [[index[name] for name in d.neighbours] for d in rules.board.districts]
    r.districts = len(index)
    for i, district in enumerate(rules.board.districts):
        r.degree[i] = len(neighbours[i])
        r.neighbour[i, : len(neighbours[i])] = neighbours[i]
        r.neighbours[i] = sum(1 << j for j in neighbours[i])
        reached = {i}
        for _ in range(rules.super_move_range):
            reached |= {k for j in reached for k in neighbours[j]}
        r.super_move_targets[i] = sum(1 << j for j in reached - {i})
        if rules.opinion and district.party is not None:
            r.opinion[i, rules.parties.index(district.party)] = district.opinion


def pack(rules: Rules) -> Array:
    """An array of one RULES record, the caller's own."""
    return _pack(rules).copy()
