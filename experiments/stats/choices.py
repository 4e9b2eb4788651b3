"""What players could do on their turns, and what they did, from replays of recorded games."""

import functools

import numpy as np

from experiments.plan.model import Cell
from experiments.stats.estimator import Moments
from experiments.stats.metrics import Sample
from experiments.stats.rows import Level, level_of
from experiments.stats.scan import Arm
from experiments.storage import ranges
from experiments.storage.folder import Folder
from experiments.storage.replays import Trace, traced
from sim.actions import codebook
from sim.errors import InputError
from sim.kernels.kinds import PASS
from sim.kernels.layout import ELECTION, MOVEMENT, NOBODY
from sim.rules import Rules

PASSES, FORCED, FOR_THE_FAVOURED = SUBJECTS = ("passes", "forced_turns", "vignette_play")
_MOST_GAMES = 500  # which give each share to within about a percentage point


def _support(rules: Rules, trace: Trace) -> tuple[np.ndarray, np.ndarray]:
    """The party that each decision brings a militant or a positive card to, and the district.

    Both are indices, laid out as [game, decision], and are NOBODY for any other decision.
    """
    codes, which = np.unique(np.maximum(trace.codes, PASS), return_inverse=True)
    parties, districts = np.full((2, len(codes)), NOBODY)
    for i, action in enumerate(codebook(rules).actions(codes)):
        if action.party and (action.value is None or action.value > 0):
            parties[i] = rules.parties.index(action.party)
            districts[i] = rules.board.names.index(action.to) if action.to else NOBODY
    party, district = (each[which].reshape(trace.codes.shape) for each in (parties, districts))
    is_a_vote = (trace.before["phase"] == ELECTION) & (party != NOBODY)
    return party, np.where(is_a_vote, trace.before["district"], district)


def _counts(rules: Rules, trace: Trace) -> np.ndarray:
    """How often each subject happened, and how often it could have, as [2, subject, game]."""
    phase = np.where(trace.codes >= 0, trace.before["phase"], NOBODY)
    turns = np.isin(phase, (MOVEMENT, ELECTION))
    candidates = trace.before["candidates"]
    is_unopposed = (phase == ELECTION) & (candidates & (candidates - 1) == 0)
    forced = (trace.before["is_forced"] == 1) | is_unopposed & (rules.winning_score == "any")

    # The board has its vignettes even with public opinion off, which gives the rate without them.
    favoured = [
        rules.parties.index(each.party) if each.party and each.opinion > 0 else NOBODY
        for each in rules.board.districts
    ]
    party, district = _support(rules, trace)
    there = np.array([*favoured, NOBODY])[district]
    happened = [turns & (trace.codes == PASS), turns & forced, (there != NOBODY) & (party == there)]
    return np.array([happened, [turns, turns, there != NOBODY]]).sum(axis=3)


def choices_of(arm: Arm) -> dict[str, Level]:
    """The rate of each of `SUBJECTS` in an arm's first games, if any can be replayed."""
    folder = arm.folder
    recorded = functools.reduce(ranges.common, map(folder.recorded, arm.cells))
    if not (recorded and folder.design.rules(arm.cells[0]).may_run):
        return {}
    first, last = recorded[0][0], min(recorded[0][1], recorded[0][0] + _MOST_GAMES - 1)
    try:
        counts = sum(_counted(folder, cell, first, last) for cell in arm.cells)
    except InputError:  # another version of the engine played them
        return {}
    moments = Moments([1.0])
    moments.add([Sample(SUBJECTS, *np.asarray(counts))])
    found = moments.estimate(is_rate=True)
    assert found
    rows = zip(SUBJECTS, found.means[0], found.error, found.games, strict=True)
    return {name: level_of(value, error, int(n)) for name, value, error, n in rows if n}


@functools.lru_cache(maxsize=64)  # a panel's mean, and each of its networks, read the same games
def _counted(folder: Folder, cell: Cell, first: int, last: int) -> np.ndarray:
    rules = folder.design.rules(cell)
    traces = traced(folder, cell, first, last)
    return np.concatenate([_counts(rules, trace) for trace in traces], axis=2)
