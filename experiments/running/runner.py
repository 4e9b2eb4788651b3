"""Where games are played, and how their progress is shown. None of this changes them."""

import contextlib
import multiprocessing
from typing import Any

from experiments.running.local import OneThread, ProcessPool, available_cores
from experiments.running.pool import Pool
from experiments.running.progress import ProgressBar, Shown
from sim.errors import InputError, whole_number
from sim.language import say

_MOST_WORKERS = 1024
# Blocks of stored games on their way through a scheduler, which holds them. These fill a fast link.
_MOST_BLOCKS_SENT = 16


class Runner:
    """The workers and the progress bar of one command. It takes that command's options."""

    def __init__(
        self, workers: int | None = None, scheduler: Any = None, progress: Shown = True
    ) -> None:
        if workers is not None:
            whole_number("--workers", workers, 1, _MOST_WORKERS)
            if scheduler is not None:
                raise InputError("--workers counts local processes. Leave it out with --scheduler.")
        self.cores, self.scheduler = workers or available_cores(), scheduler
        self.bar = ProgressBar(progress)

    def tell(self, message: str) -> None:
        self.bar.tell(say(message))

    def finish(self) -> None:
        """A bar that stays in sight must not go on saying that work is under way."""
        self.bar.finish()

    def pool(self) -> Pool:
        if self.scheduler is None:
            return self.local_pool() or OneThread()
        from experiments.running.cluster import Cluster

        return Cluster(self.scheduler)

    def local_pool(self) -> Pool | None:
        """Workers that share this machine's cache of kernels, if it is to have any."""
        local = self.scheduler is None and not multiprocessing.current_process().daemon
        return ProcessPool(self.cores) if local else None

    def analysing(self) -> contextlib.AbstractContextManager[None]:
        """Meanwhile, a large analysis is spread over the workers."""
        if self.scheduler is not None:
            return self.pool().lent(_MOST_BLOCKS_SENT)
        pool = self.local_pool() if self.cores > 1 else None
        return pool.lent(self.cores) if pool else contextlib.nullcontext()
