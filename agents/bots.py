"""Users' own agents: plain Python classes, loaded from a file."""

import functools
import hashlib
import linecache
import sys
import traceback
import types
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from sim.actions import Action
from sim.errors import InputError, unknown
from sim.game import Game
from sim.text import decode, read_bytes
from sim.view import View

_MODULE_PREFIX = "caid_bot_"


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
            raise InputError(f"the bot cannot be loaded: {_explain(error)}") from None
        if not callable(getattr(made, "choose", None)):
            raise InputError(f"{class_name} needs a method choose(self, view, legal, rng).")
        return bot

    def make(self) -> Agent:
        names = vars(_module(self.path, self.source))
        if not isinstance(names.get(self.class_name), type):
            classes = [name for name, value in names.items() if isinstance(value, type)]
            raise InputError(unknown("class", self.class_name, classes))
        return names[self.class_name](**self.options)


def _explain(error: BaseException) -> str:
    """An exception in one line, with the last line of a bot that it passed through."""
    frames = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(_MODULE_PREFIX)
    ]
    return f"{type(error).__name__}: {error}{''.join(frames[-1:])}"


class Player:
    """An agent in one seat of one game. It is made afresh, so that no game depends on another."""

    def __init__(self, label: str, make: Callable[[], Agent], game: Game, seat: int) -> None:
        self._label, self._make, self._game = label, functools.cache(make), game
        # Seeded through a hash, so that a bot cannot read the seed off it and redo the deal.
        digest = hashlib.sha256(f"{game.seed} {game.number} {seat}".encode()).digest()
        self._rng = np.random.default_rng(int.from_bytes(digest))

    def take_turn(self) -> None:
        view, legal = self._game.view(), self._game.legal_actions()
        try:
            action = self._make().choose(view, list(legal), self._rng)
        except (Exception, SystemExit) as error:
            raise self._error(f"raised {_explain(error)}") from error
        if not (isinstance(action, Action) and action in legal):
            raise self._error(f"chose {action!r:.200}, which is illegal. Return one of `legal`.")
        self._game.apply(action)

    def _error(self, problem: str) -> BotError:
        game = self._game
        return BotError(f"bot {self._label} in game {game.number} ({game._position()}) {problem}")


@functools.lru_cache(maxsize=32)
def _module(path: str, source: str) -> types.ModuleType:
    module = types.ModuleType(_MODULE_PREFIX + hashlib.sha256(source.encode()).hexdigest()[:12])
    module.__file__ = path
    sys.modules[module.__name__] = module
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    if (folder := str(Path(path).parent)) not in sys.path:
        sys.path.append(folder)  # for modules that it keeps beside it
    exec(compile(source, path, "exec"), vars(module))
    return module
