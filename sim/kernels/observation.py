"""A seat's view as a vector of plain counts and flags. docs/python.md lists its parts.

Trained models depend on this encoding, so a later rule adds its parts at the end, and only when
it is in force.
"""

import numpy as np

from sim.kernels import kinds
from sim.kernels.bits import first, has, size
from sim.kernels.carrying import carriable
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
from sim.limits import MAX_VALUE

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
    players = 7 + 5 * r.players + 3 * r.parties + size(r.distinct_cards)
    tallies = 2 * r.players * r.parties * _COLUMNS
    readings = 2 + r.parties + r.players * (2 + 2 * r.parties) + r.districts
    return players + r.districts * (3 * r.parties + 5) + tallies + readings * r.long_observation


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
    slots = r.distinct_cards
    while slots:
        out[at] = size(s.hand[viewer] & r.slots_of_value[r.card_value[first(slots)] + MAX_VALUE])
        slots &= slots - 1
        at += 1
    return at


@inlined
def _observe_city(s: Record, r: Record, out: Array, at: int) -> int:
    pairs = r.districts * r.parties
    for district in range(r.districts):
        # A slice's indices are never negative, which spares a test at each number.
        militants, holder, opinion = out[at:], out[at + pairs :], out[at + 2 * pairs :]
        for party in range(r.parties):
            militants[party] = s.militants[district, party]
            holder[party] = s.representative[district] == party
            opinion[party] = r.opinion[district, party]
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
def _observe_readings(s: Record, r: Record, viewer: int, out: Array, at: int) -> None:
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


@kernel
def observe(s: Record, r: Record, tally: Record, viewer: int, out: Array) -> None:
    """Write `observation_size` numbers to `out`."""
    at = _observe_players(s, r, viewer, out)
    at = _observe_city(s, r, out, at)
    at = _observe_votes(s, r, out, at)
    at = _observe_tally(s, r, tally, viewer, out, at)
    if r.long_observation:
        _observe_readings(s, r, viewer, out, at)
