"""Guessing each opponent's secret parties from what they have been seen to do.

Each action is a clue about some parties. The odds that a party is a seat's main one, or its ally,
are log-linear in the clues; docs/measure/fit_inference.py fits the coefficients.
"""

import math

import numpy as np

from agents.runtime.layout import CLUES
from agents.runtime.maths import rough_exp2
from sim.kernels.bits import has, size
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import (
    ASSASSINATE,
    CARD,
    CARRY,
    JOKER,
    MOVE,
    PASS,
    PLACE,
    RECRUIT,
    SUPER_BALLOT,
    card_value,
    decode,
)
from sim.kernels.layout import Array, Record

(
    BACKED,
    OPPOSED,
    FACE_DOWN,
    BACKED_OPENLY,
    RECRUITED,
    BROUGHT_IN,
    SENT_AWAY,
    KILLED,
    PASSED_OVER,
    IGNORED,
) = range(CLUES)

# Log2 odds for the square root of each clue's count, in the order above.
MAIN_COEFFICIENTS = np.array([-0.27, -1.83, 0.14, 1.44, 3.96, 0.23, -0.58, 0.0, -1.7, 0.94])
ALLY_COEFFICIENTS = np.array([1.51, 0.15, 0.76, 0.45, 2.06, 0.04, -0.65, -0.03, -0.47, -1.77])


@inlined
def says_nothing(r: Record, turn: Record) -> bool:
    """Whether nothing was at stake."""
    return size(turn.candidates) == 1 and not r.positive_scores_only


@kernel
def gather_clues(view: Record, r: Record, history: Array, beliefs: Record) -> None:
    for seat in range(r.players):
        for party in range(r.parties):
            for clue in range(CLUES):
                beliefs.clues[seat, party, clue] = 0.0
    for i in range(view.decisions):
        turn = history[i]
        kind, party, origin, target = decode(turn.action)
        clue = bystanders = -1
        if says_nothing(r, turn):
            continue
        if kind == PASS:
            bystanders = IGNORED
        elif kind == CARD and i >= view.face_down_since and not r.cards_face_up:
            clue = FACE_DOWN
        elif kind == CARD:
            clue = BACKED if card_value(turn.action) > 0 else OPPOSED
        elif kind == JOKER or kind == SUPER_BALLOT:  # noqa: SIM109
            clue = OPPOSED if kind == JOKER and r.joker_value < 0 else BACKED_OPENLY
        elif kind == RECRUIT or kind == PLACE:  # noqa: SIM109
            clue = RECRUITED
        elif kind == MOVE or kind == CARRY:  # noqa: SIM109
            if has(turn.voting, origin) != has(turn.voting, target):
                clue = BROUGHT_IN if has(turn.voting, target) else SENT_AWAY
        elif kind == ASSASSINATE:
            clue = KILLED
        if clue == BACKED or clue == BACKED_OPENLY:  # noqa: SIM109
            bystanders = PASSED_OVER
        if clue >= 0:
            beliefs.clues[turn.seat, party, clue] += 1.0
        if bystanders >= 0:
            for other in range(r.parties):
                if clue < 0 or other != party:
                    beliefs.clues[turn.seat, other, bystanders] += has(turn.candidates, other)


@kernel
def infer_parties(view: Record, r: Record, a: Record, history: Array, beliefs: Record) -> None:
    """Fill in the odds, which are even if the agent does not infer."""
    gather_clues(view, r, history, beliefs)
    for seat in range(r.players):
        for party in range(r.parties):
            main = ally = 0.0
            for clue in range(CLUES):
                amount = a.infer * math.sqrt(beliefs.clues[seat, party, clue])
                main += MAIN_COEFFICIENTS[clue] * amount
                ally += ALLY_COEFFICIENTS[clue] * amount
            beliefs.main_odds[seat, party] = rough_exp2(main)
            beliefs.ally_odds[seat, party] = rough_exp2(ally)
        # A main party cannot be the ally too, so its odds include those of the allies it leaves.
        for party in range(r.parties):
            allies = 0.0
            for other in range(r.parties):
                allies += beliefs.ally_odds[seat, other] * (other != party)
            beliefs.main_odds[seat, party] *= allies
