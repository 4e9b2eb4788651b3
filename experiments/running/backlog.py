"""The games still to play, cut into chunks that keep every worker busy."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from agents.selfplay.lineup import Lineup
from experiments.errors import RunError
from experiments.running.chunk import Chunk, Done
from experiments.running.logs import log
from experiments.running.outlook import Speeds, game_seconds
from experiments.running.pool import Failed
from experiments.storage import ranges
from experiments.storage.files import ACTIONS, BLOCK
from experiments.storage.stored_cell import OWN, StoredCell
from sim.sizes import many_decisions, many_elections

_CHUNK_SECONDS, _SHORTEST_SECONDS = 2.0, 0.05
_MOST_ELECTION_ROWS, _MOST_ACTIONS = 1_000_000, 150_000_000  # in a chunk of long games
_TRIES = 3
_PARTS = 8


class Target(NamedTuple):
    """A cell that is to have so many games, and the actions of the first `record`."""

    cell: StoredCell
    lineup: Lineup
    games: int
    record: int


def _guess(chunk: Chunk) -> float:
    return game_seconds(chunk.agents, chunk.rules)


class Backlog:
    """`run` names the command, for which a worker imports each bot once."""

    def __init__(self, targets: Sequence[Target], speeds: Speeds, run: str) -> None:
        self._speeds = speeds
        self._targets: dict[str, Target] = {}  # of those that lack games, by their stamps
        self._heap: list[tuple[float, int, Chunk]] = []
        self._order = itertools.count()
        self._failures: dict[Chunk, int] = {}
        self._unplayed: dict[str, float] = defaultdict(float)  # guessed seconds, by lineup
        self.games = self.played = 0
        # Several names may stand for one cell, which then plays the most that any asks.
        largest = {each.cell: each for each in sorted(targets, key=lambda each: each.games)}
        for target in (largest[cell] for cell in dict.fromkeys(each.cell for each in targets)):
            for chunk in _missing(target, run):
                self._targets[chunk.stamp] = target
                self._push(chunk)
                self.games += chunk.games
                self._unplayed[chunk.cell.lineup] += _guess(chunk) * chunk.games

    def __bool__(self) -> bool:
        return bool(self._heap)

    @property
    def lineups(self) -> list[Lineup]:
        return list({each.lineup.label: each.lineup for each in self._targets.values()}.values())

    def _push(self, chunk: Chunk) -> None:
        # Cells advance together, so that an interrupted study has complete pairs.
        turn = (chunk.first - 1) / self._targets[chunk.stamp].games
        if chunk in self._failures:  # the smallest failure goes first, so a hopeless run ends soon
            turn = -self._failures[chunk] / chunk.games
        heapq.heappush(self._heap, (turn, next(self._order), chunk))

    def seconds_left(self) -> float:
        """On one core."""
        return self._speeds.seconds(self._unplayed)

    def take(self, cores: int) -> Chunk:
        chunk = heapq.heappop(self._heap)[2]
        if chunk in self._failures:
            return chunk
        seconds = _CHUNK_SECONDS
        if cores > 1:  # chunks shrink towards the end, so that the workers finish together
            seconds = min(seconds, self.seconds_left() / (3 * cores))
        if not self._speeds.is_timed(chunk.cell.lineup):
            seconds = min(seconds, _CHUNK_SECONDS / 8)
        each = _guess(chunk) * self._speeds.slowness(chunk.cell.lineup)
        games = min(
            int(max(seconds, _SHORTEST_SECONDS) / each),
            BLOCK - (chunk.first - 1) % BLOCK,
            _MOST_ELECTION_ROWS // many_elections(chunk.rules),
            _MOST_ACTIONS // (many_decisions(chunk.rules) + 1) if chunk.record else BLOCK,
        )
        last = min(chunk.first + max(games, 1) - 1, chunk.last)
        if last < chunk.last:
            self._push(replace(chunk, first=last + 1))
        return replace(chunk, last=last)

    def finish(self, chunk: Chunk, done: Done) -> None:
        """Store its games."""
        self._targets[chunk.stamp].cell.write(chunk.first, chunk.last, done.tables)
        lineup, guessed = chunk.cell.lineup, _guess(chunk) * chunk.games
        self._speeds.note(lineup, done.seconds, guessed)
        self._unplayed[lineup] -= guessed
        self._failures.pop(chunk, None)
        self.played += chunk.games

    def retry(self, chunk: Chunk, failed: Failed) -> None:
        """Play a chunk again; if it fails again, in parts, down to the game at fault."""
        log.warning("%s failed: %s", chunk, failed.cause)
        failures = self._failures.pop(chunk, 0) + 1
        if failed.final:
            raise RunError(f"variant {chunk.cell.variant}: {failed.cause}")
        if chunk.games == 1 and failures >= _TRIES:
            raise RunError("{chunk} keeps failing: {cause}.", chunk=chunk, cause=failed.cause)
        step = chunk.games if failures == 1 else -(-chunk.games // _PARTS)
        for first in range(chunk.first, chunk.last + 1, step):
            part = replace(chunk, first=first, last=min(first + step - 1, chunk.last))
            self._failures[part] = failures if step == chunk.games else 1
            self._push(part)


def _missing(target: Target, run: str) -> Iterator[Chunk]:
    cell, damaged = target.cell, target.cell.damaged
    wanted = ranges.merged([(1, target.games), *((f.first, f.last) for f in damaged)])
    tables = ranges.without(wanted, cell.coverage())
    # Only the study's own games are worth playing again for their actions alone.
    recorded = ranges.common(wanted if cell.subfolder == OWN else tables, [(1, target.record)])
    recorded += [(f.first, f.last) for f in damaged if f.path.parent.name == ACTIONS]
    actions = ranges.without(ranges.merged(recorded), cell.coverage(ACTIONS))
    for parts, games in (
        ((True, True), ranges.common(tables, actions)),
        ((True, False), ranges.without(tables, actions)),
        ((False, True), ranges.without(actions, tables)),
    ):
        for span in games:
            played_by = (cell.name, cell.rules, target.lineup.seated(cell.rules.players), cell.seed)
            yield Chunk(*played_by, *span, *parts, cell.stamp, cell.counts_idle_passes, run)
