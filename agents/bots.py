"""Users' own agents: plain Python classes, loaded from a file."""

import contextlib
import hashlib
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from agents.bot_code import Code
from agents.bot_loader import PREFIX, RUNNING, Package, package_of
from sim.actions import Action
from sim.errors import InputError, reason_of, unknown
from sim.game import Game
from sim.view import View

# Told which bot is about to decide and where, and "" once it has, so a stuck one can be named.
ON_DECISION: ContextVar[Callable[[str], None]] = ContextVar("on_decision", default=lambda _: None)
_may_run = ContextVar("may_run", default=True)


class Agent(Protocol):
    """Anything with this one method can sit at a table.

    Example:
        class Lazy:
            def choose(self, view, legal, rng):
                return legal[0]
    """

    def choose(self, view: View, legal: list[Action], rng: np.random.Generator) -> Action:
        """Return one of the `legal` actions, given the `view` of the seat to act.

        Draw any randomness from `rng`, so that games can be played again.

        Example:
            game, rng = Game(), numpy.random.default_rng(0)
            make_agent("greedy").choose(game.view(), game.legal_actions(), rng)
        """
        ...


class BotError(RuntimeError):
    """A bot raised an exception or chose an illegal action."""


@dataclass(frozen=True)
class Bot:
    """A bot's code travels with it, so that workers need not share a disk."""

    code: Code
    class_name: str
    options: dict[str, Any]

    @classmethod
    def load(cls, path: Path, class_name: str, options: dict[str, Any]) -> "Bot":
        """Read a bot, and make one to see that it can be made and which files it reads."""
        try:
            bot = cls(Code.read(path), class_name, options)
        except OSError as error:
            raise InputError(
                "{path}: cannot be read ({reason}).",
                path=error.filename,
                reason=reason_of(error),
            ) from None
        if not _may_run.get():
            return bot
        # In a new package, since a module that is already imported reads nothing again.
        with contextlib.closing(Package(bot.code, uuid.uuid4().hex)) as trial:
            bot.make_checked(trial)
            bot = replace(bot, code=replace(bot.code, data=trial.reads.own_data(bot.code)))
        bot.package.refreshed()  # for games in this process, such as those of a training
        return bot

    @property
    def package(self) -> Package:
        return package_of(self.code)

    def make_checked(self, package: Package) -> Agent:
        """Any failure is an InputError."""
        try:
            made = self.make(package)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError("the bot cannot be loaded: {reason}", reason=_explain(error)) from None
        if not callable(getattr(made, "choose", None)):
            raise InputError(
                "{class_name} needs a method choose(self, view, legal, rng).",
                class_name=self.class_name,
            )
        return made

    def make(self, package: Package | None = None) -> Agent:
        package = package or self.package
        with _running(package), package.folder_on_path():
            names = vars(package.main())
            if not isinstance(names.get(self.class_name), type):
                classes = [name for name, value in names.items() if isinstance(value, type)]
                raise InputError(unknown("class", self.class_name, classes))
            made = names[self.class_name](**self.options)
        package.make_portable(type(made))
        return made


@contextlib.contextmanager
def _running(package: Package) -> Iterator[None]:
    token = RUNNING.set(package)
    try:
        yield
    finally:
        RUNNING.reset(token)


@contextlib.contextmanager
def bots_not_run() -> Iterator[None]:
    """Meanwhile a bot that is named is only read, so its version leaves out its data."""
    token = _may_run.set(False)
    try:
        yield
    finally:
        _may_run.reset(token)


def _explain(error: BaseException) -> str:
    """An exception in one line, with the last line of a bot that it passed through."""
    frames = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(PREFIX)
    ]
    return f"{type(error).__name__}: {error}{''.join(frames[-1:])}"


class Player:
    """An agent in one seat of one game. It is made afresh, so that no game depends on another.

    One that `abstains` is not offered the Super Joker, though it holds the card.
    """

    def __init__(
        self,
        label: str,
        make: Bot | Callable[[], Agent],
        game: Game,
        seat: int,
        abstains: bool = False,
    ) -> None:
        self._label, self._game, self._abstains = label, game, abstains
        self._make = make.make if isinstance(make, Bot) else make
        self._package = make.package if isinstance(make, Bot) else None
        self._effects = {effect.kind.name for effect in game.rules.effects}
        self._agent: Agent | None = None
        # Seeded through a hash, so that a bot cannot read the seed off it and redo the deal.
        digest = hashlib.sha256(f"{game.seed} {game.number} {seat}".encode()).digest()
        self._rng = np.random.default_rng(int.from_bytes(digest))

    def take_turn(self) -> None:
        game, note = self._game, ON_DECISION.get()
        view, legal = game.view(), game.legal_actions()
        if self._abstains:
            legal = [action for action in legal if action.kind not in self._effects]
        who = f"bot {self._label} in game {game.number} ({game._position()})"
        note(who)
        token = RUNNING.set(self._package)  # by hand, since `with` costs more for each decision
        try:
            if self._agent is None:
                self._agent = self._make()
            action = self._agent.choose(view, legal, self._rng)
        except (Exception, SystemExit) as error:
            raise BotError(f"{who} raised {_explain(error)}") from error
        finally:
            RUNNING.reset(token)
            note("")
        if not isinstance(action, Action) or (code := game._code_of(action)) is None:
            raise BotError(f"{who} chose {action!r:.200}, which is illegal. Return one of `legal`.")
        if self._abstains and action.kind in self._effects:  # it did not choose from `legal`
            game.apply(Action("pass"))
        else:
            game._apply_code(code)
