"""Compiling once, before any game is played, and only the agents that will play."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
from numba.core import event

from agents import make_agent
from agents.runtime.jit import CACHE
from agents.runtime.policies import pack_agents
from agents.selfplay.behaviour import fingerprint
from agents.selfplay.loop import decision_key
from agents.spec import AgentSpec, parse_agent
from experiments.console import tell
from experiments.running.errands import Crew
from experiments.running.watch import watched
from sim import Game, Rules
from sim.kernels.cache import MAY_COMPILE, NotCompiled
from sim.kernels.jit import INTERPRETED
from sim.standings import Elections, round_standings, supposed_standings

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


def warm(
    agents: Iterable[str] = (), stepped: bool = True, crew: Crew | None = None
) -> dict[str, str]:
    """Load the kernels of the engine and these built-in agents. Returns their fingerprints.

    `stepped` adds those that step a game from Python, as bots, replays and reports do. A `crew`
    on this machine compiles several at once, and takes the compiler's memory away with it.
    """
    if INTERPRETED:
        return {}  # nothing is compiled, and the probe games would take minutes
    names = sorted({"random", *agents})

    def load() -> dict[str, str]:
        _load_engine(stepped)
        return {name: fingerprint(name) for name in names}

    if crew and CACHE and (lacking := [*filter(_is_lacking, _parts(names, stepped))]):
        _announce()
        with contextlib.closing(crew):
            list(crew.results(lacking))
    return compiling(load)


def _parts(names: Iterable[str], stepped: bool) -> list[Callable[[], object]]:
    """What can compile apart, slowest first. A searcher comes after the agent that guides it."""
    networks: dict[object, Callable[[], object]] = {}
    others: dict[object, Callable[[], object]] = {}
    for agent in sorted(map(parse_agent, names), key=AgentSpec.microseconds):
        if guide := agent.registration.guide:  # the styles of one script share their kernels
            kind = networks if agent.weights else others
            kind[agent.registration.choose, guide.scorer] = functools.partial(
                _load_agent, agent.kind
            )
    return [*networks.values(), functools.partial(_load_engine, stepped), *others.values()]


def _load_engine(stepped: bool) -> None:
    fingerprint("random")
    if stepped:
        _step_a_game()


def _load_agent(name: str) -> None:
    pack_agents([parse_agent(name)], Rules())


def _is_lacking(part: Callable[[], object]) -> bool:
    token = MAY_COMPILE.set(False)
    try:
        part()
    except NotCompiled:
        return True
    finally:
        MAY_COMPILE.reset(token)
    return False


@functools.cache
def _step_a_game() -> None:
    game, rng, agent = Game(), np.random.default_rng(0), make_agent("random")
    while not game.is_over:
        game.apply(agent.choose(game.view(), game.legal_actions(), rng))
    game.points, game.truncated  # noqa: B018
    decision_key(np.uint64(0), 0, 1, 0)
    nothing = np.empty((0, 0))
    supposed_standings(game.rules, nothing, nothing, nothing)
    round_standings(game.rules, 0, nothing, nothing, Elections([], [], [], [], []))
