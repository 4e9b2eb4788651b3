"""Rewrite the generated parts of the manual: `make docs`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import api_reference

from agents.options import STYLES, IsmctsOptions, LearnedOptions, MonteCarloOptions, Weights
from experiments.verdict.thresholds import Thresholds
from sim import HouseRule, Rules, Seconds
from sim.declared.dials import EffectDials
from sim.files.rules_file import toml_value
from sim.house.game import PARTS
from sim.settings import Settings

DOCS = Path(__file__).parent
_UNSET = {"board": "the placeholder board", "super_joker_seats": "every seat"}
_BLOCK = re.compile(r"(<!-- table: (.+?) -->\n).*?(<!-- end -->)", re.DOTALL)

Rows = Iterator[list[str]]


def _code(value: object) -> str:
    return f"`{toml_value(value)}`"


def _rules(given: bool) -> Rows:
    yield ["Setting", "Meaning", "Default" if given else "Our guess, then other plausible values"]
    for key, about in Rules.about().items():
        if about.given == given and key not in ("seconds", "house_rules") and not about.effect:
            values = [_UNSET.get(key) or _code(getattr(Rules(), key)), *map(_code, about.plausible)]
            yield [f"`{key}`", about.meaning, ", ".join(values)]


def _dials() -> Rows:
    yield ["Setting", "Meaning"]
    for dial in EffectDials._fields:
        yield [f"`effect.NAME.{dial}`", Rules.about()[f"effect.move.{dial}"].meaning]


def _options(defaults: Settings) -> Rows:
    yield ["Key", "Meaning", "Default"]
    for key, about in defaults.about().items():
        yield [f"`{key}`", about.meaning, _code(getattr(defaults, key))]


def _styles() -> Rows:
    yield ["Style", "Differs from `greedy` in"]
    for name, weights in STYLES.items():
        if changed := [f"`{k}={toml_value(v)}`" for k, v in weights if v != getattr(Weights(), k)]:
            yield [f"`{name}`", ", ".join(changed)]


def _hooks() -> Rows:
    yield ["Hook", "The function under it"]
    methods = [name for name in vars(HouseRule) if not name.startswith("_")]
    for name in methods[methods.index("set_up") :]:
        kinds = '("KIND", ...)' if name in ("allows", "after") else ""
        yield [f"`@rule.{name}{kinds}`", " ".join(getattr(HouseRule, name).__doc__.split())]


def _game(changes: bool) -> Rows:
    yield ["Call", "What it does" if changes else "What it gives"]
    for name, part in PARTS.items():
        arguments = [each for each in inspect.signature(part.function).parameters if each[0] != "_"]
        if part.changes == changes:
            call = f"game.{name}({', '.join(arguments[1:])})".removesuffix("()")
            yield [f"`{call}`", str(part.function.__doc__)]


def _table(name: str) -> str:
    if name in api_reference.PAGES:
        return api_reference.PAGES[name]()
    header, *rows = {
        "given": _rules(given=True),
        "assumed": _rules(given=False),
        "dials": _dials(),
        "paces": _options(Seconds()),
        "thresholds": _options(Thresholds()),
        "styles": _styles(),
        "hooks": _hooks(),
        "game": _game(changes=False),
        "changes": _game(changes=True),
        "montecarlo": _options(MonteCarloOptions()),
        "learned": _options(LearnedOptions()),
        "ismcts": _options(IsmctsOptions()),
    }[name]
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def updated(page: str) -> str:
    return _BLOCK.sub(lambda block: block[1] + _table(block[2]) + block[3], page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8")
