"""The unit of work: play games a to b of one variant and lineup."""

import functools
import logging
import time
import traceback
from dataclasses import dataclass
from typing import Protocol

from agents.bots import BotError
from agents.runtime.policies import pack_agents
from agents.selfplay.table import play
from agents.spec import AgentSpec
from experiments.design.model import Cell
from experiments.running.logs import Records, collected
from experiments.running.watch import Delay
from experiments.storage.files import ACTIONS
from experiments.storage.stamps import stamped
from experiments.storage.tables import actions_table, parquet, result_tables
from sim.board import Board
from sim.faults import EngineError
from sim.rules import Rules

log = logging.getLogger("caid.worker")


@dataclass(frozen=True, eq=False)
class Chunk:
    cell: Cell
    rules: Rules
    agents: tuple[AgentSpec, ...]
    seed: int
    first: int
    last: int
    tables: bool = True  # off when only the actions are missing
    record: bool = False
    stamp: str = ""  # see storage.stamps

    def __post_init__(self) -> None:
        # A Windows path cannot even be unpickled on Linux.
        if self.rules.board.source is not None:
            rules = self.rules.replace(board=_without_source(self.rules.board))
            object.__setattr__(self, "rules", rules)

    @property
    def games(self) -> int:
        return self.last - self.first + 1

    def __str__(self) -> str:
        games = f"game {self.first}" if self.games == 1 else f"games {self.first} to {self.last}"
        return f"{games} of variant {self.cell.variant}, lineup {self.cell.lineup}"


@functools.lru_cache(maxsize=8)
def _without_source(board: Board) -> Board:
    return Board(board.districts)


@dataclass(frozen=True)
class Done:
    tables: dict[str, bytes]  # Parquet files, by table
    seconds: float
    decisions: int


@dataclass(frozen=True)
class Failed:
    cause: str
    final: bool = False  # trying again would fail the same way


class Backend(Protocol):
    """Somewhere to play chunks."""

    cores: int
    slots: int  # how many chunks it takes at once

    def submit(self, chunk: Chunk) -> None: ...

    def collect(self, timeout: float) -> list[tuple[Chunk, Done | Failed]]:
        """The chunks that have ended, waiting at most `timeout` seconds for one."""
        ...

    def delays(self) -> list[Delay]:
        """What it is waiting for, and since how long. This does not wait itself."""
        ...

    def close(self) -> None:
        """Stop at once, whatever is under way."""
        ...


def play_chunk(chunk: Chunk) -> Done:
    """A pure function, but for the time that it reports."""
    pack_agents(chunk.agents, chunk.rules)  # a new worker loads its kernels off the clock
    start = time.perf_counter()
    played = play(chunk.rules, chunk.agents, chunk.seed, chunk.first, chunk.games, chunk.record)
    labels = [agent.label for agent in chunk.agents]
    tables = (
        result_tables(played, chunk.cell, chunk.rules, labels, chunk.first) if chunk.tables else {}
    )
    if chunk.record:
        tables[ACTIONS] = actions_table(played, chunk.cell, chunk.first)
    files = {name: parquet(stamped(table, chunk.stamp)) for name, table in tables.items()}
    return Done(files, time.perf_counter() - start, int(played.outcomes["decisions_in"].sum()))


def attempt(chunk: Chunk) -> Done | Failed:
    """What a worker runs: `play_chunk`, logged, with a failure as a value."""
    try:
        done = play_chunk(chunk)
    except Exception as error:
        log.error("failed %s\n%s", chunk, traceback.format_exc())
        if isinstance(error, BotError | EngineError):
            return Failed(str(error), final=True)
        return Failed(f"{type(error).__name__}: {error}")
    log.info("played %s in %.2f s", chunk, done.seconds)
    return done


def attempt_with_log(chunk: Chunk) -> tuple[Done | Failed, Records]:
    with collected() as records:
        return attempt(chunk), records
