"""Several house rules in one game: where their state lies, and how their actions are numbered."""

from collections.abc import Collection, Iterator
from typing import Any

from sim.errors import InputError
from sim.house.declarations import SIZES, NewAction, State
from sim.house.files import HouseFile, mistake
from sim.kernels.effects import EFFECTS
from sim.kernels.effects.effect import Effect
from sim.kernels.kinds import FIRST_HOUSE_KIND, Kind
from sim.kernels.layout import ELECTION, MOVEMENT
from sim.kernels.super_joker import KINDS
from sim.language import say
from sim.limits import MAX_EFFECTS, MAX_HOUSE_ACTIONS, MAX_HOUSE_CELLS, MAX_HOUSE_FILES

PHASES = {"movement": MOVEMENT, "election": ELECTION}


def _kind(action: NewAction) -> Kind:
    return Kind(action.name, action.fields, action.says)  # type: ignore[arg-type]


def _effect(action: NewAction) -> Effect:
    """Its targets and its handler are the house rule's hooks."""
    none: Any = None
    noun, phase = f"“{action.label}”", PHASES[action.phase]
    return Effect(action.name, _kind(action), column(action), action.label, noun, none, none, phase)


def column(action: NewAction) -> str:
    """That of the games table, which counts how often it was taken."""
    return f"{action.name}_actions"


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            "the house rules have {count} {what} in all, and a game has room for {most}.",
            count=count,
            what=what,
            most=most,
        )


class Combined:
    """`taken` has the names that no setting and no state of theirs may have."""

    def __init__(self, files: tuple[HouseFile, ...] = (), taken: Collection[str] = ()) -> None:
        self.files, declared = files, [each.declared for each in files]
        self.settings = {each.name: each for rule in declared for each in rule.settings}
        self.states = {each.name: each for rule in declared for each in rule.states}
        actions = (each for rule in declared for each in rule.actions)
        self.actions = sorted(actions, key=lambda each: not each.is_effect)
        self.effects = (*EFFECTS, *(_effect(each) for each in self.actions if each.is_effect))
        self.kinds = KINDS | dict(enumerate(map(_kind, self.actions), FIRST_HOUSE_KIND))
        self.first_cell, self.cells = dict[str, int](), 0
        for name, state in self.states.items():
            self.first_cell[name], self.cells = self.cells, self.cells + state.size
        self._check_names(set(taken))
        _check_count(len(files), MAX_HOUSE_FILES, say("files"))
        _check_count(len(self.actions), MAX_HOUSE_ACTIONS, say("actions"))
        _check_count(len(self.effects), MAX_EFFECTS, say("effects, with the printed ones,"))
        _check_count(self.cells, MAX_HOUSE_CELLS, say("numbers of state"))

    def _check_names(self, taken: set[str]) -> None:
        kinds = {each.name for each in KINDS.values()} | {each.name for each in EFFECTS}
        for file in self.files:
            declared = file.declared
            names = [(each.name, taken) for each in (*declared.settings, *declared.states)]
            for name, used in (*names, *((each.name, kinds) for each in declared.actions)):
                if name in used:
                    problem = say("the name {name} is taken. Choose another.", name=name)
                    raise mistake(file.path, None, problem)
                used.add(name)

    def cells_of(self, state: State, counts: dict[str, int]) -> Iterator[tuple[int, list[int]]]:
        """Each of its cells, with the seat, party or district of each thing that it is `per`."""
        first, second, *_ = (*(counts[each] for each in state.per), 1, 1)
        stride = SIZES[state.per[1]] if state.per[1:] else 1
        for i in range(first):
            for j in range(second):
                yield self.first_cell[state.name] + i * stride + j, [i, j][: len(state.per)]
