"""The unit of work: play games a to b of one variant and lineup."""

import logging
import time
import traceback
import uuid
from dataclasses import dataclass, field

from agents.bot_reads import Hashes
from agents.bots import BotError
from agents.runtime.policies import pack_agents
from agents.selfplay.playing import play
from agents.spec import AgentSpec
from experiments.plan.model import Cell, portable_rules
from experiments.running.pool import Failed
from experiments.storage.files import ACTIONS
from experiments.storage.tables import actions_table, parquet, result_tables, stamped
from sim.errors import EngineError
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
    stamp: str = ""  # see `StoredCell.stamp`
    idle_passes: bool = True  # whether its folder counts them
    # A process imports a bot once for all the chunks of one run.
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", portable_rules(self.rules))

    @property
    def games(self) -> int:
        return self.last - self.first + 1

    @property
    def has_bots(self) -> bool:
        return any(agent.bot for agent in self.agents)

    def __call__(self) -> "Done | Failed":
        """What a worker runs: `play_chunk`, logged, with a failure as a value."""
        try:
            done = play_chunk(self)
        except Exception as error:
            log.error("failed %s\n%s", self, traceback.format_exc())
            if isinstance(error, BotError | EngineError):
                return Failed(str(error), final=True)
            return Failed(f"{type(error).__name__}: {error}")
        log.info("played %s in %.2f s", self, done.seconds)
        return done

    def __str__(self) -> str:
        games = f"game {self.first}" if self.games == 1 else f"games {self.first} to {self.last}"
        return f"{games} of variant {self.cell.variant}, lineup {self.cell.lineup}"


@dataclass(frozen=True)
class Done:
    tables: dict[str, bytes]  # Parquet files, by table
    seconds: float
    decisions: int
    reads: dict[str, Hashes]  # by bot, with what it read in earlier chunks and may have kept


def play_chunk(chunk: Chunk) -> Done:
    """A pure function, but for the time and the files that it reports."""
    pack_agents(chunk.agents, chunk.rules)  # a new worker loads its kernels off the clock
    packages = {agent.label: agent.bot.package for agent in chunk.agents if agent.bot}
    reads = {label: package.begin(chunk.run) for label, package in packages.items()}
    start = time.perf_counter()
    played = play(chunk.rules, chunk.agents, chunk.seed, chunk.first, chunk.games, chunk.record)
    if any(package.reads is not reads[label] for label, package in packages.items()):
        raise RuntimeError("another run imported the bot anew meanwhile")  # so it is played again
    labels = [agent.label for agent in chunk.agents]
    tables = {}
    if chunk.tables:
        tables = result_tables(
            played, chunk.cell, chunk.rules, labels, chunk.first, chunk.idle_passes
        )
    if chunk.record:
        tables[ACTIONS] = actions_table(played, chunk.cell, chunk.first)
    files = {name: parquet(stamped(table, chunk.stamp)) for name, table in tables.items()}
    seconds, decisions = time.perf_counter() - start, int(played.outcomes["decisions_in"].sum())
    return Done(files, seconds, decisions, {label: each.hashes() for label, each in reads.items()})
