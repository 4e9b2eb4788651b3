"""What is written down about each game. The rules know nothing of it."""

import numpy as np

from sim.kernels.bits import has, size
from sim.kernels.election import candidates, leaders
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import (
    ASSASSINATE,
    FIRST_EFFECT,
    FIRST_HOUSE_KIND,
    PASS,
    decode,
    house_number,
)
from sim.kernels.layout import (
    COUNT,
    ELECTION,
    ILLEGAL_ACTION,
    NO_ACTION,
    ROUND_OVER,
    Array,
    D,
    P,
    Record,
)
from sim.kernels.legality import is_allowed
from sim.kernels.rounds import is_automatic, proceed
from sim.kernels.scoring import has_ended, score_game
from sim.limits import MAX_EFFECTS, MAX_HOUSE_ACTIONS, MAX_ROUNDS

OUTCOME = np.dtype(
    [
        ("win", "f8", P),
        ("decisions_in", "i4", COUNT),  # by phase
        ("super_jokers", "i4", MAX_EFFECTS),  # by effect
        ("points", "i4", P),
        ("elections", "i4"),
        ("counted_elections", "i4"),  # those with a candidate
        ("idle_passes", "i4"),
        ("main", "i1", P),
        ("ally", "i1", P),
        ("rounds", "i2"),
        ("truncated", "?"),
    ],
    align=True,
)
ELECTION_ROW = np.dtype(
    [
        ("number", "i2"),
        ("round_number", "i1"),
        ("district", "i1"),
        ("winner", "i1"),
        ("assassinated_in", "i1"),  # the round in which the winner was removed, or 0
        ("vignette_decided", "?"),
        ("ballot_decided", "?"),
        ("tied", "u1"),  # the set of parties between which a lot was drawn, if one was
    ]
)
SUPER_JOKER_ROW = np.dtype([("round_number", "i1"), ("seat", "i1"), ("effect", "i1")])
# Under house rules, what could not be worked out from the rest without running them.
HOUSE_ROW = np.dtype(
    [
        ("actions", "i4", MAX_HOUSE_ACTIONS),  # how often each was taken
        ("standings", "i4", (MAX_ROUNDS, P)),  # [round - 1, seat]: points
        ("holders", "i1", D),  # at the end
    ],
    align=True,
)


@inlined
def super_jokers_played(outcome: Record) -> int:
    played = 0
    for effect in range(len(outcome.super_jokers)):
        played += outcome.super_jokers[effect]
    return played


@inlined
def note_super_joker(
    s: Record, action: int, outcome: Record, elections: Array, rows: Array
) -> bool:
    """`elections` and `rows` start at this game's first. Returns False if `rows` is full."""
    kind, _, _, district = decode(action)
    played = super_jokers_played(outcome)
    if played >= len(rows):
        return False
    row = rows[played]
    row.round_number, row.seat, row.effect = s.round_number, s.seat + 1, kind - FIRST_EFFECT
    outcome.super_jokers[row.effect] += 1
    for last in range(outcome.elections - 1 if kind == ASSASSINATE else -1, -1, -1):
        if elections[last].district == district:
            elections[last].assassinated_in = s.round_number
            break
    return True


@kernel
def note_house_action(s: Record, r: Record, action: int, row: Record) -> bool:
    """Count it if it is a house rule's. Returns False, with a fault, if one forbids it."""
    if action < 0 or not is_allowed(s, r, action):
        s.fault = s.fault or (ILLEGAL_ACTION if action >= 0 else NO_ACTION)
    elif action & 15 >= FIRST_HOUSE_KIND:
        row.actions[house_number(action)] += 1
    return not s.fault


@inlined
def is_idle_pass(s: Record, r: Record, action: int) -> bool:
    """A pass in an election that its one candidate wins whatever is played."""
    if s.phase != ELECTION or action != PASS or r.positive_scores_only or r.house.sways_counts:
        return False
    return size(candidates(s, r, s.district)) == 1


@inlined
def _another_result(actual: int, otherwise: int) -> bool:
    return actual != otherwise and (size(actual) == 1 or size(otherwise) == 1)


@kernel
def _note_round(s: Record, r: Record, held: Record, outcome: Record, row: Record) -> None:
    score_game(held, s, r, row.standings[s.round_number - 1], outcome.win)
    for district in range(r.districts):
        row.holders[district] = s.representative[district]


@kernel
def proceed_and_note(
    s: Record, r: Record, held: Record, outcome: Record, elections: Array, house_row: Record
) -> bool:
    """Take the automatic steps up to the next decision. Returns False if `elections` is full."""
    while is_automatic(s):
        if s.phase == ROUND_OVER and s.round_number and r.house.files:
            _note_round(s, r, held, outcome, house_row)
        if s.phase != COUNT:
            proceed(s, r)
            continue
        if outcome.elections >= len(elections):
            return False
        row, parties = elections[outcome.elections], candidates(s, r, s.district)
        outcome.elections += 1
        outcome.counted_elections += parties != 0
        row.number, row.round_number, row.district = outcome.elections, s.round_number, s.district
        vignette = ballot = False
        for party in range(P):
            vignette |= (s.vignette[s.district, party] != 0) & has(parties, party)
            ballot |= s.ballots[party] != 0
        actual = leaders(s, r, True, True) if vignette or ballot else 0
        row.vignette_decided = vignette and _another_result(actual, leaders(s, r, False, True))
        row.ballot_decided = ballot and _another_result(actual, leaders(s, r, True, False))
        is_final = s.postponed[s.district] >= r.postponements
        tied = leaders(s, r, True, True) if is_final else 0
        row.tied = tied if size(tied) > 1 else 0
        proceed(s, r)
        row.winner, row.assassinated_in = s.representative[row.district], 0
    return True


@inlined
def note_end(s: Record, r: Record, held: Record, outcome: Record) -> None:
    outcome.rounds, outcome.truncated = s.round_number, not has_ended(s, r)
    score_game(held, s, r, outcome.points, outcome.win)
    for seat in range(r.players):
        outcome.main[seat], outcome.ally[seat] = s.main[seat], s.ally[seat]
