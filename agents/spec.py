"""Naming an agent: `name` or `file.py:Class`, then any `:key=value` options."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from agents.bots import Bot
from agents.habits import HABITS, ON_A_KIND
from agents.learned.nudges import Nudge
from agents.learned.weights_file import read_weights, warn_of_another_engine
from agents.registry import ON_LEARNED, REGISTRY, Registration
from agents.runtime.weights import WeightArray
from sim.errors import InputError, unknown
from sim.files.paths import user_path
from sim.files.rules_file import parse_value, toml_value
from sim.names import in_english
from sim.settings import Settings

_BOT = re.compile(r"(?P<file>.+?\.py)(?::(?P<name>[^:=]*)(?=:|$))?(?P<options>:.*)?", re.DOTALL)
_COLON = r"(?<!=[A-Za-z]):|:(?![\\/])"  # but not that of a Windows drive
_COMMA = r",(?![^\[]*\])"  # but not one inside a [list]
_QUOTED_VALUE = re.compile(r"""(?<==)\s*("([^"\\]|\\.)*"|'[^']*')(?=\s*([:,]|$))""")
_PYTHON_MICROSECONDS = 200.0


@dataclass(frozen=True)
class AgentSpec:
    """A checked agent: a built-in one with its options, or a Python bot."""

    label: str
    name: str
    options: Settings | None = None
    bot: Bot | None = None
    weights: WeightArray | None = None
    habit: str | None = None

    @property
    def kind(self) -> str:
        """A built-in agent without its options, but for the one that changes its code."""
        return f"{self.name}:policy=learned" if hasattr(self.options, "policy") else self.name

    @property
    def nudge(self) -> str:
        return getattr(self.options, "nudge", "")

    def nudged(self, nudges: Iterable[Nudge]) -> "AgentSpec":
        """Of `learned`."""
        assert self.options
        options = self.options.replace(nudge=" ".join(map(str, [self.nudge, *nudges])))
        usual = self.registration.defaults
        given = {key: value for key, value in sorted(options) if value != getattr(usual, key)}
        return replace(self, label=_label(self.name, given, self.habit), options=options)

    def with_habit(self, habit: str) -> "AgentSpec":
        """Of an agent that has none. A Python bot can be given only that of abstaining."""
        return replace(self, label=f"{self.label}:habit={habit}", habit=habit)

    @property
    def registration(self) -> Registration:
        return (REGISTRY if self.kind == self.name else ON_LEARNED)[self.name]

    def identity(self) -> dict[str, Any]:
        """All that decides how it plays."""
        if self.bot is not None:
            version: int | str = self.bot.code.digest
            options = {key: toml_value(value) for key, value in self.bot.options.items()}
        else:
            version, options = self.registration.version, dict(self.options or ())
        options |= {"habit": self.habit} if self.habit else {}
        identity = {"label": self.label, "name": self.name, "options": options, "version": version}
        return identity | {"weights": self.weights.digest} if self.weights else identity

    def fallbacks(self) -> set[str]:
        """The built-in agents that a bot names, in its code or its options, and so may call."""
        if self.bot is None or not self.bot.code.mentions("make_agent"):
            return set()
        options = {str(value).partition(":")[0] for value in self.bot.options.values()}
        mentions = self.bot.code.mentions
        return {n for n in REGISTRY if n in options or mentions(f'"{n}') or mentions(f"'{n}")}

    def microseconds(self) -> float:
        """A first guess at the cost of a decision."""
        if self.bot is not None:
            return _PYTHON_MICROSECONDS
        return self.registration.microseconds * getattr(self.options, "rollouts", 1)


def parse_agent(text: str, folder: Path | None = None) -> AgentSpec:
    """Check an agent's name and options. A bot's file is taken from `folder`, and run."""
    if not isinstance(text, str):
        raise InputError(
            "name an agent by text, as 'greedy' or 'my_bot.py:MyBot', not {text!r:.80}.", text=text
        )
    text = english_name(text)
    try:
        name, *assignments = (part.strip() for part in _split(text, _COLON))
        if name in REGISTRY:
            return _built_in_spec(name, assignments, folder)
        if match := _BOT.fullmatch(text):
            return _bot_spec(match, folder)
        raise InputError(
            "{problem} Or name a bot as file.py:Class.", problem=unknown("agent", name, REGISTRY)
        )
    except InputError as error:
        raise InputError("agent {text!r}: {error}", text=text, error=error) from None


def english_name(text: str) -> str:
    """An agent's name and options, where a built-in one may be named as a French page names it."""
    name, colon, options = text.strip().partition(":")
    if name in REGISTRY or ".py" in text:
        return text.strip()
    return in_english(name, REGISTRY) + colon + options


def quoted(value: str) -> str:
    """An option's text as it must be written after `=`, in a name or a lineup, to be read back."""
    is_bare = value.isprintable() and not re.search(r"""[,:"'\[\]]|^ | $""", value)
    if is_bare and parse_value(value) == value:
        return value
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped) + '"'


def split_lineup(text: str) -> list[str]:
    """The names between its commas."""
    if comma := re.search(r"=\s*(-?\d+),(\d+)\s*(?=[:,]|$)", _masked(text)):
        raise InputError(
            "agents {text!r}: write {number}, with a point.",
            text=text,
            number=f"{comma[1]}.{comma[2]}",
        )
    return _split(text, _COMMA)


def _masked(text: str) -> str:
    """With blanks in place of each quoted value, in which no character is special."""
    return _QUOTED_VALUE.sub(lambda value: "_" * len(value[0]), text)


def _split(text: str, separator: str) -> list[str]:
    cuts = [-1, *(found.start() for found in re.finditer(separator, _masked(text))), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)]


def _options(assignments: list[str]) -> dict[str, Any]:
    options = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not (key and equals) or key in options:
            raise InputError(
                "write each option once, as :key=value, not {assignment!r}.", assignment=assignment
            )
        options[key] = parse_value(value)
    return dict(sorted(options.items()))


def _label(name: str, options: dict[str, Any], habit: str | None = None) -> str:
    shown = {k: quoted(v) if isinstance(v, str) else toml_value(v) for k, v in options.items()}
    shown |= {"habit": habit} if habit else {}
    return name + "".join(f":{key}={value}" for key, value in shown.items())


def _registration(name: str, given: dict[str, Any]) -> Registration:
    """A searcher's `policy=greedy` is dropped, since that is what its plain name means."""
    policy = given.get("policy", "greedy") if name in ON_LEARNED else None
    if policy == "learned":
        return ON_LEARNED[name]
    if policy == "greedy":
        given.pop("policy", None)
    elif policy is not None:
        raise InputError(unknown("policy", str(policy), ("greedy", "learned")))
    return REGISTRY[name]


def _valid_options(name: str, registration: Registration) -> list[str]:
    extra = ["policy", "habit"] if name in ON_LEARNED else ["habit"]
    return list(dict.fromkeys([*type(registration.defaults).model_fields, *extra]))


@contextlib.contextmanager
def _listing(valid: list[str]) -> Iterator[None]:
    """Add the valid options to an error that does not list them."""
    try:
        yield
    except InputError as error:
        names = ", ".join(valid)
        raise InputError("{error} Valid options: {names}.", error=error, names=names) from None


def _built_in_spec(name: str, assignments: list[str], folder: Path | None) -> AgentSpec:
    with _listing(_valid_options(name, REGISTRY[name])):
        given = _options(assignments)
    registration = _registration(name, given)
    valid = _valid_options(name, registration)
    if "weights" in given:
        given["weights"] = str(given["weights"])
    if others := [key for key in given if key not in valid]:
        raise InputError(unknown("option", others[0], valid))
    habit = _habit(given.pop("habit")) if "habit" in given else None
    with _listing(valid):
        options = registration.defaults.replace(**given)
    weights: WeightArray | None
    if given.get("weights"):
        if "training" in given:
            raise InputError("training picks among the shipped weights. Give it or weights.")
        # Where the file lies is no part of an experiment.
        path = user_path(given["weights"], folder)
        weights, options = read_weights(path), options.replace(weights=path.name)
        warn_of_another_engine(path, weights)
    else:
        weights = registration.weights(options) if registration.weights else None
    label = _label(name, {key: getattr(options, key) for key in given}, habit)
    return AgentSpec(label, name, options, None, weights, habit)


def _habit(name: Any) -> str:
    if name not in HABITS and not str(name).startswith(tuple(ON_A_KIND)):
        raise InputError(unknown("habit", str(name), HABITS))
    return name


def _bot_spec(match: re.Match[str], folder: Path | None) -> AgentSpec:
    if not match["name"]:
        raise InputError("name the class too, as in {file}:MyBot.", file=match["file"])
    options = _options(_split(match["options"] or "", _COLON)[1:])
    path = user_path(match["file"], folder)
    name = f"{path.name}:{match['name']}"
    return AgentSpec(_label(name, options), name, bot=Bot.load(path, match["name"], options))
