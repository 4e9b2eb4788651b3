"""The end: when it comes, the points and the shares of the win."""

import math

from sim.kernels import hooks
from sim.kernels.bits import first
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, P, Record

_POINT = 1 << 16  # one point outweighs any tie-breaker


@inlined
def has_ended(s: Record, r: Record) -> bool:
    """Asked after each round. A game that `max_rounds` stops before this is truncated."""
    usual = s.deck_size == 0
    for party in range(r.parties if r.majority else 0):
        usual |= s.representatives[party] >= r.majority
    return hooks.ask(s, r, hooks.ENDS, 0, 0, int(usual)) != 0


@inlined
def is_last_round(s: Record, r: Record) -> bool:
    """Whether `max_rounds` stops the game after this round, if nothing else does."""
    return s.round_number >= r.max_rounds


@inlined
def rounds_left(s: Record, r: Record) -> int:
    """After this one, if no more districts go under the deck."""
    to_empty_deck = (s.deck_size + r.districts_per_round - 1) // r.districts_per_round
    return min(to_empty_deck, r.max_rounds - s.round_number)


@inlined
def hold(held: Record, r: Record, district: int, party: int, chance: float) -> None:
    """Add to some HOLDINGS a party's chance of having a district."""
    held.share[district, party] += chance
    held.heads[party] += chance
    held.representatives[party] += chance * r.district_points[district]


@inlined
def hold_nothing(held: Record, r: Record) -> None:
    for party in range(P):
        held.representatives[party] = held.heads[party] = 0.0
    for district in range(r.districts):
        for party in range(P):
            held.share[district, party] = 0.0


@kernel
def real_holdings(held: Record, s: Record, r: Record) -> None:
    """Fill some HOLDINGS with the Representatives on the board."""
    hold_nothing(held, r)
    districts = s.represented
    while districts:
        district = first(districts)
        districts &= districts - 1
        hold(held, r, district, s.representative[district], 1.0)


@kernel
def lead(heads: Array, r: Record, party: int) -> float:
    """How many more Representatives a party has than the best of the others."""
    most = 0.0
    for rival in range(r.parties):
        most = max(most, heads[rival] * (rival != party))
    return heads[party] - most


@inlined
def other_points(s: Record, r: Record, seat: int) -> int:
    """What house rules give a seat, less what its effects have cost."""
    return hooks.ask(s, r, hooks.POINTS, seat, 0, 0) - s.paid[seat]


@inlined
def points(held: Record, s: Record, r: Record, seat: int) -> float:
    """A seat's points for these HOLDINGS. Results, standings and agents all ask here."""
    main, ally = held.representatives[s.main[seat]], held.representatives[s.ally[seat]]
    total = r.main_points * main + r.ally_points * ally + other_points(s, r, seat)
    if r.majority_bonus:  # all or nothing, unless the holdings are only expected
        total += r.majority_bonus * min(max(lead(held.heads, r, s.main[seat]), 0.0), 1.0)
    return total


@inlined
def tie_breaker(s: Record, r: Record, seat: int) -> int:
    """What ranks the players who are level on points."""
    merit, main = 0, s.main[seat]
    for district in range(r.districts if r.militants_break_shared_wins else 0):
        merit += s.militants[district, main]
    for district in range(r.districts if r.latest_breaks_shared_wins else 0):
        if s.representative[district] == main:
            merit = max(merit, s.elected_as[district])
    return merit


@kernel
def share_win(held: Record, s: Record, r: Record, shares: Array) -> None:
    best, winners = -math.inf, 0
    for seat in range(r.players):
        shares[seat] = points(held, s, r, seat) * _POINT + tie_breaker(s, r, seat)
        best = max(best, shares[seat])
    for seat in range(r.players):
        shares[seat] = shares[seat] == best
        winners += shares[seat] > 0
    for seat in range(r.players):
        shares[seat] /= winners


@kernel
def score_game(held: Record, s: Record, r: Record, scores: Array, shares: Array) -> None:
    """Each seat's points and share of the win as the game stands. `held` is overwritten."""
    real_holdings(held, s, r)
    share_win(held, s, r, shares)
    for seat in range(r.players):
        scores[seat] = round(points(held, s, r, seat))
