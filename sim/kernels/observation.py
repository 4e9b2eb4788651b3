"""A seat's view as a vector of plain counts and flags. docs/python.md lists its parts.

Trained models depend on this encoding, so a later rule adds its parts at the end. Its length
depends only on the board, the parties, the players, the cards' values and any house rules.
"""

import numpy as np

from sim.kernels import kinds
from sim.kernels.bits import has
from sim.kernels.cards import known_hands
from sim.kernels.carrying import carriable
from sim.kernels.effects import EFFECTS
from sim.kernels.holding import rounds_of_rest
from sim.kernels.house import is_seen
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import (
    CARRYING,
    ELECTION,
    GAME_OVER,
    MOVEMENT,
    PLACING,
    Array,
    D,
    P,
    Record,
)
from sim.kernels.turns import goes_on_until_all_pass

_TALLIED = (
    kinds.MOVE,
    kinds.RECRUIT,
    kinds.CARD,
    kinds.JOKER,
    kinds.CARRY,
    kinds.PLACE,
    kinds.SUPER_BALLOT,
)
_VALUES = len(_TALLIED)  # the last column sums the cards' values
_COLUMNS = _VALUES + 1
_EFFECTS = len(EFFECTS)
_COLUMN_OF = np.full(16, -1, np.int64)
_COLUMN_OF[list(_TALLIED)] = range(len(_TALLIED))

# What each seat has done to each party, as [seat, party, column]. It is kept beside a STATE, which
# searches copy and which is therefore small. HIDDEN: the values of cards still face down.
TALLY = np.dtype(
    [
        ("game", "i4", (P, P, _COLUMNS)),
        ("election", "i4", (P, P, _COLUMNS)),
        ("election_since", "i4"),  # the `face_down_since` of that election
    ],
    align=True,
)


@kernel
def add_to_tally(tally: Record, s: Record, action: int) -> None:
    """Count an action that is about to be taken."""
    kind, party, _, _ = kinds.decode(action)
    column = int(_COLUMN_OF[kind])
    if column < 0:
        return
    value = kinds.card_value(action) if kind == kinds.CARD else 0
    tally.game[s.seat, party, column] += 1
    tally.game[s.seat, party, _VALUES] += value
    if s.phase != ELECTION:
        return
    if tally.election_since != s.face_down_since:
        tally.election_since = s.face_down_since
        for seat in range(P):
            for other in range(P):
                for each in range(_COLUMNS):
                    tally.election[seat, other, each] = 0
    tally.election[s.seat, party, column] += 1
    tally.election[s.seat, party, _VALUES] += value


@inlined
def observation_size(r: Record) -> int:
    players = 7 + 5 * r.players + 3 * r.parties + r.ranks
    city = r.districts * (3 * r.parties + 5)
    tallies = 2 * r.players * r.parties * _COLUMNS
    readings = 2 + r.parties + r.players * (2 + 2 * r.parties) + r.districts
    cards = r.players * (2 + r.ranks) + 2 + 2 * r.ranks
    effects = 1 + r.players * (2 + _EFFECTS)
    house = r.house.cells + r.players * r.house.effects
    return players + city + tallies + readings + cards + effects + r.districts + house


@inlined
def _observe_players(s: Record, r: Record, viewer: int, out: Array) -> int:
    over = s.phase == GAME_OVER
    out[0], out[1] = s.round_number, 0 if over else s.turns_left
    out[2], out[3], out[4] = s.phase == MOVEMENT, s.phase == CARRYING, s.phase == PLACING
    out[5], out[6] = s.phase == ELECTION, over
    at = 7
    for seat in range(r.players):
        out[at], out[at + 1] = seat == viewer, seat == s.seat and not over
        out[at + 2], out[at + 3] = has(s.jokers, seat), has(s.super_jokers, seat)
        out[at + 4] = has(s.super_jokers_lost, seat)
        at += 5
    for party in range(r.parties):
        out[at], out[at + 1] = party == s.main[viewer], party == s.ally[viewer]
        out[at + 2] = s.reserve[party]
        at += 3
    for rank in range(r.ranks):
        out[at + rank] = s.hands.copies[viewer, rank]
    return at + r.ranks


@inlined
def _observe_city(s: Record, r: Record, out: Array, at: int) -> int:
    pairs = r.districts * r.parties
    for district in range(r.districts):
        # A slice's indices are never negative, which spares a test at each number.
        militants, holder, opinion = out[at:], out[at + pairs :], out[at + 2 * pairs :]
        for party in range(r.parties):
            militants[party] = s.militants[district, party]
            holder[party] = s.representative[district] == party
            opinion[party] = s.vignette[district, party]
        at += r.parties
    return at + 2 * pairs


@inlined
def _observe_votes(s: Record, r: Record, out: Array, at: int) -> int:
    agenda, under_deck = at + 3 * r.districts, at + 4 * r.districts
    in_play = s.phase == ELECTION or s.phase == CARRYING
    for district in range(r.districts):
        out[at + 3 * district] = in_play and district == s.district
        out[at + 3 * district + 1] = out[agenda + district] = out[under_deck + district] = 0
        out[at + 3 * district + 2] = s.postponed[district]
    for i in range(s.agenda_done, s.agenda_size):
        out[agenda + s.agenda[i]] = i - s.agenda_done + 1
    for i in range(s.deck_size):
        district = s.deck[(s.deck_top + i) % D]
        if i < s.deck_unseen:
            out[at + 3 * district + 1] = 1
        else:
            out[under_deck + district] = i - s.deck_unseen + 1
    return at + 5 * r.districts


@inlined
def _observe_tally(s: Record, r: Record, tally: Record, viewer: int, out: Array, at: int) -> int:
    game, current = r.players * r.parties * _COLUMNS, tally.election_since == s.face_down_since
    for seat in range(r.players):
        for party in range(r.parties):
            in_election, in_game = out[at:], out[at + game :]
            for column in range(_COLUMNS):
                in_election[column] = tally.election[seat, party, column] * current
                in_game[column] = tally.game[seat, party, column]
            if seat != viewer:
                in_election[_VALUES] -= s.face_down_total[seat, party]
                in_game[_VALUES] -= s.face_down_total[seat, party]
            at += _COLUMNS
    return at + game


@inlined
def _observe_readings(s: Record, r: Record, viewer: int, out: Array, at: int) -> int:
    carrying = s.phase == CARRYING
    out[at], out[at + 1] = carrying and s.is_super_move, s.steps if carrying else 0
    at += 2
    for party in range(r.parties):
        out[at + party] = carrying and has(carriable(s, r), party)
    at += r.parties
    for seat in range(r.players):
        out[at], out[at + 1] = seat == s.starter, s.super_jokers_played[seat]
        at += 2
        known = r.open_goals or seat == viewer
        for party in range(r.parties):
            out[at], out[at + 1] = known and party == s.main[seat], known and party == s.ally[seat]
            at += 2
    for district in range(r.districts):
        out[at + district] = r.district_points[district]
    return at + r.districts


@inlined
def _observe_cards(s: Record, r: Record, viewer: int, out: Array, at: int) -> int:
    is_open = goes_on_until_all_pass(s, r)
    # Without a pile, what is gone from the first hand; with one, from this election's.
    before = s.opening_hands if r.shared_pile else r.first_hands
    for seat in range(r.players):
        out[at], out[at + 1] = s.hands.count[seat], is_open and has(s.passed, seat)
        now = s.hands if seat == viewer else known_hands(s, r)
        for rank in range(r.ranks):
            out[at + 2 + rank] = before.copies[seat, rank] - now.copies[seat, rank]
        at += 2 + r.ranks
    out[at], out[at + 1] = s.turn if is_open else 0, s.pile.count
    at += 2
    for rank in range(r.ranks):
        out[at] = s.pile.discards[rank]
        out[at + 1] = s.pile.at_most[viewer, rank] if s.pile.count else 0
        at += 2
    return at


@inlined
def _observe_effects(s: Record, r: Record, out: Array, at: int) -> int:
    out[at] = s.steps if s.phase == PLACING else 0
    at += 1
    for seat in range(r.players):
        is_lost = has(s.super_jokers_lost, seat)
        out[at], out[at + 1] = s.paid[seat], 0 if is_lost else rounds_of_rest(s, seat)
        for effect in range(_EFFECTS):
            out[at + 2 + effect] = s.effects_played[seat, effect]
        at += 2 + _EFFECTS
    return at


@inlined
def _observe_house_rules(s: Record, r: Record, viewer: int, out: Array, at: int) -> None:
    for cell in range(r.house.cells):
        out[at + cell] = s.house.cell[cell] * is_seen(r, cell, viewer)
    at += r.house.cells
    for effect in range(r.house.effects):
        for seat in range(r.players):
            out[at + effect * r.players + seat] = s.effects_played[seat, _EFFECTS + effect]


@kernel
def observe(s: Record, r: Record, tally: Record, viewer: int, out: Array) -> None:
    """Write `observation_size` numbers to `out`."""
    at = _observe_players(s, r, viewer, out)
    at = _observe_city(s, r, out, at)
    at = _observe_votes(s, r, out, at)
    at = _observe_tally(s, r, tally, viewer, out, at)
    at = _observe_readings(s, r, viewer, out, at)
    at = _observe_cards(s, r, viewer, out, at)
    at = _observe_effects(s, r, out, at)
    for district in range(r.districts):
        out[at + district] = s.elected_as[district] * has(s.represented, district)
    _observe_house_rules(s, r, viewer, out, at + r.districts)
