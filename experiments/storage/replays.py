"""Playing a stored game's actions again. No agent is called."""

from collections.abc import Callable, Iterator

from experiments.plan.model import Cell
from experiments.storage import ranges
from experiments.storage.audit import recorded, recorded_actions, replay_mismatch
from experiments.storage.folder import Folder
from sim import Game
from sim.errors import InputError
from sim.rules import ENGINE_VERSION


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
