"""Playing a stored game's actions again. No agent is called."""

import re
from collections.abc import Callable, Iterator

from agents.selfplay.lineup import lineup_label, seatings, split_agents
from experiments.plan.lineups import ranked
from experiments.plan.model import Cell
from experiments.storage import ranges
from experiments.storage.audit import recorded, recorded_actions, replay_mismatch
from experiments.storage.folder import Folder
from sim import Game
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME
from sim.rules import ENGINE_VERSION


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


def replayed(
    folder: Folder, cell: Cell, first: int, last: int, observe: Callable[[Game], None] | None = None
) -> Iterator[Game]:
    """Finished games, each checked against its stored result. `observe` sees every position."""
    design = folder.design
    if design.engine_version != ENGINE_VERSION:
        raise InputError(
            f"{folder.path}: was played by engine version {design.engine_version}, and this is "
            f"version {ENGINE_VERSION}. Its games cannot be replayed; `caid report` still reads it."
        )
    if absent := ranges.without([(first, last)], recorded(folder, cell)):
        have = ", ".join(f"{a}-{b}" for a, b in recorded(folder, cell)) or "none"
        raise InputError(
            f"--game {absent[0][0]}: not recorded for variant {cell.variant}, lineup {cell.lineup} "
            f"(recorded: {have}). Run the same command with --games and --record of at "
            f"least {last}. " + " ".join(folder.damage()[:3])
        )
    for start in range(first, last + 1, 500):
        yield from _replay_block(folder, cell, start, min(start + 499, last), observe)


def _replay_block(
    folder: Folder, cell: Cell, first: int, last: int, observe: Callable[[Game], None] | None
) -> Iterator[Game]:
    actions = recorded_actions(folder, cell, first, last)
    if mismatch := replay_mismatch(folder, cell, first, actions):
        raise InputError(
            f"{folder.path}: this engine plays game {mismatch.game} differently from the one that "
            f"stored it ({mismatch.what}), so it cannot be replayed; `caid report` still reads "
            "the folder."
        )
    rules = folder.design.outline.variants[cell.variant]
    for number, codes in enumerate(actions, first):
        game = Game(rules, seed=folder.design.seed, number=number)
        for code in codes:
            if observe:
                observe(game)
            game._apply_code(code)
        if observe:
            observe(game)
        yield game
