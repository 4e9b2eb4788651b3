"""Finding the stored games that a user names."""

import re
from collections.abc import Sequence

from agents.selfplay.lineup import lineup_label, listed, seatings, split_agents
from agents.spec import english_name
from experiments.plan.lineups import ranked
from experiments.plan.model import Cell, Design
from experiments.storage.folder import Folder
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME

Names = str | Sequence[str] | None


def pick_cell(folder: Folder, variant: str | None, lineup: str | None) -> Cell:
    """By default the baseline, with the report's main lineup."""
    design = folder.design
    variant = design.outline.members(design.outline.baseline)[0] if variant is None else variant
    if variant not in design.outline.variants:
        raise InputError(f"--variant: {unknown('variant', variant, design.outline.variants)}")
    lineups = [cell.lineup for cell in design.games if cell.variant == variant]
    if not lineups:  # the study was stopped in its practice
        raise folder.no_games()
    if lineup is None:
        return Cell(variant, ranked(design, lineups)[0])
    return Cell(variant, _labels(design, lineup, lineups)[0])


def _labels(design: Design, lineup: str, known: Sequence[str]) -> list[str]:
    """A panel stands for its networks."""
    labels = design.unpooled(lineup_label(list(map(english_name, split_agents(lineup)))))
    if not set(labels) <= set(known):
        raise InputError(f"--lineup: {unknown('lineup', lineup, map(str, known))}")
    return labels


def pick_cells(folder: Folder, variants: Names, lineups: Names) -> list[Cell]:
    """Those with games, of these variants or groups, and lineups. By default, of all."""
    design, outline = folder.design, folder.design.outline
    known = outline.variants | outline.groups
    arms = list(outline.variants) if variants is None else listed(variants)
    if strangers := [each for each in arms if each not in known]:
        raise InputError(unknown("variant", strangers[0], known))
    names = {name for arm in arms for name in outline.members(arm)}
    labels = list(design.lineups)
    if lineups is not None:
        labels = [label for each in listed(lineups) for label in _labels(design, each, labels)]
    cells = [cell for cell in design.games if cell.variant in names and cell.lineup in labels]
    if design.games and not cells:
        raise InputError("those lineups do not play those variants.")
    if not any(map(folder.coverage, cells)):
        raise folder.no_games()
    return list(filter(folder.coverage, cells))


def parse_games(games: int | str) -> tuple[int, int]:
    """7, or "1-300"."""
    if not isinstance(games, str):
        return (whole_number("--game", games, 1, MAX_GAME),) * 2
    match = re.fullmatch(r"\s*(\d{1,10})\s*(?:-\s*(\d{1,10})\s*)?", games)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise InputError(
            "--game {games}: give a number from 1, or a range such as 1-300.", games=games
        )
    return int(match[1]), int(match[2] or match[1])


def seat_labels(folder: Folder, cell: Cell, number: int) -> list[str]:
    labels = folder.design.seated(cell)
    return [labels[place] for place in seatings(labels, number, 1)[0]]
