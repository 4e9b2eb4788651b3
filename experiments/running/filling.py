"""The loop that hands a backlog's chunks to the workers, and stores what they play."""

from concurrent.futures import Future

from experiments.running.backlog import Backlog
from experiments.running.chunk import Chunk, Done
from experiments.running.delays import Notices
from experiments.running.pool import Pool
from experiments.running.progress import ProgressBar
from experiments.storage.bot_data import BotData


def fill(backlog: Backlog, pool: Pool, bar: ProgressBar, bot_data: BotData) -> None:
    notices = Notices(pool.delays, bar.say)
    playing: dict[Future, Chunk] = {}
    bar.start(backlog.games)
    while backlog or playing:
        with notices.watching():
            ended = [(playing.pop(future), future.result()) for future in pool.wait(playing)]
            # Workers get their next chunk first, so that none waits for the disk.
            while backlog and len(playing) < pool.slots:
                chunk = backlog.take(pool.cores)
                playing[pool.submit(chunk)] = chunk
            for chunk, outcome in ended:
                if isinstance(outcome, Done):
                    bot_data.add(outcome.reads)
                    backlog.finish(chunk, outcome)
                else:
                    backlog.retry(chunk, outcome)
            bar.update(backlog.played, backlog.seconds_left() / pool.cores)
