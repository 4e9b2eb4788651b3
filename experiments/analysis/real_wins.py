"""The test of a seat's wins in real games, and how many games it takes."""

import bisect

from scipy.special import bdtrik, betainc, betaincinv

from experiments.analysis.estimator import ALPHA

POWER = 0.8
_MOST_GAMES = 10**9


def rate_interval(wins: float, games: int) -> tuple[float, float]:
    """Clopper and Pearson's."""
    low = betaincinv(wins, games - wins + 1, ALPHA / 2) if wins > 0 else 0
    high = betaincinv(wins + 1, games - wins, 1 - ALPHA / 2) if wins < games else 1
    return float(low), float(high)


def games_to_show(rate: float, par: float, wins: float = 0, played: int = 0) -> int:
    """From this many games on, `rate_interval` lies above par with a chance of `POWER` or more.

    They include those already `played`, of which the seat has these `wins`.
    """

    def enough(more: int) -> bool:
        to_beat = bdtrik(1 - ALPHA / 2, played + more, par) + 1 - wins
        # Wins come whole or in shares, so passing that mark can take up to one more. Always
        # asking for it follows the troughs of the saw-toothed power, and those only rise.
        needed = max(to_beat, 0) + 1
        return needed <= more and betainc(needed, more - needed + 1, rate) >= POWER

    return played + bisect.bisect_left(range(_MOST_GAMES), True, 1, key=enough)
