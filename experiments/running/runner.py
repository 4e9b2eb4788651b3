"""Playing what a folder lacks."""

import contextlib
import functools
import itertools
import multiprocessing
import os
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from experiments.console import tell
from experiments.errors import RunError
from experiments.plan.plan import Plan
from experiments.running.backlog import Backlog
from experiments.running.chunk import Chunk, Done
from experiments.running.delays import Notices, watched
from experiments.running.local import OneThread, ProcessPool, available_cores
from experiments.running.logs import log, logging_to
from experiments.running.pool import Pool
from experiments.running.progress import ProgressBar, Shown, in_its_place
from experiments.running.same_bots import check_same_files, check_same_play
from experiments.running.warm import Need, warm
from experiments.storage import manifest
from experiments.storage.agent_files import keep_agent_files
from experiments.storage.audit import check_extendable
from experiments.storage.bot_data import BotData, outermost
from experiments.storage.choices import Choices, write_choices
from experiments.storage.files import write_chunk
from experiments.storage.folder import Folder, check_usable, claimed
from experiments.storage.naming import folder_name
from sim.errors import InputError, whole_number
from sim.files.paths import user_path
from sim.language import say

PathLike = str | os.PathLike[str]
_MOST_WORKERS = 1024
# Blocks of stored games on their way through a scheduler, which holds them. These fill a fast link.
_MOST_BLOCKS_SENT = 16


@dataclass(frozen=True)
class Runner:
    """Where games are played. None of this changes them."""

    workers: int | None = None
    scheduler: Any = None
    progress: Shown = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "progress", in_its_place(self.progress))
        if self.workers is not None:
            whole_number("--workers", self.workers, 1, _MOST_WORKERS)
            if self.scheduler is not None:
                raise InputError("--workers counts local processes. Leave it out with --scheduler.")

    @property
    def cores(self) -> int:
        return self.workers or available_cores()

    def tell(self, message: str) -> None:
        if callable(self.progress):
            self.progress(say(message), None)
        elif self.progress:
            tell(say(message))

    def finish(self) -> None:
        """A bar that stays in sight must not go on saying that work is under way."""
        if callable(self.progress):
            self.progress(say("Done."), 1.0)

    def play(self, plan: Plan, out: PathLike | None, choices: Choices | None = None) -> Folder:
        path = folder_for(plan, out)
        check_usable(path, plan.design)
        with contextlib.closing(self._pool()) as pool:
            plan = plan.changed(probes=self._warm(plan))
            check = functools.partial(_check_stored_games, plan, pool)
            with claimed(path, plan.design, check) as folder, logging_to(path):
                keep_agent_files(path, plan)
                if choices:
                    write_choices(path, choices)
                try:
                    self._fill(plan, folder, pool)
                finally:
                    pool.close()  # while the log is still open
                    folder = Folder(path, folder.design, verify=False)
                    with contextlib.suppress(RunError):  # only the counts would be stale
                        folder.write_manifest()
        return folder

    def _warm(self, plan: Plan) -> dict[str, str]:
        need = Need.REPORTING if plan.reported else Need.PLAYING
        if any(agent.bot for agent in plan.agents):
            need = Need.STEPPING
        # What bots fall back on counts too, so that a folder notices when one of those has changed.
        fallbacks = [name for agent in plan.agents for name in agent.fallbacks()]
        return warm([*plan.built_in, *fallbacks], need, self.local_pool())

    def local_pool(self) -> Pool | None:
        """Workers that share this machine's cache of kernels, if it is to have any."""
        local = self.scheduler is None and not multiprocessing.current_process().daemon
        return ProcessPool(self.cores) if local else None

    def analysing(self) -> contextlib.AbstractContextManager[None]:
        """Meanwhile, a large analysis is spread over the workers."""
        if self.scheduler is not None:
            return self._pool().lent(_MOST_BLOCKS_SENT)
        pool = self.local_pool() if self.cores > 1 else None
        return pool.lent(self.cores) if pool else contextlib.nullcontext()

    def _pool(self) -> Pool:
        if self.scheduler is None:
            return self.local_pool() or OneThread()
        from experiments.running.cluster import Cluster

        return Cluster(self.scheduler)

    def _fill(self, plan: Plan, folder: Folder, pool: Pool) -> None:
        now = {number for cell, number in folder.numbers.items() if plan.games(cell)}
        for (number, _), line in zip(folder.inventory.damaged, folder.damage(), strict=True):
            log.warning(line)
            remedy = "playing it again" if number in now else "the whole study will play it again"
            tell(f"{line}: {remedy}.")
        backlog, stored = Backlog(plan, folder), sum(folder.stored().values())
        kept = say(" ({stored:,} already there)", stored=stored) if stored else ""
        log.info("%d games to play, %d stored", backlog.games, stored)
        start = say("Playing {n:,} games into {path}", n=backlog.games, path=folder.path)
        self.tell(f"{start}{kept}.")
        bar = ProgressBar(backlog.games, self.progress)
        notices = Notices(pool.delays, bar.say)
        bot_data = BotData(outermost(folder.path), plan.agents)
        playing: dict[Future, Chunk] = {}
        try:
            while backlog or playing:
                ended = [(playing.pop(future), future.result()) for future in pool.wait(playing)]
                # Workers get their next chunk first, so that none waits for the disk.
                while backlog and len(playing) < pool.slots:
                    chunk = backlog.take(pool.cores)
                    playing[pool.submit(chunk)] = chunk
                for chunk, outcome in ended:
                    if isinstance(outcome, Done):
                        bot_data.add(outcome.reads)
                        number = folder.numbers[chunk.cell]
                        write_chunk(folder.path, number, chunk.first, chunk.last, outcome.tables)
                        backlog.finish(chunk, outcome)
                    else:
                        backlog.retry(chunk, outcome)
                bar.update(backlog.played, backlog.seconds_left() / pool.cores)
                notices.check()
        except BaseException as error:
            if not isinstance(error, Exception):  # Ctrl-C
                notices.interrupted()
            raise
        finally:
            bar.close(backlog.played)


def _check_stored_games(plan: Plan, pool: Pool, folder: Folder) -> None:
    check_same_files(BotData(outermost(folder.path), plan.agents), pool)
    if backlog := Backlog(plan, folder):
        watched(lambda: check_extendable(folder, plan))
    check_same_play(folder, plan, pool, adding=backlog.has_bots)


def folder_for(plan: Plan, out: PathLike | None, ending: str = "") -> Path:
    """By default it is named after the experiment, so that only the same command resumes it."""
    if out is not None:
        return user_path(out)
    design, outline, more = plan.design, plan.design.outline, []
    if outline.kind == "study":
        more += ["by", *outline.differences()[outline.baseline]]
    more += [] if plan.adapts else [label.partition(":")[0] for label in plan.lineups]
    more += [f"seed {design.seed}"] if design.seed else []
    name = folder_name(outline.kind, outline.rules(outline.baseline), more)
    name = f"{name}-{manifest.experiment_hash(design)}{ending}"
    # What a bot reads in play is known only afterwards, so a number tells its versions apart.
    paths = (Path("results", f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    return next(path for path in paths if not _has_other_data(path, plan))


def _has_other_data(path: Path, plan: Plan) -> bool:
    """A file that is not here may be on a cluster's workers, which are asked later."""
    checks = BotData(path, plan.agents).checks()
    return any(not change.is_gone for check in checks for change in check())
