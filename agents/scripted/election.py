"""Scoring cards and Jokers by how they shift each candidate's chance of winning the count."""

import math

from agents.runtime.maths import rough_exp2
from agents.scripted.appraisal import edge, exposure, offer, own_parties, stake
from sim.kernels.bits import first, has, size
from sim.kernels.election import score
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARD, JOKER, PASS, SUPER_BALLOT, Record, encode
from sim.kernels.super_joker import may_play
from sim.limits import MAX_VALUE

_TIE_BREAK = 0.1  # what a militant adds to a score, where militants break ties
_EFFORT = 1e-4  # so that it passes when a card would change nothing


@inlined
def _rank(s: Record, r: Record, party: int, total: float) -> float:
    militants = s.militants[s.district, party]
    return score(r, total, militants) + _TIE_BREAK * r.militants_break_ties * militants  # type: ignore[arg-type]


@inlined
def _expect_totals(s: Record, r: Record, a: Record, pad: Record) -> tuple[float, float]:
    """Guess each candidate's final total. Returns the top rank, and how sharply ranks matter."""
    candidates = s.present[s.district]
    own_turns = (s.turns_left - 1) // r.players
    other_turns = s.turns_left - 1 - own_turns
    to_come = other_turns / size(candidates)
    unknown, militants, top = other_turns, 0, -1e9
    while candidates:
        party = first(candidates)
        candidates &= candidates - 1
        hidden = -s.face_down[s.seat, party]
        for seat in range(r.players):
            hidden += s.face_down[seat, party]
        known = r.opinion[s.district, party] + s.face_up_total[party]
        known += s.face_down_total[s.seat, party]
        guessed = a.guess * hidden + (a.crowd + a.backing * pad.backed[party]) * to_come
        guessed += a.follow_up * own_turns * has(own_parties(s), party)
        pad.total[party] = known + a.typical_card * guessed
        top = max(top, _rank(s, r, party, pad.total[party]))
        unknown += hidden
        militants += s.militants[s.district, party]
    blur = a.blur + a.blur_per_card * a.typical_card * math.sqrt(unknown)
    return top, size(s.present[s.district]) / (blur * militants)


@kernel
def offer_election_plays(s: Record, r: Record, a: Record, pad: Record) -> None:
    offer(pad, PASS, 0.0)
    if size(s.present[s.district]) < 2:
        return
    top, sharpness = _expect_totals(s, r, a, pad)
    all_odds = useful_odds = 0.0
    candidates = s.present[s.district]
    while candidates:
        party = first(candidates)
        candidates &= candidates - 1
        pad.odds[party] = rough_exp2((_rank(s, r, party, pad.total[party]) - top) * sharpness)
        all_odds += pad.odds[party]
        useful_odds += pad.odds[party] * pad.utility[party]
    now = useful_odds / all_odds
    later = stake(s, pad, s.announced & ~(1 << s.district))
    # Bit 0 is the Joker, bit 1 the Super Ballot, and the rest one card of each value.
    playable = has(s.jokers, s.seat) | may_play(s, r, SUPER_BALLOT) << 1
    playable |= (s.hand[s.seat] & r.distinct_cards) << 2
    while playable:
        bit = first(playable)
        playable &= playable - 1
        if bit >= 2:
            value = r.card_value[bit - 2]
            action = encode(CARD, 0, value + MAX_VALUE, 0)
            cost = r.cards_stay_out * a.keep_card * later * abs(value) / a.typical_card
        elif bit == 1:
            value, action = r.super_ballot_value, SUPER_BALLOT
            cost = a.keep_ballot * later * edge(a, value)
        else:
            value, action = r.joker_value, JOKER
            cost = a.keep_joker * later * edge(a, value)
        # A ballot that takes no turn comes on top of the best card, not instead of it.
        free = bit == 1 and not r.super_joker_takes_turn
        candidates = s.present[s.district]
        while candidates:
            party = first(candidates)
            candidates &= candidates - 1
            rank = _rank(s, r, party, pad.total[party] + value)
            more = rough_exp2((rank - top) * sharpness) - pad.odds[party]
            shift = (useful_odds + more * pad.utility[party]) / (all_odds + more) - now
            net = shift - cost - _EFFORT - (value > 0) * exposure(s, r, a, party)
            offer(pad, action | encode(0, party, 0, 0), net + (free and net > 0.0) * 2.0)
