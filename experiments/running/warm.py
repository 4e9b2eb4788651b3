"""Compiling once, in the parent, before any worker starts."""

import contextlib
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import TypeVar

import numpy as np

from agents import make_agent
from agents.registry import REGISTRY
from agents.runtime.jit import CACHE
from agents.selfplay.behaviour import fingerprint
from agents.selfplay.loop import decision_key
from experiments.console import tell
from sim import Batch, Game

T = TypeVar("T")
_loaded: set[str] = set()


def warm(agents: Iterable[str] = ()) -> dict[str, str]:
    """Load the kernels of the engine and these built-in agents. Returns their fingerprints."""
    names = sorted({"random", *agents})
    stamp = CACHE / "complete" if CACHE else None
    if stamp is None and not _loaded.issuperset(names):
        tell(
            "Compiling the engine (about 20 s). Set CAID_CACHE_DIR to a writable folder to keep it."
        )
    elif stamp is not None and not stamp.exists():
        tell("Compiling the engine. This happens once, and takes about half a minute.")

    def load() -> None:
        for name in names:
            fingerprint(name)
        if stamp is not None and not stamp.exists():
            _compile_everything()
            with contextlib.suppress(OSError):
                stamp.touch()

    interruptibly(load)
    _loaded.update(names)
    return {name: fingerprint(name) for name in names}


def _compile_everything() -> None:
    for name in REGISTRY:
        fingerprint(name)
    game, rng, agent = Game(), np.random.default_rng(0), make_agent("random")
    while not game.is_over:
        game.apply(agent.choose(game.view(), game.legal_actions(), rng))
    game.points, game.truncated  # noqa: B018
    decision_key(np.uint64(0), 0, 1, 0)
    batch = Batch(games=1)
    batch.step(batch.legal_actions()[:, 0])


def interruptibly(work: Callable[[], T]) -> T:
    """Neither the compiler nor a kernel answers Ctrl-C, so the main thread only waits for them."""
    future: Future[T] = Future()

    def guarded() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=guarded, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(0.1)
    return future.result()
