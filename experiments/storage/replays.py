"""Playing a stored game's actions again. No agent is called."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from experiments.plan.model import Cell
from experiments.storage import ranges
from experiments.storage.audit import recorded_actions, replay_mismatch
from experiments.storage.folder import Folder
from sim import Batch, Game
from sim.errors import InputError
from sim.kernels import entries
from sim.kernels.layout import Array
from sim.language import say
from sim.rules import ENGINE_VERSION

_AT_ONCE = 500
_TRACED = ("round_number", "seat", "phase", "agenda_done", "district", "starter", "turns_left")


class Trace(NamedTuple):
    """Consecutive games. Arrays are laid out as [game, decision]."""

    first: int
    codes: Array  # -1 after a game's end
    before: dict[str, Array]  # what `_facts` gives, as each decision was taken
    ends: Array  # the last states


def _checked(
    folder: Folder, cell: Cell, first: int, last: int
) -> Iterator[tuple[int, list[list[int]]]]:
    """Runs of games that still give their stored results: the first's number, and the actions."""
    design = folder.design
    if design.engine_version != ENGINE_VERSION:
        raise InputError(
            "{path}: was played by engine version {old}, and this is version "
            "{new}. Its games cannot be replayed; `caid report` still reads it.",
            path=folder.path,
            old=design.engine_version,
            new=ENGINE_VERSION,
        )
    for file in design.rules(cell).house_rules:
        file.need_consent()
    if absent := ranges.without([(first, last)], folder.recorded(cell)):
        have = ", ".join(f"{a}-{b}" for a, b in folder.recorded(cell)) or say("none")
        damage = [folder.store.damage_line(file) for _, file in folder.store.damaged()]
        raise InputError(
            "--game {game}: not recorded for variant {variant}, lineup {lineup} (recorded: "
            "{have}). Run the same command with --games and --record of at least {last}. {damage}",
            game=absent[0][0],
            have=have,
            last=last,
            damage=" ".join(damage[:3]),
            **cell._asdict(),
        )
    for start in range(first, last + 1, _AT_ONCE):
        actions = recorded_actions(folder.cells[cell], start, min(start + _AT_ONCE - 1, last))
        if mismatch := replay_mismatch(folder.cells[cell], start, actions):
            raise InputError(
                "{path}: this engine plays game {game} differently from the one that stored it "
                "({what}), so it cannot be replayed; `caid report` still reads the folder.",
                path=folder.path,
                game=mismatch.game,
                what=mismatch.what,
            )
        yield start, actions


def replayed(folder: Folder, cell: Cell, first: int, last: int) -> Iterator[Game]:
    rules = folder.design.outline.variants[cell.variant]
    for start, actions in _checked(folder, cell, first, last):
        for number, codes in enumerate(actions, start):
            game = Game(rules, seed=folder.design.seed, number=number)
            for code in codes:
                game._apply_code(code)
            yield game


def _facts(batch: Batch) -> dict[str, Array]:
    """Some fields of each state, its set of candidates, and whether only one action is legal."""
    states, first_two = batch._states, np.full((len(batch), 2), -1, np.int32)
    entries.list_legal(states, batch._packed, first_two)
    return {name: states[name] for name in _TRACED} | {
        "candidates": states["present"][np.arange(len(batch)), states["district"]],
        "is_forced": first_two[:, 1] < 0,
    }


def traced(folder: Folder, cell: Cell, first: int, last: int) -> Iterator[Trace]:
    """Far quicker than `replayed`, since the games step together and tell no events."""
    rules, seed = folder.design.rules(cell), folder.design.seed
    for start, actions in _checked(folder, cell, first, last):
        batch = Batch(rules, games=len(actions), seed=seed, first=start)
        codes = np.full((len(actions), max(map(len, actions))), -1, np.int32)
        for row, own in zip(codes, actions, strict=True):
            row[: len(own)] = own
        before = {name: np.empty_like(codes) for name in _facts(batch)}
        for decision, column in enumerate(np.ascontiguousarray(codes.T)):
            for name, values in _facts(batch).items():
                before[name][:, decision] = values
            batch._apply(column)
        yield Trace(start, codes, before, batch._states)
