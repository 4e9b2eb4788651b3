"""How often play in stages gives a status to a figure that is right at its limit.

Run it as `python docs/measure/false_claims.py`. It takes about five minutes. The stages are a
tenth of those of another base game, so that many runs can be played.
"""

import copy
import tempfile
from dataclasses import replace

import numpy as np

import experiments
from experiments.plan.model import Cell
from experiments.stats.analysis import Analysis
from experiments.storage import ranges
from experiments.storage.folder import Folder
from experiments.verdict.checks import Check, Status
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import METRICS, Judge
from sim import Rules, Seconds

RUNS, STAGES = 500, (90, 270, 450)
FIGURES = ("turn_gap", "seat_gap", "party_gap", "shared_wins")
BOTH = Rules(opinion=True, super_joker=True)


def judge_of(folder: Folder, first: int, games: int, limits: dict[str, float]) -> Judge:
    """A stretch of the folder's games, as if it were a study of its own."""

    def coverage(cell: Cell, lineup: str = "games") -> ranges.Ranges:
        return ranges.common(folder.coverage(cell, lineup), [(first, first + games - 1)])

    part = copy.copy(folder)
    part.coverage = coverage
    return Judge(Analysis.of(part, Seconds(), METRICS), limits)


def last_look(checks: list[Check]) -> int:
    """The stage at which play stops."""
    return next((stage for stage, each in enumerate(checks) if each.is_plain), len(checks) - 1)


def main() -> None:
    # The second version lists the parties in another order, so it truly plays like the first.
    alike = {"alike": {"parties": list(reversed(BOTH.parties))}}
    with tempfile.TemporaryDirectory() as out:
        games = RUNS * STAGES[-1]
        experiments.study(
            rules=BOTH, variants=alike, agents="greedy", games=games, record=0, out=out
        )
        folder = Folder.open(out)
        truth = judge_of(folder, 1, games, {})("base").figures
        limits = {key: truth[key].lead.value for key in FIGURES}
        staged, single, marked = {key: [] for key in FIGURES}, {key: [] for key in FIGURES}, []
        for first in range(1, games, STAGES[-1]):
            judges = [judge_of(folder, first, stage, limits) for stage in STAGES]
            for key in FIGURES:
                checks = [replace(each("base").figures[key], distrust=None) for each in judges]
                staged[key].append(checks[last_look(checks)].status != Status.UNCLEAR)
                single[key].append(checks[-1].status != Status.UNCLEAR)
            # The second version stops by its shared wins, and is then set against the first.
            stopped = judges[last_look([each("alike").figures["shared_wins"] for each in judges])]
            base = judges[-1]("base")
            grid = Grid([Version("", "", base), Version("", "", stopped("alike"), base)])
            marked.append(bool(grid.changed))
    for key in FIGURES:
        print(f"{key}: {np.mean(staged[key]):.1%} in stages, {np.mean(single[key]):.1%} in one go")
    print(f"Grids of versions that play alike, with any mark: {np.mean(marked):.1%}")


if __name__ == "__main__":
    main()
