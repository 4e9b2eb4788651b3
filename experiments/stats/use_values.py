"""What playing a card gains its only holder, over holding it and never playing it.

Both arms have the same deals and the same rivals, who see the card in the holder's hand either way.
Until the card is first played their games are the same, so the difference has little noise.
"""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from experiments.plan.model import abstaining_label
from experiments.stats.estimator import Estimate, Moments
from experiments.stats.metrics import Sample
from experiments.stats.rows import Level, level_of
from experiments.stats.scan import Arm
from experiments.storage import ranges
from experiments.storage.ranges import Ranges
from experiments.storage.stored_cell import StoredCell

USE_VALUE = "use_value"


def _abstaining(arm: Arm) -> Arm:
    return replace(arm, lineup=abstaining_label(arm.lineup))


def shared_games(*arms: Arm) -> Ranges:
    """The games that all these groups of sole holders have, both playing and abstaining."""
    coverages = (each.coverage for arm in arms for each in (arm, _abstaining(arm)))
    return functools.reduce(ranges.common, coverages)


@functools.lru_cache(maxsize=1024)  # every cure and every stage asks again for most of them
def _holder_wins(cell: StoredCell, first: int, last: int) -> np.ndarray:
    pieces = cell.read("players", first, last, ["win"])
    wins = np.concatenate([piece["win"].to_numpy() for piece in pieces])
    return wins.reshape(-1, cell.rules.players)[:, cell.rules.holders[0] - 1].astype(np.float32)


def _wins(arm: Arm, games: Ranges) -> np.ndarray:
    """The holder's share of each deal, averaged over the seats and over a panel's networks."""
    stored = (arm.folder.cells[cell] for cell in arm.cells)
    total = sum(np.concatenate([_holder_wins(cell, *span) for span in games]) for cell in stored)
    return np.asarray(total, float) / len(arm.cells)


def gains(arm: Arm, games: Ranges) -> np.ndarray:
    """For each of these deals, the holder's wins when it may play less those when it does not."""
    return _wins(arm, games) - _wins(_abstaining(arm), games)


def _estimate(terms: Sequence[tuple[float, Arm]]) -> Estimate | None:
    """Estimate a weighted sum of use values, on the deals that all its arms share."""
    if not (games := shared_games(*(arm for _, arm in terms))):
        return None
    moments = Moments([side * sign for sign, _ in terms for side in (1, -1)])
    sides = (each for _, arm in terms for each in (arm, _abstaining(arm)))
    moments.add([Sample([""], _wins(each, games)[None]) for each in sides])
    return moments.estimate(is_rate=True)


def use_value(arm: Arm) -> Level | None:
    """The use value of a group in which each seat in turn holds the only card.

    It is None unless some deals were played both with and without using the card.
    """
    if not (found := _estimate([(1, arm)])):
        return None
    value = float(found.means[0, 0] - found.means[1, 0])
    row = level_of(value, float(found.error[0]), int(found.games[0]))
    ends = np.clip([row.low, row.high], -1, 1).tolist()
    return row._replace(
        lineup=arm.lineup, variant=arm.name, metric=USE_VALUE, low=ends[0], high=ends[1]
    )


def difference_error(one: Arm, other: Arm) -> float:
    """The standard error of the difference between two use values, on the deals that they share."""
    found = _estimate([(1, one), (-1, other)])
    return float(found.error[0]) if found else np.nan
