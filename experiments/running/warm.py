"""Compiling once, before any game is played, and only the agents that will play."""

import contextlib
import functools
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import TypeVar

import numpy as np
from numba.core import event

from agents import make_agent
from agents.habits import ABSTAINING
from agents.runtime.jit import CACHE
from agents.runtime.policies import pack_agents
from agents.selfplay.behaviour import fingerprint
from agents.selfplay.loop import decision_key
from agents.selfplay.playing import play
from agents.spec import AgentSpec, parse_agent
from experiments.console import tell
from experiments.running.delays import watched
from experiments.running.pool import Pool
from sim import Batch, Game, Rules
from sim.kernels.cache import MAY_COMPILE, NotCompiled
from sim.kernels.jit import INTERPRETED
from sim.language import say
from sim.packing import pack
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
        tell(say("Compiling the engine. This happens once, and may take a minute."))
    else:
        tell(say("Compiling the engine. Set CAID_CACHE_DIR to a writable folder to keep it."))


def compiling(work: Callable[[], T]) -> T:
    """Do something that may compile: say so if it does, and answer Ctrl-C, as numba does not."""

    def announced() -> T:
        with event.install_listener("numba:compile", _Announcer()):
            return work()

    return watched(announced)


class Kernels(IntEnum):
    """How much of the engine is loaded. Each takes in those before it."""

    PLAYING = 0
    REPORTING = 1  # analysing stored games, and going over them
    STEPPING = 2  # deciding from Python, as bots and people do


def warm(
    agents: Iterable[str] = (), kernels: Kernels = Kernels.STEPPING, pool: Pool | None = None
) -> dict[str, str]:
    """Load the kernels of the engine and these built-in agents. Returns their fingerprints.

    A `pool` on this machine compiles several at once, and takes the compiler's memory away with it.
    """
    if INTERPRETED:
        return {}  # nothing is compiled, and the probe games would take minutes
    names = sorted({"random", *agents})

    def load() -> dict[str, str]:
        _load_engine(kernels)
        return {name: fingerprint(name) for name in names}

    if pool and CACHE and (lacking := [*filter(_is_lacking, _parts(names, kernels))]):
        _announce()
        with contextlib.closing(pool):
            list(pool.results(lacking, pool.cores))
    return compiling(load)


def load_house_rules(variants: Iterable[Rules]) -> None:
    """Ask for the user's consent, and compile the hooks and the agents' way of weighing them."""
    own = [each for each in dict.fromkeys(variants) if each.house_rules]
    for file in (file for rules in own for file in rules.house_rules):
        file.need_consent()
    if own:
        compiling(lambda: (list(map(pack, own)), pack_agents([parse_agent("greedy")], own[0])))


def _parts(names: Iterable[str], kernels: Kernels) -> list[Callable[[], object]]:
    """What can compile apart, slowest first. A searcher comes after the agent that guides it."""
    networks: dict[object, Callable[[], object]] = {}
    others: dict[object, Callable[[], object]] = {}
    for agent in sorted(map(parse_agent, names), key=AgentSpec.microseconds):
        if guide := agent.registration.guide:  # the styles of one script share their kernels
            kind = networks if agent.weights else others
            shared = agent.registration.choose, guide.scorer
            kind[shared] = functools.partial(_load_agent, agent.kind)
    return [*networks.values(), functools.partial(_load_engine, kernels), *others.values()]


def _load_engine(kernels: Kernels) -> None:
    fingerprint("random")
    _load_agent(f"random:habit={ABSTAINING}")  # any study's use values need the habits' kernel
    if kernels >= Kernels.REPORTING:
        _go_over_a_game()
    if kernels >= Kernels.STEPPING:
        _take_a_turn()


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
def _go_over_a_game() -> None:
    game = Game()
    seated = [parse_agent("random")] * game.rules.players
    for code in play(game.rules, tuple(seated), game.seed, game.number, 1, record=True).actions:
        game._apply_code(code)
    game.points, game.truncated, game.view(1)
    (batch := Batch(games=1)).step(batch.legal_actions()[:, 0])
    nothing = np.empty((0, 0))
    supposed_standings(game.rules, nothing, nothing, nothing)
    round_standings(game.rules, 0, nothing, nothing, Elections([], [], [], [], []))


@functools.cache
def _take_a_turn() -> None:
    game = Game()
    agent, rng = make_agent("random"), np.random.default_rng(0)
    game.apply(agent.choose(game.view(), game.legal_actions(), rng))
    decision_key(np.uint64(0), 0, 1, 0)
