"""How long the simulation takes over each kind of real game, at the starting paces."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from agents.selfplay.lineup import Lineup
from agents.selfplay.playing import play
from experiments.plan.model import Cell
from experiments.running.warm import Kernels, warm
from experiments.stats.analysis import Analysis
from experiments.stats.effects import arms_of, tabulate
from experiments.stats.pace_fit import parts_of
from experiments.storage.folder import Folder
from experiments.storage.minutes import (
    HOUSE_SECONDS,
    IDLE_PASSES,
    OTHER_COUNTS,
    SUPER_JOKER_COLUMNS,
)
from experiments.storage.tables import result_tables
from sim.errors import InputError
from sim.files.playtest_file import Playtest
from sim.rules import Rules, Seconds

QUICK_AGENT, QUICK_GAMES = "greedy", 400
_COUNTS = ("rounds", *OTHER_COUNTS, IDLE_PASSES, HOUSE_SECONDS, *SUPER_JOKER_COLUMNS)


class Setup(NamedTuple):
    """All that a sheet says of a game's rules. The rest are those of the study's baseline."""

    players: int
    super_joker: bool
    opinion: bool

    @classmethod
    def of(cls, game: Playtest | Rules) -> "Setup":
        return cls(game.players, game.super_joker, game.opinion)

    def rules(self, baseline: Rules) -> Rules:
        return baseline.replace(**self._asdict())

    @classmethod
    def covers(cls, a: Rules, b: Rules) -> bool:
        """Whether two sets of rules differ only in what a sheet says."""
        free = (*cls._fields, "seconds")
        return all(value == getattr(b, key, None) for key, value in a if key not in free)


def check_setups(games: Sequence[Playtest], baseline: Rules) -> None:
    for game in {Setup.of(game): game for game in reversed(games)}.values():
        try:
            Setup.of(game).rules(baseline)
        except InputError as error:
            raise InputError(
                "{place}: under the rules of this study, {error}", place=game.place, error=error
            ) from None


class Simulated(NamedTuple):
    parts: np.ndarray  # see pace_fit
    variant: str | None  # None if the folder has no such games, so that some were played for it


def simulated(
    folder: Folder, seconds: Seconds, games: Sequence[Playtest], also: Iterable[Setup]
) -> tuple[str, dict[Setup, Simulated]]:
    """The lineup that stands for the real players, and its lengths."""
    outline = folder.design.outline
    baseline = outline.rules(outline.baseline)
    lineup, stored = _stored(folder, seconds, baseline)

    @cache
    def quick(setup: Setup) -> np.ndarray:
        """From a few scripted games, played in memory."""
        warm([QUICK_AGENT], Kernels.PLAYING)
        rules, agents = setup.rules(baseline), Lineup.parse(QUICK_AGENT).seated(setup.players)
        played = play(rules, agents, folder.design.seed, 1, QUICK_GAMES)
        games = result_tables(played, Cell("", ""), rules, [QUICK_AGENT] * len(agents), 1)["games"]
        means = games.to_pandas().mean(numeric_only=True)
        return parts_of(lambda name: means.get(name, 0.0), seconds)

    def scaled_from_nearest(setup: Setup) -> Simulated:
        """The quick agent gives only a ratio, since it may use the options unlike the lineup."""
        near = min(
            stored,
            key=lambda s: (
                s.super_joker != setup.super_joker,
                s.opinion != setup.opinion,
                abs(s.players - setup.players),
            ),
        )
        ratios = np.divide(stored[near].parts, quick(near), out=np.ones(2), where=quick(near) > 0)
        return Simulated(quick(setup) * ratios, None)

    setups = sorted({*map(Setup.of, games), *also})
    return lineup, {setup: stored.get(setup) or scaled_from_nearest(setup) for setup in setups}


def _stored(
    folder: Folder, seconds: Seconds, baseline: Rules
) -> tuple[str, dict[Setup, Simulated]]:
    design, variants = folder.design, dict[Setup, str]()
    for name, rules in design.outline.variants.items():
        if Setup.covers(rules, baseline):
            variants.setdefault(Setup.of(rules), name)
    arms = [arm for arm in arms_of(folder) if arm.name in variants.values()]
    counts = Analysis(folder, seconds, *tabulate(arms, [], seconds, _COUNTS))
    if not counts.lineups:
        raise InputError(
            "--playtests: {path} has no stored game of {baseline} to set beside them. "
            "Finish the study first.",
            path=folder.path,
            baseline=design.outline.baseline,
        )
    lineup, stored = counts.main_lineup, {}
    for setup, name in variants.items():
        means = {c: row.value for c in _COUNTS if (row := counts.level(lineup, name, c))}
        if means:
            means = {IDLE_PASSES: 0, HOUSE_SECONDS: 0} | means
            stored[setup] = Simulated(parts_of(means.__getitem__, seconds), name)
    return lineup, stored
