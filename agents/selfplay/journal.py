"""What is written down about each game. The rules know nothing of it."""

import numpy as np

from sim.kernels.bits import size
from sim.kernels.election import leaders
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import ASSASSINATE, COUNT, SUPER_MOVE, Array, P, Record, decode
from sim.kernels.rounds import is_automatic, proceed
from sim.kernels.scoring import has_ended, points, share_win

OUTCOME = np.dtype(
    [
        ("win", "f8", P),
        ("decisions_in", "i4", 4),  # by phase
        ("super_jokers", "i2", 4),  # by effect: move, recruit, ballot, assassination
        ("points", "i2", P),
        ("main", "i1", P),
        ("ally", "i1", P),
        ("rounds", "i2"),
        ("elections", "i2"),
        ("counted_elections", "i2"),  # those with a candidate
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
    ]
)
SUPER_JOKER_ROW = np.dtype([("round_number", "i1"), ("seat", "i1"), ("effect", "i1")])


@inlined
def note_super_joker(
    s: Record, action: int, outcome: Record, elections: Array, rows: Array
) -> None:
    """`elections` and `rows` start at this game's first."""
    kind, _, _, district = decode(action)
    played = 0
    for effect in range(4):
        played += outcome.super_jokers[effect]
    row = rows[played]
    row.round_number, row.seat, row.effect = s.round_number, s.seat + 1, kind - SUPER_MOVE
    outcome.super_jokers[kind - SUPER_MOVE] += 1
    if kind == ASSASSINATE:
        last = outcome.elections - 1
        while elections[last].district != district:
            last -= 1
        elections[last].assassinated_in = s.round_number


@inlined
def _another_result(actual: int, otherwise: int) -> bool:
    return actual != otherwise and (size(actual) == 1 or size(otherwise) == 1)


@kernel
def proceed_and_note(s: Record, r: Record, outcome: Record, elections: Array) -> None:
    """Take the automatic steps up to the next decision, with a row for each election."""
    while is_automatic(s):
        if s.phase != COUNT:
            proceed(s, r)
            continue
        row = elections[outcome.elections]
        outcome.elections += 1
        outcome.counted_elections += s.present[s.district] != 0
        row.number, row.round_number, row.district = outcome.elections, s.round_number, s.district
        vignette = ballot = False
        for party in range(P):
            vignette |= (r.opinion[s.district, party] != 0) & (s.militants[s.district, party] > 0)
            ballot |= s.ballots[party] != 0
        actual = leaders(s, r, True, True) if vignette or ballot else 0
        row.vignette_decided = vignette and _another_result(actual, leaders(s, r, False, True))
        row.ballot_decided = ballot and _another_result(actual, leaders(s, r, True, False))
        proceed(s, r)
        row.winner, row.assassinated_in = s.representative[row.district], 0


@inlined
def note_end(s: Record, r: Record, outcome: Record) -> None:
    outcome.rounds, outcome.truncated = s.round_number, not has_ended(s, r)
    share_win(s, r, outcome.win)
    for seat in range(r.players):
        outcome.main[seat], outcome.ally[seat] = s.main[seat], s.ally[seat]
        outcome.points[seat] = points(s, r, seat)
