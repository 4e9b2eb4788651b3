"""Users' own agents: plain Python classes, loaded from a file."""

import functools
import hashlib
import linecache
import sys
import traceback
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from sim.actions import Action
from sim.errors import InputError, unknown
from sim.text import decode, read_bytes
from sim.view import View


class Agent(Protocol):
    """Anything with this one method can sit at a table."""

    def choose(self, view: View, legal: list[Action], rng: np.random.Generator) -> Action:
        """Return one of `legal`. Draw any randomness from `rng`, so that games reproduce."""
        ...


class BotError(RuntimeError):
    """A bot raised an exception or chose an illegal action."""


@dataclass(frozen=True)
class Bot:
    """A bot's source travels with it, so that workers need not share a disk."""

    path: str
    source: str
    class_name: str
    options: dict[str, Any]

    @classmethod
    def load(cls, path: Path, class_name: str, options: dict[str, Any]) -> "Bot":
        """Read a bot, and make one to see that it can be made."""
        bot = cls(str(path.absolute()), decode(read_bytes(path), path), class_name, options)
        try:
            made = bot.make()
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"the bot cannot be loaded: {bot.explain(error)}") from None
        if not callable(getattr(made, "choose", None)):
            raise InputError(f"{class_name} needs a method choose(self, view, legal, rng).")
        return bot

    def make(self) -> Agent:
        names = vars(_module(self.path, self.source))
        if not isinstance(names.get(self.class_name), type):
            classes = [name for name, value in names.items() if isinstance(value, type)]
            raise InputError(unknown("class", self.class_name, classes))
        return names[self.class_name](**self.options)

    def explain(self, error: BaseException) -> str:
        """An exception in one line, with the last line of the bot that it passed through."""
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == self.path]
        where = f" ({Path(self.path).name}, line {frames[-1].lineno})" if frames else ""
        return f"{type(error).__name__}: {error}{where}"


@functools.lru_cache(maxsize=32)
def _module(path: str, source: str) -> types.ModuleType:
    module = types.ModuleType(f"caid_bot_{hashlib.sha256(source.encode()).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.append(folder)  # for modules that it keeps beside it
    exec(compile(source, path, "exec"), vars(module))
    return module
