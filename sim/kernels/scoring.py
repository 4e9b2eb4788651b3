"""The end: when it comes, the points and the shares of the win."""

from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Record


@inlined
def has_ended(s: Record, r: Record) -> bool:
    """Asked after each round. A game that `max_rounds` stops before this is truncated."""
    return s.deck_size == 0


@inlined
def points(s: Record, r: Record, seat: int) -> int:
    main, ally = s.representatives[s.main[seat]], s.representatives[s.ally[seat]]
    return r.main_points * main + r.ally_points * ally


@kernel
def share_win(s: Record, r: Record, shares: Array) -> None:
    best = winners = 0
    for seat in range(r.players):
        best = max(best, points(s, r, seat))
    for seat in range(r.players):
        winners += points(s, r, seat) == best
    for seat in range(r.players):
        shares[seat] = (points(s, r, seat) == best) / winners
