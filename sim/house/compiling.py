"""Compiling the hooks of some house rules, and saying shortly why numba refuses one."""

import ast
import builtins
import functools
import inspect
import re
import types
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numba
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from sim.errors import InputError, unknown
from sim.house import game, steps
from sim.house.combined import Combined
from sim.house.declaring import Hook
from sim.house.files import HouseFile, digest_of, executed, mistake
from sim.house.translating import Facts, Names, translated
from sim.kernels import hooks
from sim.kernels.cache import KERNEL_SOURCES, cache_folder
from sim.kernels.jit import address
from sim.kernels.layout import RULES, STATE, Record
from sim.language import say

_ARGUMENTS = (numba.from_dtype(STATE), numba.from_dtype(RULES), *[numba.int64] * 3)
_OPTIONS = {"boundscheck": True, "error_model": "python", "forceinline": True}
_OPTIONS |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_REFUSALS = (NumbaError, UnsupportedBytecodeError)
_OWN = ("require", "seat_index", "party_index", "district_index", "read_cell", "write_cell")
_CALLED = {f"_{name}": getattr(game, name) for name in (*_OWN, "read_vignette", "write_vignette")}
_CALLED |= {f"_game_{name}": part.kernel for name, part in game.PARTS.items()}
_chain: Any = None  # each copy of `_entry` has its own


class Compiled(NamedTuple):
    """One hook."""

    file: HouseFile
    hook: Hook
    kinds: int  # the set of the full kinds of action that it is for
    facts: Facts
    step: Any


def _entry(s: Record, r: Record, x: int, y: int, so_far: int) -> int:
    return _chain((s, r), x, y, so_far)


def _any(items: list[Any]) -> bool:
    return len([1 for each in items if each]) > 0


def _all(items: list[Any]) -> bool:
    return len([1 for each in items if not each]) == 0


def _kernel(function: Callable[..., Any], name: str) -> Any:
    """Unlike the engine's, it checks each index and division, and may make lists."""
    function.__qualname__ = name  # cached kernels link by name
    return numba.njit(**_OPTIONS)(function)


def _frozen(value: Any) -> Any:
    """Numba takes a tuple as a constant, but not a list."""
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _check(file: HouseFile, hook: Hook, facts: dict[str, Facts], tree: ast.Module) -> None:
    name, line = hook.function.__name__, hook.function.__code__.co_firstlineno
    if hook.function.__qualname__ not in facts:
        raise mistake(file.path, line, say("define each hook with def, at the top level."))
    wanted = ["game", *steps.ARGUMENTS[hook.number]]
    if len(inspect.signature(hook.function).parameters) != len(wanted):
        raise mistake(file.path, line, say("write {right}.", right=f"{name}({', '.join(wanted)})"))
    if hook.number in steps.QUESTIONS and facts[name].changes:
        problem = say("{name} only answers, so it may change nothing and roll no die.", name=name)
        raise mistake(file.path, min(facts[name].changes.values()), problem)
    (own,) = (each for each in tree.body if getattr(each, "name", "") == name)
    answers = any(isinstance(node, ast.Return) and node.value for node in ast.walk(own))
    if hook.number in (*steps.QUESTIONS, hooks.WINNER) and not answers:
        raise mistake(file.path, line, say("{name} must return its answer.", name=name))


def _check_names(file: HouseFile, tree: ast.Module, scope: dict[str, Any]) -> None:
    """Numba would give no line for a name that is not defined."""
    for function in tree.body:
        nodes = [node for node in ast.walk(function) if isinstance(node, ast.Name | ast.arg)]
        read = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
        own = {getattr(n, "id", None) or getattr(n, "arg", "") for n in nodes if n not in read}
        for node in read:
            if not (node.id in own or node.id in scope or hasattr(builtins, node.id)):
                known = sorted(name for name in own if not name.startswith("_"))
                raise mistake(file.path, node.lineno, unknown("name", node.id, known))


def _kinds(file: HouseFile, hook: Hook, combined: Combined) -> int:
    codes = {kind.name: code for code, kind in combined.kinds.items()}
    if strangers := [name for name in hook.kinds if name not in codes]:
        line = hook.function.__code__.co_firstlineno
        raise mistake(file.path, line, unknown("kind of action", strangers[0], codes))
    return sum(1 << codes[name] for name in set(hook.kinds))


def prepared(files: Iterable[HouseFile], combined: Combined, names: Names) -> Iterator[Compiled]:
    """Every hook, checked and ready for numba. The last of `files` are those of `combined`."""
    files = list(files)
    tag = digest_of(repr([each.source for each in files]))
    read = _kernel(steps.reader(combined.kinds), f"read_{tag}")
    for place, file in enumerate(files, len(combined.files) - len(files)):
        rule, defined = executed(file.source, file.path)
        if rule._declared != file.declared:
            raise mistake(file.path, None, say("it does not declare what its folder says."))
        tree, facts = translated(file, place, names)
        scope = {"any": _kernel(_any, "any"), "all": _kernel(_all, "all")}
        scope |= {name: _frozen(value) for name, value in defined.items()} | _CALLED
        exec(compile(tree, file.path, "exec"), scope)
        _check_names(file, tree, scope)
        scope |= {name: _kernel(scope[name], f"{name}_{place + 1}_{tag}") for name in facts}
        for number, hook in enumerate(rule._hooks):
            _check(file, hook, facts, tree)
            kinds, name = _kinds(file, hook, combined), hook.function.__name__
            step = steps.step_for(hook.number, scope[name], kinds, read)
            own = _kernel(step, f"step_{number}_{place + 1}_{tag}")
            yield Compiled(file, hook, kinds, facts[name], own)


def _refusal(each: Compiled, error: Exception) -> InputError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = re.findall(rf'{re.escape(Path(each.file.path).name)}(?:", line | \()(\d+)', text)
    reasons = (line.strip() for line in text.splitlines() if not line.startswith("Failed in"))
    reason = " ".join([*filter(None, reasons)][:2]).partition(" File ")[0]
    return mistake(
        each.file.path,
        int(lines[0]) if lines else each.hook.function.__code__.co_firstlineno,
        say(
            "this cannot be compiled. A hook may use numbers, tuples, lists, if and loops. "
            "Numba says: {reason:.200}",
            reason=reason,
        ),
    )


@functools.cache
def _folder() -> Path | None:
    return cache_folder(*KERNEL_SOURCES, Path(__file__).parent)


def address_of(found: list[Compiled]) -> int:
    """That of one function, which calls these hooks in turn."""
    chain = found[0].step
    for each in found[1:]:
        chain = _kernel(steps.chained(chain, each.step), f"up_to_{each.step.__qualname__}")
    entry = types.FunctionType(_entry.__code__, {"_chain": chain, "__name__": __name__})
    entry.__qualname__ = f"entry_{found[-1].step.__qualname__}"  # which names it in the cache
    try:
        return address(entry, _ARGUMENTS, _folder(), _nrt=True)
    except _REFUSALS:
        for each in found:
            try:
                each.step.compile((numba.types.Tuple(_ARGUMENTS[:2]), *_ARGUMENTS[2:]))
            except _REFUSALS as error:
                raise _refusal(each, error) from None
        raise
