"""Real games beside the simulated ones, and how many more would settle a question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.pace_fit import Fit, fit_paces
from experiments.analysis.playtest_lengths import QuickPlay, Setup, Simulated, simulated
from experiments.analysis.real_wins import games_to_show, rate_interval
from experiments.analysis.seats import SEAT, Balance, seat_balance
from experiments.analysis.verdict import Check, Doubt
from experiments.storage.folder import Folder
from sim.errors import InputError
from sim.files.playtest_file import Playtest
from sim.rules import Seconds

GAMES_AN_EVENING = 2
MARGINS = (5, 2)  # minutes either way, to which the options' time might be wanted
_STRAY = 2  # times longer or shorter than the fit says


class Timing(NamedTuple):
    """A kind of game: the real ones' minutes, and the simulation's before and after the fit."""

    setup: Setup
    real: list[float]
    mean: float
    before: float
    fitted: tuple[float, float, float]


@dataclass(frozen=True)
class Playtests:
    games: Sequence[Playtest]
    base: Setup  # at the study's own number of players
    both: Setup
    lengths: dict[Setup, Simulated]
    fit: Fit

    @classmethod
    def fitted(
        cls, folder: Folder, seconds: Seconds, games: Sequence[Playtest], play: QuickPlay
    ) -> "Playtests":
        players = folder.design.outline.rules(folder.design.outline.baseline).players
        base, both = Setup(players, False, False), Setup(players, True, True)
        lineup, lengths = simulated(folder, seconds, games, (base, both), play)
        if not all(each.parts[0] > 0 for each in lengths.values()):
            raise InputError(
                "--playtests: the paces of ordinary play are 0, so none can be fitted."
            )
        timed = [game for game in games if game.minutes]
        parts = np.array([lengths[Setup.of(game)].parts for game in timed])
        # The vignettes alone take too few seconds to measure a scale by.
        contrast = len({game.super_joker for game in timed}) == 2
        fit = fit_paces(seconds, parts, np.array([game.minutes for game in timed]), contrast)
        evening = np.array([lengths[base].parts, lengths[both].parts])
        return cls(games, base, both, lengths, replace(fit, lineup=lineup, evening=evening))

    @property
    def lineup(self) -> str:
        return self.fit.lineup

    @property
    def timed(self) -> list[Playtest]:
        return [game for game in self.games if game.minutes]

    def predicted(self, setup: Setup) -> tuple[float, float, float]:
        """The mean length of such games, and its interval."""
        value, low, high = self.fit.interval(self.lengths[setup].parts)
        return value, max(low, 0), high

    def timings(self) -> list[Timing]:
        found = []
        for setup, (parts, _) in self.lengths.items():
            if real := [g.minutes for g in self.games if g.minutes and Setup.of(g) == setup]:
                mean, before = float(np.mean(real)), float(parts.sum())
                found.append(Timing(setup, real, mean, before, self.predicted(setup)))
        return found

    def strays(self) -> list[Playtest]:
        """Games so unlike the rest that they may be mistyped."""
        ratios = np.array([g.minutes for g in self.timed]) / self.fit.parts.sum(axis=1)
        far = np.abs(np.log(ratios / np.median(ratios))) > math.log(_STRAY)
        return [game for game, is_far in zip(self.timed, far, strict=True) if is_far]

    def added(self, analysis: Analysis) -> tuple[float, float, float]:
        """By both options. Where the study has this figure, it is that one."""
        base, both = self.lengths[self.base], self.lengths[self.both]
        if base.variant and both.variant:
            row = analysis.effect(self.lineup, both.variant, "minutes", reference=base.variant)
            if row and math.isfinite(row.low):
                return row.difference, row.low, row.high
        return self.fit.interval(both.parts - base.parts)


def wants_real_games(fit: Fit | None, check: Check) -> bool:
    """Whether a verdict is unclear mostly because of the fit, so that simulating will not help."""
    if not fit or check.name != "added_minutes" or check.doubt != Doubt.TOO_FEW:
        return False
    lead = check.lead
    return lead.trusted and math.sqrt(2) * fit.margin > (lead.high - lead.low) / 2


def evenings_to_settle(fit: Fit, check: Check) -> int | None:
    """About four times in five, if the figure stands."""
    distance = abs(check.lead.value - check.threshold)
    return fit.evenings(min(distance, fit.margin) / math.sqrt(2))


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
            return [row.value for row in analysis.level_rows(found.lineup, variant, SEAT)] or None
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
    claims, par = Claims(analysis, others=setup.players), 1 / setup.players
    seats = seat_balance(claims, found.lineup, found.lengths[setup].variant or "")
    if not seats or seats.balance != Balance.UNEQUAL:
        return None
    best = seats.best
    if best.value - claims.margin(best.error, best.games) <= par:
        return None
    real, seat = _seat_wins(analysis, found, setup.players, setup.super_joker), int(best.subject)
    low, high = rate_interval(real.wins[seat - 1], real.games)
    support = Support.CONTRADICTED if high < best.low else Support.OPEN
    support = Support.CONFIRMED if low > par else support
    needed = games_to_show(best.value, par, real.wins[seat - 1], real.games)
    return FavouredSeat(seat, best.value, real, low, high, support, needed)
