"""Rewriting a house rule's functions into ones that numba compiles and that cannot do harm.

Each use of `game` becomes a call into `sim.house.game`, each statement first notes its line, and
each `while` counts its turns. It also notes what each function reads and changes.
"""

import ast
import graphlib
import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from sim.errors import InputError, unknown
from sim.house.declarations import SIZES, State
from sim.house.files import HouseFile, mistake
from sim.house.game import CHANCE, PARTS
from sim.kernels.layout import ENDLESS_LOOP
from sim.language import say

LINES_A_FILE = 1_000_000  # a noted line has its file's place in the digits above these
VIGNETTE = "vignette"
TARGET = "target"  # is read by a function that looks at what an action is aimed at
_AIMS = {"party", "origin", "to", "district", "value", "rival"}
_MOST_TURNS = 100_000
_REFUSED = (ast.Global, ast.Nonlocal, ast.Lambda, ast.FunctionDef, ast.ClassDef, ast.NamedExpr)

Slot = tuple[str, str]  # "setting", "party" or "district", and a name


@dataclass
class Facts:
    """Of a function, with those that it calls. Each is a state's name, or a part's `about`."""

    reads: set[str] = field(default_factory=set)
    changes: dict[str, int] = field(default_factory=dict)  # with the line
    calls: set[str] = field(default_factory=set)


@dataclass
class Names:
    """What `game` has besides its own parts. `slots` grows as hooks read more settings."""

    settings: list[str]
    states: Mapping[str, tuple[State, int]]  # with each one's first cell
    slots: list[Slot] = field(default_factory=list)


def _code(text: str, like: ast.AST, **parts: ast.AST) -> list[Any]:
    """Some statements, on the line of `like`, with these nodes in place of their names."""

    class Filling(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.AST:
            return parts.get(node.id, node)

    tree = ast.parse(text)
    for node in ast.walk(tree):
        ast.copy_location(node, like)
    return Filling().visit(tree).body


def _expression(text: str, like: ast.AST, **parts: ast.AST) -> Any:
    return _code(text, like, **parts)[0].value


def _of_game(node: ast.AST) -> str | None:
    """The name after `game.`, if that is what the node is."""
    if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "game":
        return node.attr
    return None


class _Translator(ast.NodeTransformer):
    def __init__(self, file: HouseFile, place: int, names: Names) -> None:
        self._file, self._place, self._names = file, place, names
        self._writes: list[Any] = []  # that must follow the statement in hand
        self.facts = Facts()

    def _refuse(self, node: Any, problem: object) -> NoReturn:
        raise mistake(self._file.path, node.lineno, problem)

    def _slot(self, node: ast.AST, *slot: str) -> ast.AST:
        slots = self._names.slots
        if slot not in slots:
            slots.append((slot[0], slot[1]))
        return _expression(f"(game[1].house.setting[{slots.index(slot)}] + 0)", node)  # type: ignore[arg-type]

    def _state(self, node: ast.AST) -> tuple[State, Any] | None:
        """The state that a node such as `game.gold[seat]` stands for, and its cell."""
        is_indexed = isinstance(node, ast.Subscript)
        name = _of_game(node.value if isinstance(node, ast.Subscript) else node)
        if name is None or name not in self._names.states:
            return None
        state, first = self._names.states[name]
        inner = node.slice if is_indexed else ast.Tuple([])  # type: ignore[attr-defined]
        indices = inner.elts if isinstance(inner, ast.Tuple) else [inner]
        if len(indices) != len(state.per):
            right = f"game.{name}[{', '.join(state.per)}]".removesuffix("[]")
            self._refuse(node, say("write {right}.", right=right))
        terms = [f"_{thing}_index(game, index_{i})" for i, thing in enumerate(state.per)]
        if state.per[1:]:
            terms[0] += f" * {SIZES[state.per[1]]}"
        parts = {f"index_{i}": self.visit(each) for i, each in enumerate(indices)}
        return state, _expression(" + ".join([str(first), *terms]), node, **parts)

    def _read(self, node: ast.AST, state: State, cell: ast.AST) -> ast.expr:
        self.facts.reads.add(state.name)
        what = VIGNETTE if state.name == VIGNETTE else "cell"
        return _expression(f"_read_{what}(game, cell)", node, cell=cell)

    def _write(self, node: Any, state: State, cell: ast.AST, value: ast.AST) -> list[Any]:
        self.facts.changes.setdefault(state.name, node.lineno)
        what = VIGNETTE if state.name == VIGNETTE else "cell"
        call = f"_write_{what}(game, cell, value, {state.signed})"
        return _code(call, node, cell=cell, value=value)

    def _access(self, node: Any) -> ast.AST | None:
        if not (found := self._state(node)):
            return None
        if isinstance(node.ctx, ast.Load):
            return self._read(node, *found)
        name = f"_new_{node.lineno}_{node.col_offset}"
        self._writes += self._write(node, *found, _expression(name, node))
        return ast.copy_location(ast.Name(name, ast.Store()), node)

    def _part(self, node: Any, name: str, arguments: list[Any] | None) -> ast.AST:
        """`arguments` is None if no brackets follow."""
        part = PARTS[name]
        wanted = [each for each in inspect.signature(part.function).parameters if each[0] != "_"][
            1:
        ]
        if (None if arguments is None else len(arguments)) != (len(wanted) or None):
            right = f"game.{name}({', '.join(wanted)})".removesuffix("()")
            self._refuse(node, say("write {right}.", right=right))
        self.facts.reads.add(part.about)
        if part.changes:
            self.facts.changes.setdefault(part.about, node.lineno)
        call = _expression(f"_game_{name}(game)", node)
        call.args += map(self.visit, arguments or ())
        if part.about == CHANCE:  # its stream goes by the title, so another file does not shift it
            stream = int.from_bytes(self._file.declared.title.encode()) % (2**61 - 1)
            call.args += _expression(f"{self._place}, {stream}", node).elts
        return call

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        return self._access(node) or self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if (name := _of_game(node)) is None:
            self.facts.reads |= {TARGET} if node.attr in _AIMS else set()
            return self.generic_visit(node)
        if found := self._access(node):
            return found
        if name not in (known := [*self._names.states, *PARTS, *self._names.settings]):
            self._refuse(node, unknown("name", name, known))
        if not isinstance(node.ctx, ast.Load):
            self._refuse(node, say("a hook may set only the state that a house rule declares."))
        return self._part(node, name, None) if name in PARTS else self._slot(node, "setting", name)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, text = _of_game(node.func), getattr(next(iter(node.args), None), "value", None)
        if name in ("party", "district"):
            if not isinstance(text, str):
                self._refuse(node, say("write {right}.", right=f'game.{name}("...")'))
            return self._slot(node, name, text)
        if name in PARTS:
            return self._part(node, name, [] if node.keywords else node.args)
        self.facts.calls.add(getattr(node.func, "id", ""))
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id == "game" and isinstance(node.ctx, ast.Store):
            self._refuse(node, say("a hook may set only the state that a house rule declares."))
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        """Numba has none, but has lists."""
        return self.visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not (found := self._state(node.target)):
            return self.generic_visit(node)
        state, cell = found
        old = self._read(node, state, _expression("_cell", node))
        new = ast.copy_location(ast.BinOp(old, node.op, self.visit(node.value)), node)
        write = self._write(node, state, _expression("_cell", node), new)
        return [*_code("_cell = cell", node, cell=cell), *write]

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        count = f"_turns += 1; _require(game, _turns < {_MOST_TURNS}, {ENDLESS_LOOP})"
        node.body[:0] = [*self._noted(node), *_code(count, node)]
        return node

    def _noted(self, node: Any) -> list[Any]:
        return _code(f"game[1].house.line = {self._place * LINES_A_FILE + node.lineno}", node)

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, _REFUSED):
            self._refuse(node, say("a hook is compiled, and cannot use this part of Python."))
        new = super().visit(node)
        if not isinstance(node, ast.stmt):
            return new
        writes, self._writes = self._writes, []
        return [*self._noted(node), *(new if isinstance(new, list) else [new]), *writes]

    def translate(self, node: ast.FunctionDef) -> None:
        if [each.arg for each in node.args.args[:1]] != ["game"]:
            self._refuse(node, say("each function takes `game` first."))
        node.decorator_list, node.returns = [], None
        for argument in node.args.args:
            argument.annotation = None
        body = [new for each in node.body for new in self.visit(each)]
        node.body = [*_code("_turns = 0", node), *body]


def translated(file: HouseFile, place: int, names: Names) -> tuple[ast.Module, dict[str, Facts]]:
    """The file's functions alone, and the facts of each. `place` is the file's among them all."""
    functions = [node for node in ast.parse(file.source).body if isinstance(node, ast.FunctionDef)]
    facts, lines = dict[str, Facts](), {node.name: node.lineno for node in functions}
    for node in functions:
        if node.name in facts:
            problem = InputError("the name {name} is taken. Choose another.", name=node.name)
            raise mistake(file.path, node.lineno, problem)
        translator = _Translator(file, place, names)
        translator.translate(node)
        facts[node.name] = translator.facts
    calls = {name: each.calls & facts.keys() for name, each in facts.items()}
    try:
        order = list(graphlib.TopologicalSorter(calls).static_order())
    except graphlib.CycleError as error:
        problem = InputError("a function may not call itself. Use a loop.")
        raise mistake(file.path, lines[error.args[1][0]], problem) from None
    for name in order:
        for called in calls[name]:
            facts[name].reads |= facts[called].reads
            facts[name].changes |= facts[called].changes
    return ast.fix_missing_locations(ast.Module(list(functions), [])), facts
