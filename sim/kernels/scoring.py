"""The end: when it comes, the points and the shares of the win."""

from sim.kernels.bits import first
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, P, Record


@inlined
def has_ended(s: Record, r: Record) -> bool:
    """Asked after each round. A game that `max_rounds` stops before this is truncated."""
    return s.deck_size == 0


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
    held.representatives[party] += chance


@kernel
def real_holdings(held: Record, s: Record, r: Record) -> None:
    """Fill some HOLDINGS with the Representatives on the board."""
    for party in range(P):
        held.representatives[party] = 0.0
    for district in range(r.districts):
        for party in range(P):
            held.share[district, party] = 0.0
    districts = s.represented
    while districts:
        district = first(districts)
        districts &= districts - 1
        hold(held, r, district, s.representative[district], 1.0)


@inlined
def points(held: Record, s: Record, r: Record, seat: int) -> float:
    """A seat's points for these HOLDINGS. Results, standings and agents all ask here."""
    main, ally = held.representatives[s.main[seat]], held.representatives[s.ally[seat]]
    return r.main_points * main + r.ally_points * ally


@kernel
def share_win(held: Record, s: Record, r: Record, shares: Array) -> None:
    best, winners = points(held, s, r, 0), 0
    for seat in range(r.players):
        best = max(best, points(held, s, r, seat))
    for seat in range(r.players):
        shares[seat] = points(held, s, r, seat) == best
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
