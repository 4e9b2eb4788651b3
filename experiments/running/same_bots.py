"""Checking that a user's bots are still those that played a folder's games.

The workers do it, since theirs are the files and the environment that a bot sees.
"""

import itertools
import uuid
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec
from experiments.errors import RunError
from experiments.running.chunk import Chunk, Done
from experiments.running.pool import Failed, Pool, Task
from experiments.storage.audit import samples, table_mismatch
from experiments.storage.bot_data import BotData
from experiments.storage.claiming import AnotherExperiment
from experiments.storage.store import Store
from sim.errors import InputError, InputWarning
from sim.language import say

_TRIES = 3


class SameBots:
    """Checks that the users' bots among these agents are the ones that played a store's games."""

    def __init__(self, store: Store, agents: Sequence[AgentSpec]) -> None:
        self._store, self.data = store, BotData(store.path, agents)
        self._unsteady = ""  # says which bot does not play the same way twice, if any

    def check(self, lineups: Iterable[Lineup], pool: Pool) -> None:
        """Refuse the store if a file that a bot read has changed, or the bot plays otherwise."""
        self._check_files(pool)
        for lineup in lineups:
            if lineup.has_bot:
                self._check_play(lineup, pool)

    def check_adding(self, lineups: Iterable[Lineup]) -> None:
        """Refuse to add games of bots, if `check` found one that does not repeat its play."""
        if self._unsteady and any(lineup.has_bot for lineup in lineups):
            raise InputError(self._unsteady)

    def warn(self) -> None:
        if self._unsteady:
            warnings.warn(self._unsteady, InputWarning, stacklevel=2)

    def _check_files(self, pool: Pool) -> None:
        if change := next(itertools.chain(*_results(self.data.checks(), pool)), None):
            raise AnotherExperiment(
                "{folder}: holds a different experiment: {file}, which the bot {bot} reads, has "
                "changed. Nothing was changed, and `caid report` still reads the folder. Put the "
                "file back, or play the new games into another folder.",
                folder=self._store.path,
                file=change.file,
                bot=change.bot,
            )

    def _check_play(self, lineup: Lineup, pool: Pool) -> None:
        """A sample is played again, since a bot can depend on what is no file."""
        sampled, run = samples(self._store, lineup), uuid.uuid4().hex
        chunks = [
            Chunk(
                cell.name,
                cell.rules,
                lineup.seated(cell.rules.players),
                cell.seed,
                *games,
                idle_passes=cell.counts_idle_passes,
                run=run,
            )
            for cell, games in sampled
        ]
        for (cell, games), chunk, done in zip(sampled, chunks, _results(chunks, pool), strict=True):
            if not (mismatch := table_mismatch(cell, *games, _tables(done))):
                continue
            where = {"folder": self._store.path, "lineup": lineup.label, "game": mismatch.game}
            if _repeats(chunk, done, pool):
                raise AnotherExperiment(
                    "{folder}: holds a different experiment: game {game} of lineup {lineup} now "
                    "comes out differently, so a bot has changed, or something that it depends on, "
                    "such as an environment variable or a library. Nothing was changed, and `caid "
                    "report` still reads the folder. Play the new games into another folder.",
                    **where,
                )
            self._unsteady = say(
                "{folder}: a bot of lineup {lineup} does not play the same way twice (game "
                "{game}), so there is no telling whether it has changed. Its stored games can be "
                "reported, but not added to. Have it draw randomness only from `rng`, and keep "
                "nothing between games.",
                **where,
            )
            return


def _repeats(chunk: Chunk, done: Done, pool: Pool) -> bool:
    """Whether its games come out the same again, after others and from a new import alike."""
    anew = replace(chunk, run=uuid.uuid4().hex)
    return all(_results([anew], pool)[0].tables == done.tables for _ in range(2))


def _tables(done: Done) -> dict[str, pa.Table]:
    files = {name: pq.ParquetFile(pa.BufferReader(data)) for name, data in done.tables.items()}
    return {name: file.read(use_threads=False) for name, file in files.items()}


def _results(tasks: Sequence[Task], pool: Pool, tries: int = _TRIES) -> list[Any]:
    """Unlike `Pool.results`, it never falls back on this process, which a bot could kill."""
    results = []
    for task, outcome in list(pool.outcomes(tasks, pool.slots)):
        if not isinstance(outcome, Failed):
            results.append(outcome)
        elif outcome.final or tries == 1:
            raise RunError(outcome.cause)
        else:
            results += _results([task], pool, tries - 1)
    return results
