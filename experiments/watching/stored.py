"""Playing a stored game's actions again. No agent is called."""

import re
from collections.abc import Callable, Iterator

from agents.selfplay.lineup import lineup_label, seatings, split_agents
from experiments.design.model import Cell
from experiments.storage import ranges
from experiments.storage.files import ACTIONS
from experiments.storage.folder import Folder
from sim import Election, Game
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME
from sim.rules import ENGINE_VERSION


def pick_cell(folder: Folder, variant: str | None, lineup: str | None) -> Cell:
    """By default the baseline, and `greedy` or else the first lineup."""
    design = folder.design
    variant = design.outline.members(design.outline.baseline)[0] if variant is None else variant
    if variant not in design.outline.variants:
        raise InputError(f"--variant: {unknown('variant', variant, design.outline.variants)}")
    lineups = [cell.lineup for cell in design.games if cell.variant == variant]
    if lineup is None:
        return Cell(variant, "greedy" if "greedy" in lineups else lineups[0])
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


def recorded(folder: Folder, cell: Cell) -> ranges.Ranges:
    return ranges.common(folder.coverage(cell), folder.coverage(cell, ACTIONS))


def seat_labels(folder: Folder, cell: Cell, number: int) -> list[str]:
    labels = [agent["label"] for agent in folder.design.lineups[cell.lineup]]
    labels *= folder.design.outline.variants[cell.variant].players // len(labels)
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
    def column(table: str, name: str) -> Iterator[object]:
        return (
            v
            for piece in folder.read(table, cell, first, last, [name])
            for v in piece[name].to_pylist()
        )

    rules = folder.design.outline.variants[cell.variant]
    points, winners = column("players", "points"), column("elections", "winner")
    for number, codes in enumerate(column(ACTIONS, "actions"), first):
        assert isinstance(codes, list)
        game, faithful = Game(rules, seed=folder.design.seed, number=number), True
        for code in codes:
            if observe:
                observe(game)
            if not (faithful := code in game._legal_codes()):
                break
            game._apply_code(code)
        elected = [event.winner for event in game.events if isinstance(event, Election)]
        if not (
            faithful
            and game.is_over
            and all(each == next(points) for each in game.points)
            and all(each == next(winners, "") for each in elected)
        ):
            raise InputError(
                f"{folder.path}: this engine plays game {number} differently from the one that "
                "stored it, so it cannot be replayed; `caid report` still reads the folder."
            )
        if observe:
            observe(game)
        yield game
