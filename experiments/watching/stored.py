"""Finding the stored games that a user names."""

import re

from agents.selfplay.lineup import lineup_label, seatings, split_agents
from experiments.plan.lineups import ranked
from experiments.plan.model import Cell
from experiments.storage.folder import Folder
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME


def pick_cell(folder: Folder, variant: str | None, lineup: str | None) -> Cell:
    """By default the baseline, at the report's main table."""
    design = folder.design
    variant = design.outline.members(design.outline.baseline)[0] if variant is None else variant
    if variant not in design.outline.variants:
        raise InputError(f"--variant: {unknown('variant', variant, design.outline.variants)}")
    lineups = [cell.lineup for cell in design.games if cell.variant == variant]
    if lineup is None:
        return Cell(variant, ranked(design, lineups)[0])
    label = lineup_label([name.strip() for name in split_agents(lineup)])
    if label not in lineups:
        raise InputError(f"--lineup: {unknown('lineup', lineup, map(str, lineups))}")
    return Cell(variant, label)


def parse_games(games: int | str) -> tuple[int, int]:
    """7, or "1-300"."""
    if not isinstance(games, str):
        return (whole_number("--game", games, 1, MAX_GAME),) * 2
    match = re.fullmatch(r"\s*(\d{1,10})\s*(?:-\s*(\d{1,10})\s*)?", games)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise InputError(f"--game {games}: give a number from 1, or a range such as 1-300.")
    return int(match[1]), int(match[2] or match[1])


def seat_labels(folder: Folder, cell: Cell, number: int) -> list[str]:
    labels = folder.design.seated(cell)
    return [labels[place] for place in seatings(labels, number, 1)[0]]
