"""An election: cards and Jokers on the candidates, and the count.

See `movement` for what the sets, the `nth_...` function and the handlers are.
"""

from sim.kernels import hooks
from sim.kernels.bits import first, has, nth, size
from sim.kernels.cards import hands_after_count, take_card
from sim.kernels.chance import below, draw
from sim.kernels.holding import may_play
from sim.kernels.jit import inlined, kernel
from sim.kernels.kinds import JOKER, PASS, SUPER_BALLOT, card_action, card_value, decode, encode
from sim.kernels.layout import NOBODY, P, Record
from sim.kernels.pieces import elect, put_under_deck
from sim.kernels.turns import may_pass

# The members of `playable`. The cards follow, by rank.
THE_JOKER, THE_SUPER_BALLOT, FIRST_CARD = range(3)
_SCORE = 128  # in the count, one point of score outweighs any number of militants


@inlined
def candidates(s: Record, r: Record, district: int) -> int:
    return s.present[district]


@inlined
def playable(s: Record, r: Record) -> int:
    """What the seat to act may play on a candidate. Equal cards are one member."""
    return (
        has(s.jokers, s.seat) << THE_JOKER
        | may_play(s, r, SUPER_BALLOT) << THE_SUPER_BALLOT
        | s.hands.ranks[s.seat] << FIRST_CARD
    )


@inlined
def value_of(r: Record, piece: int) -> int:
    """What a member of `playable` adds to a party's total."""
    if piece >= FIRST_CARD:
        return r.card_value[piece - FIRST_CARD]
    return r.joker_value if piece == THE_JOKER else r.super_ballot_value


@inlined
def play_of(r: Record, piece: int, party: int) -> int:
    """The action that plays a member of `playable` on a party."""
    if piece >= FIRST_CARD:
        return card_action(party, r.card_value[piece - FIRST_CARD])
    return encode(JOKER if piece == THE_JOKER else SUPER_BALLOT, party, 0, 0)


@inlined
def nth_election_play(s: Record, r: Record, n: int) -> int:
    if may_pass(s, r):
        if n == 0:
            return PASS
        n -= 1
    parties, pieces = candidates(s, r, s.district), playable(s, r)
    plays = size(parties) * size(pieces)
    if n >= plays:
        return ~(n - plays)
    piece, party = divmod(n, size(parties))
    return play_of(r, nth(pieces, piece), nth(parties, party))


@inlined
def lay_card(s: Record, r: Record, seat: int, party: int, value: int) -> None:
    """Take a card from a hand and add its value to the seat's face-down total on a party."""
    take_card(s, r, seat, value)
    s.face_down_total[seat, party] += value


@inlined
def play_card(s: Record, r: Record, action: int) -> bool:
    _, party, _, _ = decode(action)
    s.hands.count[s.seat] -= 1
    if r.cards_face_up:
        take_card(s, r, s.seat, card_value(action))
        s.face_up_total[party] += card_value(action)
    else:
        lay_card(s, r, s.seat, party, card_value(action))
        s.face_down[s.seat, party] += 1
    return True


@inlined
def play_joker(s: Record, r: Record, action: int) -> bool:
    _, party, _, _ = decode(action)
    s.jokers &= ~(1 << s.seat)
    s.face_up_total[party] += r.joker_value
    return True


@inlined
def card_total(s: Record, party: int) -> int:
    """The cards and Jokers on a party, without the vignette."""
    total = s.face_up_total[party]
    for seat in range(P):
        total += s.face_down_total[seat, party]
    return total


@inlined
def score(r: Record, total: float, militants: float) -> float:
    """A party's score, from its total of cards and vignette."""
    return (max(total, 0) if r.floor_totals else total) * militants


@inlined
def counted_total(s: Record, r: Record, party: int) -> int:
    """What a party's militants are multiplied by: its cards, its vignette and any other bonus."""
    return card_total(s, party) + hooks.ask(s, r, hooks.BONUS, s.district, party, 0)


@inlined
def counted_score(s: Record, r: Record, party: int, total: int) -> int:
    usual = int(score(r, total, s.militants[s.district, party]))
    return hooks.ask(s, r, hooks.SCORE, s.district, party, usual)


@kernel
def leaders(s: Record, r: Record, with_opinion: bool, with_ballots: bool) -> int:
    """The set of candidates that can win, and are still level after the tie-break.

    The real count has both flags on. Turning one off shows what that piece decided.
    """
    best, level = -(1 << 40), 0
    parties = candidates(s, r, s.district)
    while parties:
        party = first(parties)
        parties &= parties - 1
        total = counted_total(s, r, party) - (not with_opinion) * s.vignette[s.district, party]
        total -= (not with_ballots) * s.ballots[party] * r.super_ballot_value
        militants = s.militants[s.district, party]
        merit = counted_score(s, r, party, total) * _SCORE + r.militants_break_ties * militants
        level = level * (merit <= best) | (merit >= best) << party
        best = max(best, merit)
    return 0 if r.positive_scores_only and best < _SCORE else level


@inlined
def clear_table(s: Record) -> None:
    for party in range(P):
        s.face_up_total[party] = s.ballots[party] = 0
    for seat in range(P):
        for party in range(P):
            s.face_down[seat, party] = s.face_down_total[seat, party] = 0
    s.face_down_since = s.decisions


@inlined
def return_jokers(s: Record, r: Record) -> None:
    s.jokers = (1 << r.players) - 1 if r.joker_value else 0


@inlined
def _overruled(s: Record, r: Record, level: int) -> int:
    """The leaders, unless a house rule names another winner, or none."""
    usual = first(level) if size(level) == 1 else NOBODY
    winner = hooks.ask(s, r, hooks.WINNER, s.district, 0, usual)
    if winner == usual:
        return level
    return 0 if winner == NOBODY else 1 << winner


@kernel
def count(s: Record, r: Record) -> None:
    """Turn the cards up, then elect a Representative or postpone the election."""
    district = s.district
    level = _overruled(s, r, leaders(s, r, True, True))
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
        elect(s, district, winner)
    s.announced &= ~(1 << district)
    s.agenda_done += 1
    clear_table(s)
    if r.joker_returns_at_once:
        return_jokers(s, r)
    hands_after_count(s, r)
    hooks.tell(s, r, hooks.AFTER_COUNT, district, winner)
