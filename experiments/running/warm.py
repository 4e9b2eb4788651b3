"""Compiling once, in the parent, before any worker starts."""

import functools
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numba.core import event

from agents import make_agent
from agents.runtime.jit import CACHE
from agents.selfplay.behaviour import fingerprint
from agents.selfplay.loop import decision_key
from experiments.console import tell
from experiments.running.watch import watched
from sim import Game
from sim.kernels.jit import INTERPRETED
from sim.standings import supposed_standings

T = TypeVar("T")


class _Announcer(event.Listener):
    """Speaks when numba really starts to compile, whatever the cache seemed to hold."""

    def on_start(self, _: event.Event) -> None:
        _announce()

    def on_end(self, _: event.Event) -> None:
        pass


@functools.cache
def _announce() -> None:
    if CACHE:
        tell("Compiling the engine. This happens once, and may take a minute.")
    else:
        tell("Compiling the engine. Set CAID_CACHE_DIR to a writable folder to keep it.")


def compiling(work: Callable[[], T]) -> T:
    """Do something that may compile: say so if it does, and answer Ctrl-C, as numba does not."""

    def announced() -> T:
        with event.install_listener("numba:compile", _Announcer()):
            return work()

    return watched(announced)


def warm(agents: Iterable[str] = (), stepped: bool = True) -> dict[str, str]:
    """Load the kernels of the engine and these built-in agents. Returns their fingerprints.

    `stepped` adds those that step a game from Python, as bots and replays do.
    """

    if INTERPRETED:
        return {}  # nothing is compiled, and the probe games would take minutes

    def load() -> dict[str, str]:
        if stepped:
            _step_a_game()
        return {name: fingerprint(name) for name in sorted({"random", *agents})}

    return compiling(load)


@functools.cache
def _step_a_game() -> None:
    game, rng, agent = Game(), np.random.default_rng(0), make_agent("random")
    while not game.is_over:
        game.apply(agent.choose(game.view(), game.legal_actions(), rng))
    game.points, game.truncated  # noqa: B018
    decision_key(np.uint64(0), 0, 1, 0)
    supposed_standings(game.rules, np.empty((0, 0)), np.empty((0, 0)), np.empty((0, 0)))
