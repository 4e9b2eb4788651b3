"""Guessing every seat's secret parties, and its style of play, from the public history."""

import numpy as np

from agents.learned.forward import cell, output, run_reader
from agents.learned.layout import NO_READER, READING_CLUES
from agents.learned.moment import write_rules
from agents.learned.network import CLUES_IN, GUESS_OUT, PARTIES, RULES_IN, TRUE_RULES_IN
from agents.runtime.maths import exp
from agents.search.inference import says_nothing
from sim.kernels import kinds
from sim.kernels.bits import first, has
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARRYING, Array, P, Record

# What a seat did to a party. The last five are what it did while the party stood by as a candidate.
FACE_DOWN, BACKED, BACKED_HIGH, OPPOSED, JOKER_ON, BALLOT_ON, KILLED = range(7)
RECRUITED, RECRUITED_TO_VOTE, PLACED = range(7, 10)
MOVED_IN, MOVED_OUT, MOVED_ASIDE, CARRIED_IN, CARRIED_OUT, CARRIED_ASIDE = range(10, 16)
FACE_DOWN_ON_RIVAL, RIVAL_BACKED, RIVAL_OPPOSED, RIVAL_BACKED_OPENLY, PASSED = range(16, 21)
MAIN_ROLE, ALLY_ROLE, SCRIPTED = range(3)  # the reader's outputs
_MOST = 63
_ROOT = (np.sqrt(np.arange(_MOST + 1)) / 2).astype(np.float32)


@inlined
def _count(reading: Record, turn: Record, party: int, clue: int, others: int, step: int) -> None:
    """Count a clue for a party, and the clue `others` for the other candidates."""
    if party >= 0:
        reading.clues[turn.seat, party, clue] += step
    rivals = turn.candidates & ~(1 << party) if party >= 0 else turn.candidates & 255
    while rivals:
        reading.clues[turn.seat, first(rivals), others] += step
        rivals &= rivals - 1
    reading.reader[turn.seat] = NO_READER


@inlined
def _note(reading: Record, r: Record, turn: Record) -> None:
    kind, party, origin, target = kinds.decode(turn.action)
    clue, others = FACE_DOWN, FACE_DOWN_ON_RIVAL
    if kind == kinds.PASS:
        party, others = -1, PASSED
    elif kind == kinds.JOKER:
        clue, others = (JOKER_ON, RIVAL_BACKED_OPENLY) if r.joker_value > 0 else (OPPOSED, PASSED)
    elif kind == kinds.SUPER_BALLOT:
        clue, others = BALLOT_ON, RIVAL_BACKED_OPENLY
    elif kind == kinds.RECRUIT:
        clue = RECRUITED_TO_VOTE if has(turn.voting, target) else RECRUITED
    elif kind == kinds.PLACE:
        clue = PLACED
    elif kind == kinds.ASSASSINATE:
        clue = KILLED
    elif kind == kinds.MOVE or kind == kinds.CARRY:
        clue = MOVED_IN if kind == kinds.MOVE else CARRIED_IN
        leaves, reaches = has(turn.voting, origin), has(turn.voting, target)
        clue += 2 if leaves == reaches else leaves
    elif kind != kinds.CARD:
        return
    _count(reading, turn, party, clue, others, 1)


@inlined
def _turn_up(reading: Record, a: Record, turn: Record) -> None:
    kind, party, _, _ = kinds.decode(turn.action)
    if kind == kinds.CARD:
        value = kinds.card_value(turn.action)
        _count(reading, turn, party, FACE_DOWN, FACE_DOWN_ON_RIVAL, -1)
        if value > 0:
            clue = BACKED_HIGH if value > a.typical_card else BACKED
            _count(reading, turn, party, clue, RIVAL_BACKED, 1)
        else:
            _count(reading, turn, party, OPPOSED, RIVAL_OPPOSED, 1)


@kernel
def guess(s: Record, r: Record, a: Record, weights: Array, pad: Record, seat: int) -> None:
    """Run the reader on one seat's clues."""
    net, reading = pad.net, pad.reading
    net.rows[PARTIES] = r.parties
    for party in range(r.parties):
        at = cell(CLUES_IN, party, 0)
        for clue in range(READING_CLUES):
            net.cells[at + clue] = _ROOT[min(reading.clues[seat, party, clue], _MOST)]
        net.cells[at + READING_CLUES] = a.main_worth[party] / a.points_unit
        net.cells[at + READING_CLUES + 1] = a.ally_worth[party] / a.points_unit
        net.cells[at + READING_CLUES + 2] = r.militants_per_move > 1
    run_reader(net, weights)
    mains = allies = style = 0.0
    for party in range(r.parties):
        reading.main[seat, party] = exp(output(net, GUESS_OUT, party, MAIN_ROLE))
        reading.ally[seat, party] = exp(output(net, GUESS_OUT, party, ALLY_ROLE))
        mains, allies = mains + reading.main[seat, party], allies + reading.ally[seat, party]
        style += output(net, GUESS_OUT, party, SCRIPTED)
    reading.scripted[seat] = 1.0 / (1.0 + exp(-style / r.parties))
    mains, allies = 1.0 / mains, 1.0 / allies
    for party in range(r.parties):
        reading.main[seat, party] *= mains
        reading.ally[seat, party] *= allies
    if r.open_goals:
        for party in range(r.parties):
            reading.main[seat, party] = party == s.main[seat]
            reading.ally[seat, party] = party == s.ally[seat]
    reading.reader[seat], reading.believer = a.first_weight, NO_READER


@kernel
def catch_up(s: Record, r: Record, a: Record, weights: Array, pad: Record, history: Array) -> None:
    """Read the decisions since the last call, and the rules if the game is new.

    Whoever starts a game sets `noted` to 0.
    """
    reading = pad.reading
    if reading.noted == 0:
        write_rules(r, a, pad.net, RULES_IN)
        write_rules(r, a, pad.net, TRUE_RULES_IN)
        reading.turned_up = 0
        for seat in range(P):
            reading.reader[seat] = NO_READER
            for party in range(P):
                for clue in range(READING_CLUES):
                    reading.clues[seat, party, clue] = 0
    # A turn's carries are read once it is over, which spares the reader a run for each.
    done = s.decisions - s.steps if s.phase == CARRYING else s.decisions
    for i in range(reading.noted, done):
        if not says_nothing(r, history[i]):
            _note(reading, r, history[i])
    public = done if r.cards_face_up else s.face_down_since
    for i in range(reading.turned_up, public):
        if not says_nothing(r, history[i]):
            _turn_up(reading, a, history[i])
    reading.noted, reading.turned_up = done, public
    for seat in range(r.players):
        if reading.reader[seat] != a.first_weight:
            guess(s, r, a, weights, pad, seat)
