"""An election: cards and Jokers on the candidates, public opinion, and the count."""

from sim.kernels.bits import first, has, nth, size
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import CARD, JOKER, NOBODY, PASS, SUPER_BALLOT, P, Record, encode
from sim.kernels.pieces import put_under_deck
from sim.kernels.super_joker import may_play
from sim.limits import MAX_VALUE


@inlined
def nth_election_play(s: Record, r: Record, n: int) -> int:
    """See `movement` for what an `nth_...` function returns."""
    if n == 0:
        return PASS
    n -= 1
    candidates = s.present[s.district]
    # Bit 0 is the Joker, bit 1 the Super Ballot, and the rest one card of each value.
    playable = (
        has(s.jokers, s.seat)
        | may_play(s, r, SUPER_BALLOT) << 1
        | (s.hand[s.seat] & r.distinct_cards) << 2
    )
    plays = size(candidates) * size(playable)
    if n >= plays:
        return ~(n - plays)
    which, candidate = divmod(n, size(candidates))
    bit, party = nth(playable, which), nth(candidates, candidate)
    if bit >= 2:
        return encode(CARD, party, r.card_value[bit - 2] + MAX_VALUE, 0)
    return encode(SUPER_BALLOT if bit else JOKER, party, 0, 0)


@inlined
def lay_card(s: Record, r: Record, seat: int, party: int, value: int) -> None:
    """Take a card from a hand and add its value to the seat's face-down total on a party."""
    slots = r.slots_of_value[value + MAX_VALUE]
    held = s.hand[seat] & slots
    # Equal cards leave from the last slot, so the first is held as long as any of them is.
    s.hand[seat] = s.hand[seat] & ~slots | held >> 1 & slots
    s.face_down_total[seat, party] += value


@inlined
def play_card(s: Record, r: Record, party: int, value: int) -> None:
    lay_card(s, r, s.seat, party, value)
    s.face_down[s.seat, party] += 1


@inlined
def play_joker(s: Record, r: Record, party: int) -> None:
    s.jokers &= ~(1 << s.seat)
    s.face_up_total[party] += r.joker_value


@inlined
def card_total(s: Record, party: int) -> int:
    """The cards and Jokers on a party, without the vignette."""
    total = s.face_up_total[party]
    for seat in range(P):
        total += s.face_down_total[seat, party]
    return total


@inlined
def score(r: Record, total: int, militants: int) -> int:
    """A party's score, from its total of cards and vignette."""
    return (max(total, 0) if r.floor_totals else total) * militants


@kernel
def leaders(s: Record, r: Record, with_opinion: bool, with_ballots: bool) -> int:
    """The set of candidates still level after the tie-break.

    The real count has both flags on. Turning one off shows what that piece decided.
    """
    best, level = -(1 << 40), 0
    candidates = s.present[s.district]
    while candidates:
        party = first(candidates)
        candidates &= candidates - 1
        total = card_total(s, party) + with_opinion * r.opinion[s.district, party]
        total -= (not with_ballots) * s.ballots[party] * r.super_ballot_value
        militants = s.militants[s.district, party]
        rank = score(r, total, militants) * 128 + r.militants_break_ties * militants
        level = level * (rank <= best) | (rank >= best) << party
        best = max(best, rank)
    return level


@inlined
def clear_table(s: Record) -> None:
    for party in range(P):
        s.face_up_total[party] = s.ballots[party] = 0
    for seat in range(P):
        for party in range(P):
            s.face_down[seat, party] = s.face_down_total[seat, party] = 0
    s.face_down_since = s.decisions


@kernel
def count(s: Record, r: Record) -> None:
    """Turn the cards up, then elect a Representative or postpone the election."""
    district = s.district
    level = leaders(s, r, True, True)
    winner = NOBODY
    if size(level) == 1:
        winner = first(level)
    elif s.postponed[district] < r.postponements:
        s.postponed[district] += 1
        put_under_deck(s, district)
    elif level:
        s.chance = draw(s.chance, 0)
        winner = nth(level, below(s.chance, size(level)))
    if winner != NOBODY:
        s.representative[district] = winner
        s.representatives[winner] += 1
        s.represented |= 1 << district
    s.announced &= ~(1 << district)
    s.agenda_done += 1
    clear_table(s)
    for seat in range(P):
        s.hand[seat] = s.known_hand[seat] = s.hand[seat] if r.cards_stay_out else r.full_hand
