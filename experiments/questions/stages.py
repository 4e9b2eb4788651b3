"""Spending games where an answer is still open, in stages that are fixed beforehand."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from experiments.plan.model import Cell, Design
from experiments.running.planner import Planner
from experiments.storage.folder import Folder

StillOpen = Callable[[Folder], Iterable[Cell]]


def _is_cheap(planner: Planner, design: Design, lineup: str) -> bool:
    """Scripts play a cell in less time than it takes to look at it."""
    seated = planner.roster.lineup(design.lineups[lineup])
    return seated is None or seated.is_scripted


def play_in_stages(
    planner: Planner, design: Design, stages: Sequence[int], still_open: StillOpen
) -> Folder:
    """Play each cell up to the first stage's games, and further only while it is `still_open`.

    The design has the most that each cell may play, which is its last stage. The variants of a
    group share a stage's games, and so do the networks of a panel. A larger budget passes through
    the same stages, so a study that is extended stops where it would have stopped anyway.
    """
    sharing = {name: len(members) for members in design.outline.groups.values() for name in members}
    cheap = {lineup for lineup in design.lineups if _is_cheap(planner, design, lineup)}

    def games_at(stage: int, cell: Cell) -> int:
        most = design.games[cell]
        if cell.lineup in cheap:
            return most
        share = stage / sharing.get(cell.variant, 1) / design.networks(cell.lineup)
        return min(math.ceil(share), most)

    games = {cell: games_at(stages[0], cell) for cell in design.games}
    folder = planner.play(replace(design, games=games))
    for stage in (*stages[1:], None):
        short = {cell for cell in games if games[cell] < design.games[cell]}
        if not (going_on := short and short.intersection(still_open(folder))):
            break
        more = {c: games_at(stage, c) if stage else design.games[c] for c in going_on}
        games = games | more
        folder = planner.play(replace(design, games=games))
    return folder
