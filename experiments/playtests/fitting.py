"""Real games, and the paces that fit them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from experiments.playtests.lengths import Setup, Simulated, simulated
from experiments.stats.analysis import Analysis
from experiments.stats.pace_fit import Fit, fit_paces
from experiments.storage.folder import Folder
from sim.errors import InputError
from sim.files.playtest_file import Playtest
from sim.rules import Seconds

GAMES_AN_EVENING = 2
MARGINS = (5, 2)  # minutes either way, to which the options' time might be wanted
_STRAY = 2  # times longer or shorter than the fit says


@dataclass(frozen=True)
class Playtests:
    games: Sequence[Playtest]
    base: Setup  # at the study's own number of players
    both: Setup
    lengths: dict[Setup, Simulated]
    fit: Fit

    @classmethod
    def fitted(cls, folder: Folder, seconds: Seconds, games: Sequence[Playtest]) -> "Playtests":
        players = folder.design.outline.rules(folder.design.outline.baseline).players
        base, both = Setup(players, False, False), Setup(players, True, True)
        lineup, lengths = simulated(folder, seconds, games, (base, both))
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
    def timed(self) -> list[Playtest]:
        return [game for game in self.games if game.minutes]

    def predicted(self, setup: Setup) -> tuple[float, float, float]:
        """The mean length of such games, and its interval."""
        value, low, high = self.fit.interval(self.lengths[setup].parts)
        return value, max(low, 0), high

    def strays(self) -> list[Playtest]:
        """Games so unlike the rest that they may be mistyped."""
        ratios = np.array([g.minutes for g in self.timed]) / self.fit.parts.sum(axis=1)
        far = np.abs(np.log(ratios / np.median(ratios))) > math.log(_STRAY)
        return [game for game, is_far in zip(self.timed, far, strict=True) if is_far]

    def added(self, analysis: Analysis) -> tuple[float, float, float]:
        """By both options. Where the study has this figure, it is that one."""
        base, both = self.lengths[self.base], self.lengths[self.both]
        if base.variant and both.variant:
            row = analysis.effect(self.fit.lineup, both.variant, "minutes", reference=base.variant)
            if row and math.isfinite(row.low):
                return row.difference, row.low, row.high
        return self.fit.interval(both.parts - base.parts)
