"""Naming an agent: `name` or `file.py:Class`, then any `:key=value` options."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agents.bots import Bot
from agents.habits import HABITS
from agents.registry import REGISTRY
from agents.runtime.weights import WeightArray
from sim.errors import InputError, unknown
from sim.files.paths import user_path
from sim.files.rules_file import parse_value, toml_value
from sim.settings import Settings

_BOT = re.compile(r"(?P<file>.+?\.py)(?::(?P<name>[^:=]*)(?=:|$))?(?P<options>:.*)?", re.DOTALL)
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

    def identity(self) -> dict[str, Any]:
        """All that decides how it plays."""
        if self.bot is not None:
            version: int | str = self.bot.code.digest
            options = {key: toml_value(value) for key, value in self.bot.options.items()}
        else:
            version, options = REGISTRY[self.name].version, dict(self.options or ())
            options |= {"habit": self.habit} if self.habit else {}
        identity = {"label": self.label, "name": self.name, "options": options, "version": version}
        return identity | ({"weights": self.weights.digest} if self.weights else {})

    def fallbacks(self) -> set[str]:
        """The built-in agents that a bot names, in its code or its options, and so may call."""
        if self.bot is None or not self.bot.code.makes_agents:
            return set()
        options = {str(value).partition(":")[0] for value in self.bot.options.values()}
        return REGISTRY.keys() & (options | self.bot.code.words())

    def microseconds(self) -> float:
        """A first guess at the cost of a decision."""
        if self.bot is not None:
            return _PYTHON_MICROSECONDS
        return REGISTRY[self.name].microseconds * getattr(self.options, "rollouts", 1)


def parse_agent(text: str, folder: Path | None = None) -> AgentSpec:
    """Check an agent's name and options. A bot's file is taken from `folder`, and run."""
    if not isinstance(text, str):
        raise InputError(
            f"name an agent by text, as 'greedy' or 'my_bot.py:MyBot', not {text!r:.80}."
        )
    text = text.strip()
    try:
        if match := _BOT.fullmatch(text):
            return _bot_spec(match, folder)
        name, *assignments = (part.strip() for part in text.split(":"))
        if name not in REGISTRY:
            raise InputError(f"{unknown('agent', name, REGISTRY)} Or name a bot as file.py:Class.")
        return _built_in_spec(name, assignments)
    except InputError as error:
        raise InputError(f"agent {text!r}: {error}") from None


def _options(assignments: list[str]) -> dict[str, Any]:
    options = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not (key and equals) or key in options:
            raise InputError(f"write each option once, as :key=value, not {assignment!r}.")
        options[key] = parse_value(value)
    return dict(sorted(options.items()))


def _label(name: str, options: dict[str, Any]) -> str:
    shown = {k: v if isinstance(v, str) else toml_value(v) for k, v in options.items()}
    return name + "".join(f":{key}={value}" for key, value in shown.items())


def _built_in_spec(name: str, assignments: list[str]) -> AgentSpec:
    defaults, weights = REGISTRY[name].defaults, REGISTRY[name].weights
    valid = [*type(defaults).model_fields, "habit"]
    try:
        given = _options(assignments)
        for key in (key for key in given if key not in valid):
            raise InputError(unknown("option", key, valid))
        habit = _habit(given.pop("habit")) if "habit" in given else None
        options = defaults.replace(**given)
    except InputError as error:
        listed = "" if "Valid:" in str(error) else f" Valid options: {', '.join(valid)}."
        raise InputError(f"{error}{listed}") from None
    label = _label(name, {key: getattr(options, key) for key in given})
    label += f":habit={habit}" if habit else ""
    return AgentSpec(label, name, options, None, weights(options) if weights else None, habit)


def _habit(name: Any) -> str:
    if name not in HABITS:
        raise InputError(unknown("habit", str(name), HABITS))
    return name


def _bot_spec(match: re.Match[str], folder: Path | None) -> AgentSpec:
    if not match["name"]:
        raise InputError(f"name the class too, as in {match['file']}:MyBot.")
    options = _options(match["options"][1:].split(":") if match["options"] else [])
    path = user_path(match["file"], folder)
    name = f"{path.name}:{match['name']}"
    return AgentSpec(_label(name, options), name, bot=Bot.load(path, match["name"], options))
