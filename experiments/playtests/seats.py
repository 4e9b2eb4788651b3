"""Whether real games bear out the seat that the simulation favours."""

import bisect
import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from scipy.special import bdtrik, betainc, betaincinv

from experiments.playtests.fitting import GAMES_AN_EVENING, Playtests
from experiments.playtests.lengths import Setup
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import ALPHA
from experiments.verdict.measures import win_gap
from experiments.verdict.topics.seats import WINS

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


class SeatWins(NamedTuple):
    """The games of one size, with or without the Super Joker, whose winner was noted."""

    players: int
    super_joker: bool
    games: int
    wins: list[float]  # by seat; a shared win is split
    simulated: list[float] | None  # rates, if the folder has such games


def _seat_rates(analysis: Analysis, found: Playtests, setup: Setup) -> list[float] | None:
    """The vignettes treat all seats alike, so games with or without them will do."""
    for each in (setup, setup._replace(opinion=not setup.opinion)):
        if each in found.lengths and (variant := found.lengths[each].variant):
            rows = analysis.level_rows(found.fit.lineup, variant, WINS)
            return [row.value for row in rows] or None
    return None


def _seat_wins(analysis: Analysis, found: Playtests, players: int, super_joker: bool) -> SeatWins:
    games = [
        g for g in found.games if g.winners and (g.players, g.super_joker) == (players, super_joker)
    ]
    wins = [
        sum(1 / len(game.winners) for game in games if seat in game.winners)
        for seat in range(1, players + 1)
    ]
    rates = _seat_rates(analysis, found, Setup(players, super_joker, super_joker))
    return SeatWins(players, super_joker, len(games), wins, rates)


def seat_wins(analysis: Analysis, found: Playtests) -> list[SeatWins]:
    kinds = {(game.players, game.super_joker) for game in found.games if game.winners}
    return [_seat_wins(analysis, found, *kind) for kind in sorted(kinds)]


class Support(StrEnum):
    CONFIRMED = "confirmed"  # the seat wins more than its share of real games
    CONTRADICTED = "contradicted"  # it wins less than the simulation says
    OPEN = "open"


@dataclass(frozen=True)
class FavouredSeat:
    seat: int
    rate: float  # simulated
    real: SeatWins
    low: float  # of its real rate
    high: float
    support: Support
    games_needed: int  # in all

    @property
    def wins(self) -> float:
        return self.real.wins[self.seat - 1]

    @property
    def evenings(self) -> int | None:
        """Further ones. None if the games already suffice, or have been more than enough."""
        more = math.ceil((self.games_needed - self.real.games) / GAMES_AN_EVENING)
        return more if self.support == Support.OPEN and more > 0 else None


def favoured_seat(analysis: Analysis, found: Playtests) -> FavouredSeat | None:
    """The simulation picks the seat, so that the real games make just one test.

    That is with the Super Joker if it can be. None if no seat is clearly ahead.
    """
    setups = [s for s, each in found.lengths.items() if each.variant and s[0] == found.base[0]]
    if not setups:
        return None
    setup = max(setups, key=lambda each: (each.super_joker, each.opinion == each.super_joker))
    gap = win_gap(analysis, found.fit.lineup, found.lengths[setup].variant or "", WINS)
    par = 1 / setup.players
    if not gap or gap.low <= 0 or (best := gap.rates[gap.best]).low <= par:
        return None
    real, seat = _seat_wins(analysis, found, setup.players, setup.super_joker), int(best.subject)
    low, high = rate_interval(real.wins[seat - 1], real.games)
    support = Support.CONTRADICTED if high < best.low else Support.OPEN
    support = Support.CONFIRMED if low > par else support
    needed = games_to_show(best.value, par, real.wins[seat - 1], real.games)
    return FavouredSeat(seat, best.value, real, low, high, support, needed)
