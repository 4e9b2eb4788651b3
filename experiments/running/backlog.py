"""The games still to play, cut into chunks that keep every worker busy."""

import heapq
import itertools
import uuid
from collections import defaultdict
from dataclasses import replace

from experiments.errors import RunError
from experiments.plan.plan import Plan
from experiments.running.chunk import Chunk, Done
from experiments.running.logs import log
from experiments.running.pool import Failed
from experiments.storage import ranges
from experiments.storage.files import ACTIONS, BLOCK
from experiments.storage.folder import Folder
from sim.sizes import many_decisions, many_elections, usual_decisions

_CHUNK_SECONDS, _SHORTEST_SECONDS = 2.0, 0.05
_MOST_ELECTION_ROWS, _MOST_ACTIONS = 1_000_000, 150_000_000  # in a chunk of long games
_TRIES = 3
_PARTS = 8


def _guess(chunk: Chunk) -> float:
    """Seconds that a game might take."""
    each = sum(agent.microseconds() for agent in chunk.agents) / len(chunk.agents)
    return 1e-6 * each * usual_decisions(chunk.rules)


class Backlog:
    def __init__(self, plan: Plan, folder: Folder) -> None:
        self._targets = {cell: plan.games(cell) for cell in folder.design.games}
        self._heap: list[tuple[float, int, Chunk]] = []
        self._order = itertools.count()
        self._failures: dict[Chunk, int] = {}
        # Guessed seconds by lineup, and how real ones have compared with them.
        self._unplayed: dict[str, float] = defaultdict(float)
        self._timed: dict[str, tuple[float, float]] = {}
        self.games = self.played = 0
        for chunk in _missing(plan, folder):
            self._push(chunk)
            self.games += chunk.games
            self._unplayed[chunk.cell.lineup] += _guess(chunk) * chunk.games

    def __bool__(self) -> bool:
        return bool(self._heap)

    @property
    def has_bots(self) -> bool:
        return any(chunk.has_bots for *_, chunk in self._heap)

    def _push(self, chunk: Chunk) -> None:
        # Cells advance together, so that an interrupted study has complete pairs.
        turn = (chunk.first - 1) / self._targets[chunk.cell]
        if chunk in self._failures:  # the smallest failure goes first, so a hopeless run ends soon
            turn = -self._failures[chunk] / chunk.games
        heapq.heappush(self._heap, (turn, next(self._order), chunk))

    def _slowness(self, lineup: str) -> float:
        real, guessed = self._timed.get(lineup, (1.0, 1.0))
        return real / guessed

    def seconds_left(self) -> float:
        """On one core."""
        return max(sum(guess * self._slowness(name) for name, guess in self._unplayed.items()), 0.0)

    def take(self, cores: int) -> Chunk:
        chunk = heapq.heappop(self._heap)[2]
        if chunk in self._failures:
            return chunk
        seconds = _CHUNK_SECONDS
        if cores > 1:  # chunks shrink towards the end, so that the workers finish together
            seconds = min(seconds, self.seconds_left() / (3 * cores))
        if chunk.cell.lineup not in self._timed:
            seconds = min(seconds, _CHUNK_SECONDS / 8)
        game_seconds = _guess(chunk) * self._slowness(chunk.cell.lineup)
        games = min(
            int(max(seconds, _SHORTEST_SECONDS) / game_seconds),
            BLOCK - (chunk.first - 1) % BLOCK,
            _MOST_ELECTION_ROWS // many_elections(chunk.rules),
            _MOST_ACTIONS // (many_decisions(chunk.rules) + 1) if chunk.record else BLOCK,
        )
        last = min(chunk.first + max(games, 1) - 1, chunk.last)
        if last < chunk.last:
            self._push(replace(chunk, first=last + 1))
        return replace(chunk, last=last)

    def finish(self, chunk: Chunk, done: Done) -> None:
        lineup, guessed = chunk.cell.lineup, _guess(chunk) * chunk.games
        real_before, guessed_before = self._timed.get(lineup, (0.0, 0.0))
        self._timed[lineup] = (real_before + done.seconds, guessed_before + guessed)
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
            raise RunError(f"{chunk} keeps failing: {failed.cause}.")
        step = chunk.games if failures == 1 else -(-chunk.games // _PARTS)
        for first in range(chunk.first, chunk.last + 1, step):
            part = replace(chunk, first=first, last=min(first + step - 1, chunk.last))
            self._failures[part] = failures if step == chunk.games else 1
            self._push(part)


def _missing(plan: Plan, folder: Folder) -> list[Chunk]:
    design, chunks, run = folder.design, [], uuid.uuid4().hex
    for cell, number in folder.numbers.items():
        if not plan.games(cell):
            continue
        damaged = [file for each, file in folder.inventory.damaged if each == number]
        wanted = ranges.merged([(1, plan.games(cell)), *((f.first, f.last) for f in damaged)])
        recorded = [(f.first, f.last) for f in damaged if f.path.parent.name == ACTIONS]
        recorded = ranges.merged([*recorded, *ranges.common(wanted, [(1, design.record)])])
        tables = ranges.without(wanted, folder.coverage(cell))
        actions = ranges.without(recorded, folder.coverage(cell, ACTIONS))
        if not (tables or actions):
            continue
        rules = design.rules(cell)
        for needs, games in (
            ((True, True), ranges.common(tables, actions)),
            ((True, False), ranges.without(tables, actions)),
            ((False, True), ranges.without(actions, tables)),
        ):
            table, stamp = (cell, rules, plan.seated(cell), design.seed), folder.stamps[number]
            chunks += [
                Chunk(*table, *span, *needs, stamp, design.counts_idle_passes, run)
                for span in games
            ]
    return chunks
