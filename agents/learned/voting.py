"""The policy in an election."""

import math

from agents.learned import named, network
from agents.learned.forward import cell, run_voting
from agents.learned.lanes import write
from agents.learned.offering import offer_sum
from agents.runtime.maths import rough_exp2
from sim.kernels.bits import first, has, size
from sim.kernels.election import (
    FIRST_CARD,
    THE_JOKER,
    THE_SUPER_BALLOT,
    candidates,
    play_of,
    playable,
    score,
    value_of,
)
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import PASS, decode
from sim.kernels.layout import Array, Record
from sim.kernels.turns import may_pass

_NO_RIVAL = -99.0


@inlined
def rank(s: Record, r: Record, party: int, total: float) -> float:
    """A party's score for a total that may be only a guess, and a little for the tie-break."""
    militants = s.militants[s.district, party]
    return score(r, total, militants) + 0.01 * r.militants_break_ties * militants


@kernel
def best_rival(s: Record, r: Record, totals: Array, party: int) -> float:
    """The rank to beat."""
    best = 0.5 if r.positive_scores_only else _NO_RIVAL
    rivals = candidates(s, r, s.district) & ~(1 << party)
    while rivals:
        rival, rivals = first(rivals), rivals & rivals - 1
        best = max(best, rank(s, r, rival, totals[rival]))
    return best


@inlined
def most_rival_militants(s: Record, r: Record, district: int, party: int) -> int:
    most = 0
    for rival in range(r.parties):
        most = max(most, s.militants[district, rival] * (rival != party))
    return most


@inlined
def sign(x: float) -> float:
    return 1.0 * (x > 0.0) - 1.0 * (x < 0.0)


@inlined
def _forecast(s: Record, r: Record, a: Record, pad: Record, me: int) -> None:
    seen, ballot, parties = pad.situation, pad.ballot, candidates(s, r, s.district)
    unknown, most = s.turns_left - 1.0, 1
    for party in range(r.parties):
        if has(parties, party):
            laid = to_come = 0.0
            for seat in range(r.players):
                liking = seen.main[seat, party] + 0.6 * seen.ally[seat, party]
                cards = s.face_down[seat, party] * (seat != me)
                laid, unknown = laid + cards * (0.3 + liking), unknown + cards
                to_come += pad.order.turns[seat] * liking * (seat != me)
            known = s.face_up_total[party] + s.face_down_total[me, party]
            ballot.known[party] = known + s.vignette[s.district, party]
            ballot.likely[party] = ballot.known[party] + laid * a.typical_card
            ballot.final[party] = ballot.likely[party] + to_come * a.typical_card
            most = max(most, s.militants[s.district, party])
    ballot.blur = (0.2 + 0.35 * math.sqrt(unknown)) * a.typical_card * most
    for party in range(r.parties):
        odds = rough_exp2(rank(s, r, party, ballot.final[party]) / ballot.blur)
        ballot.odds[party] = odds if has(parties, party) else 0.0


@inlined
def _write_candidate(
    s: Record, r: Record, a: Record, pad: Record, me: int, party: int, row: int
) -> None:
    """Its own row, and a row for each piece that may be played on it."""
    net, seen, ballot = pad.net, pad.situation, pad.ballot
    rivals, useful = 1e-12 + r.positive_scores_only, 0.0
    for rival in range(r.parties):
        rivals += ballot.odds[rival] * (rival != party)
        useful += ballot.odds[rival] * (rival != party) * seen.utility[rival]
    edge, chance = (
        seen.utility[party] - useful / rivals,
        1.0 - rivals / (rivals + ballot.odds[party]),
    )
    laid = by_mains = by_allies = 0.0
    for seat in range(r.players):
        cards = s.face_down[seat, party] * (seat != me)
        laid, by_mains = laid + cards, by_mains + cards * seen.main[seat, party]
        by_allies += cards * seen.ally[seat, party]
    militants, most = s.militants[s.district, party], most_rival_militants(s, r, s.district, party)
    card = 1.0 / a.typical_card
    scale = 0.5 * card / max(militants, most)
    known, likely, final = ballot.known[party], ballot.likely[party], ballot.final[party]
    known_bar = best_rival(s, r, ballot.known, party)
    likely_bar = best_rival(s, r, ballot.likely, party)
    final_bar = best_rival(s, r, ballot.final, party)
    net.parent[network.TO_PARTY, row] = party
    candidate = named.Candidate(
        militants=militants / 2.0 - 1.0,
        militant_lead=3.0 * (militants - most) / (militants + most),
        has_most=sign(militants - most),
        vignette=s.vignette[s.district, party] * card,
        face_up=s.face_up_total[party] * card / 2.0,
        own_total=s.face_down_total[me, party] * card,
        own_cards=s.face_down[me, party],
        laid=laid,
        by_mains=by_mains,
        by_allies=by_allies,
        known=known * card / 2.0,
        likely=likely * card / 2.0,
        to_come=(final - likely) * card,
        known_lead=(rank(s, r, party, known) - known_bar) * scale,
        likely_lead=(rank(s, r, party, likely) - likely_bar) * scale,
        final_lead=(rank(s, r, party, final) - final_bar) * scale,
        is_ahead=sign(rank(s, r, party, known) - known_bar),
        chance=3.0 * chance - 1.0,
        edge=2.0 * edge,
        stake=8.0 * edge * chance * (1.0 - chance),
    )
    write(net.cells, network.CANDIDATE_IN, row, candidate)
    pieces = playable(s, r)
    play = row * size(pieces)
    while pieces:
        piece, pieces = first(pieces), pieces & pieces - 1
        value = value_of(r, piece)
        odds = rough_exp2(rank(s, r, party, final + value) / ballot.blur)
        gain = odds / (odds + rivals) - chance
        net.parent[network.TO_CANDIDATE, play] = row
        inputs = named.Play(
            value=value * card,
            is_negative=value < 0,
            is_joker=piece == THE_JOKER,
            is_ballot=piece == THE_SUPER_BALLOT,
            is_high=piece >= FIRST_CARD and value > a.typical_card,
            score=value * militants * scale * 2.0,
            known_lead=(rank(s, r, party, known + value) - known_bar) * scale,
            likely_lead=(rank(s, r, party, likely + value) - likely_bar) * scale,
            final_lead=(rank(s, r, party, final + value) - final_bar) * scale,
            known_ahead=sign(rank(s, r, party, known + value) - known_bar),
            likely_ahead=sign(rank(s, r, party, likely + value) - likely_bar),
            gain=4.0 * gain,
            useful_gain=8.0 * gain * edge,
            useful_value=value * card * edge,
        )
        write(net.cells, network.PLAY_IN, play, inputs)
        play += 1


@kernel
def offer_plays(s: Record, r: Record, a: Record, weights: Array, pad: Record, me: int) -> None:
    net, parties, pieces = pad.net, candidates(s, r, s.district), playable(s, r)
    _forecast(s, r, a, pad, me)
    row = 0
    for party in range(r.parties):
        if has(parties, party):
            _write_candidate(s, r, a, pad, me, party, row)
            row += 1
    net.rows[network.CANDIDATES], net.rows[network.PLAYS] = row, row * size(pieces)
    run_voting(net, weights)
    if may_pass(s, r):
        offer_sum(pad, PASS, cell(network.VOTE_OUT, 0, PASS), cell(network.VOTE_OUT, 0, PASS))
    play = 0
    for row in range(net.rows[network.CANDIDATES]):
        left = pieces
        while left:
            piece, left = first(left), left & left - 1
            action = play_of(r, piece, net.parent[network.TO_PARTY, row])
            kind = cell(network.VOTE_OUT, 0, decode(action)[0])
            offer_sum(pad, action, cell(network.PLAY_OUT, play, 0), kind)
            play += 1
