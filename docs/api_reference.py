"""The pages on the Python API and on the tables' columns, written from the docstrings."""

import functools
import inspect
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import agents
import experiments
import sim
from experiments.results.plots import Plots

PUBLIC = {
    module.__name__: {name: getattr(module, name) for name in module.__all__}
    for module in (experiments, sim, agents)
}
PUBLIC["experiments"]["Plots"] = Plots
# These serve the package itself, and may change.
_INTERNAL = {"Rules": {"effects", "kinds", "counts", "usual", "may_run", "offers", "house"}}
_SECTION = re.compile(r"^(Arguments|Columns|Example):\n((?:(?: {4}.*)?(?:\n|$))+)", re.MULTILINE)
_PROPERTIES = (property, functools.cached_property)


def members(kind: type) -> dict[str, Any]:
    """Its methods and properties, less those that it inherits from another public class."""
    found: dict[str, Any] = {}
    for base in kind.__mro__:
        if base is not kind and base is experiments.Results:
            break
        if base.__module__.partition(".")[0] in PUBLIC:
            for name, member in vars(base).items():
                is_public = not name.startswith(("_", "model_")) or name == "__call__"
                is_code = inspect.isfunction(member) or isinstance(
                    member, (*_PROPERTIES, classmethod)
                )
                if is_public and is_code and name not in _INTERNAL.get(kind.__name__, ()):
                    found.setdefault(name, getattr(kind, name))
    return found


def everything() -> Iterator[tuple[str, Any]]:
    """Each public name, and after a class its members."""
    for names in PUBLIC.values():
        for name, thing in names.items():
            yield name, thing
            if inspect.isclass(thing):
                yield from ((f"{name}.{key}", each) for key, each in members(thing).items())


def docstring(thing: Any) -> str:
    return inspect.cleandoc(thing.__doc__ or "")


def sections(thing: Any) -> dict[str, str]:
    return {
        title: textwrap.dedent(text).strip() for title, text in _SECTION.findall(docstring(thing))
    }


def entries(section: str) -> list[tuple[list[str], str]]:
    """The names on each line of a section, with their meaning."""
    lines = re.sub(r"\n +", " ", section).splitlines()
    return [(names.split(", "), text) for names, text in (each.split(": ", 1) for each in lines)]


def parameters(thing: Any) -> list[inspect.Parameter]:
    """What a user passes. It is nothing for a property, or for a class that users never make."""
    is_made_for_users = inspect.isclass(thing) and (
        thing.__module__.startswith("experiments")
        or issubclass(thing, Exception)
        or thing in (sim.View, sim.Rules, sim.Seconds, agents.Agent)
    )
    if is_made_for_users or isinstance(thing, _PROPERTIES):
        return []
    given = inspect.signature(thing).parameters.values()
    return [each for each in given if each.name != "self" and not each.name.startswith("_")]


def _call(name: str, thing: Any) -> str:
    bare = [each.replace(annotation=each.empty) for each in parameters(thing)]
    if (not bare and not inspect.isroutine(thing)) or isinstance(thing, _PROPERTIES):
        return name
    return f"{name.removesuffix('.__call__')}{inspect.Signature(bare)}"


def _prose(thing: Any) -> str:
    return _SECTION.sub("", docstring(thing)).strip()


def _table(heading: str, section: str) -> str:
    rows = [f"| `{'`, `'.join(names)}` | {text} |" for names, text in entries(section)]
    return "\n".join([f"| {heading} | Meaning |", "| --- | --- |", *rows])


def _anchor(name: str) -> str:
    return name.lower().replace(".", "")


def _described(name: str, thing: Any) -> Iterator[str]:
    parts, call = sections(thing), _call(name, thing)
    if "." in name:
        yield f"**`{call}`**: {_prose(thing)}"
    else:
        yield f"### {name}"
        if call != name:
            yield f"`{call}`"
        yield _prose(thing)
    if "Arguments" in parts:
        yield _table("Argument", parts["Arguments"])
    if "Columns" in parts:
        yield f"See [its columns](tables.md#{_anchor(name)})."
    if "Example" in parts:
        yield f"```py\n{parts['Example']}\n```"


def _api() -> str:
    paragraphs, first_names = [], {next(iter(names)): module for module, names in PUBLIC.items()}
    for name, thing in everything():
        if name in first_names:
            paragraphs.append(f"## In `{first_names[name]}`")
        paragraphs += _described(name, thing)
    return "\n\n".join(paragraphs) + "\n"


def _columns() -> str:
    paragraphs = []
    tables = [(name, thing) for name, thing in everything() if "Columns" in sections(thing)]
    for name, thing in sorted(
        tables, key=lambda each: (not each[0].startswith("Results"), each[0])
    ):
        paragraphs += [f"## {name}", _prose(thing), _table("Column", sections(thing)["Columns"])]
    return "\n\n".join(paragraphs) + "\n"


PAGES = {"api": _api, "columns": _columns}
