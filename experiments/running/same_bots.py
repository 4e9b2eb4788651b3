"""Checking that a user's bots are still those that played a folder's games.

The workers do it, since theirs are the files and the environment that a bot sees.
"""

import itertools
import uuid
import warnings
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from experiments.console import tell
from experiments.errors import RunError
from experiments.plan.plan import Plan
from experiments.running.chunk import Chunk, Done
from experiments.running.delays import Notices
from experiments.running.pool import Failed, Pool, Task
from experiments.storage.audit import bot_samples, table_mismatch
from experiments.storage.bot_data import BotData
from experiments.storage.folder import Folder
from sim.errors import InputError, InputWarning
from sim.language import say

_TRIES = 3


def check_same_files(data: BotData, pool: Pool) -> None:
    found = _results(data.checks(), pool)
    for label, name, _ in itertools.chain(*found):
        raise InputError(
            "{folder}: holds a different experiment: {file}, which the bot {bot} reads, has "
            "changed. Nothing was changed, and `caid report` still reads the folder. Put the "
            "file back, or play the new games into another folder.",
            folder=data.path,
            file=name,
            bot=label,
        )


def check_same_play(folder: Folder, plan: Plan, pool: Pool, adding: bool) -> None:
    """A sample is played again, since a bot can depend on what is no file."""
    design, run = folder.design, uuid.uuid4().hex
    chunks = [
        Chunk(
            cell,
            design.rules(cell),
            plan.seated(cell),
            design.seed,
            *games,
            idle_passes=design.counts_idle_passes,
            run=run,
        )
        for cell, games in bot_samples(folder, plan)
    ]
    unsteady: set[str] = set()
    for chunk, done in zip(chunks, _results(chunks, pool), strict=True):
        lineup = chunk.cell.lineup
        mismatch = table_mismatch(folder, chunk.cell, chunk.first, chunk.last, _tables(done))
        if mismatch is None or lineup in unsteady:
            continue
        where = {"folder": folder.path, "lineup": lineup, "game": mismatch.game}
        if _repeats(chunk, done, pool):
            raise InputError(
                "{folder}: holds a different experiment: game {game} of lineup {lineup} now comes "
                "out differently, so a bot has changed, or something that it depends on, such as "
                "an environment variable or a library. Nothing was changed, and `caid report` "
                "still reads the folder. Play the new games into another folder.",
                **where,
            )
        unsteady.add(lineup)
        problem = say(
            "{folder}: a bot of lineup {lineup} does not play the same way twice (game {game}), "
            "so there is no telling whether it has changed. Its stored games can be reported, "
            "but not added to. Have it draw randomness only from `rng`, and keep nothing between "
            "games.",
            **where,
        )
        if adding:
            raise InputError(problem)
        warnings.warn(problem, InputWarning, stacklevel=2)


def _repeats(chunk: Chunk, done: Done, pool: Pool) -> bool:
    """Whether its games come out the same again, after others and from a new import alike."""
    anew = replace(chunk, run=uuid.uuid4().hex)
    return all(_results([anew], pool)[0].tables == done.tables for _ in range(2))


def _tables(done: Done) -> dict[str, pa.Table]:
    files = {name: pq.ParquetFile(pa.BufferReader(data)) for name, data in done.tables.items()}
    return {name: file.read(use_threads=False) for name, file in files.items()}


def _results(tasks: Sequence[Task], pool: Pool) -> list[Any]:
    """Unlike `Pool.results`, it never falls back on this process, which a bot could kill."""
    waiting = [(number, 1) for number in reversed(range(len(tasks)))]
    sent: dict[Future, tuple[int, int]] = {}
    results, notices = {}, Notices(pool.delays, tell)
    try:
        while waiting or sent:
            while waiting and len(sent) < pool.slots:
                number, tries = waiting.pop()
                sent[pool.submit(tasks[number])] = number, tries
            for future in pool.wait(sent):
                number, tries = sent.pop(future)
                results[number] = outcome = future.result()
                if isinstance(outcome, Failed):
                    if outcome.final or tries == _TRIES:
                        raise RunError(outcome.cause)
                    waiting.append((number, tries + 1))
            notices.check()
    except KeyboardInterrupt:
        notices.interrupted()
        raise
    return [results[number] for number in range(len(tasks))]
