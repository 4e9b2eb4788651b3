"""The built-in agents. To register one, give it a kind, a row here and a branch in `choose`."""

from dataclasses import dataclass

from agents import random_play
from agents.jit import entry
from agents.layout import agent_dtype
from agents.options import STYLES, IsmctsOptions, MonteCarloOptions, NoOptions
from agents.scripted import policy
from agents.search import ismcts, montecarlo
from agents.search.worlds import look
from sim.kernels.jit import inlined, kernel
from sim.kernels.layout import Array, Key, Record
from sim.settings import Settings

RECORDED, RANDOM, SCRIPTED, MONTECARLO, ISMCTS = range(5)


@dataclass(frozen=True)
class Registration:
    kind: int
    defaults: Settings
    # Raise it whenever the same options would play differently. Searching agents roll out with
    # the scripted policy, so a change to that, or to greedy's weights, raises theirs too.
    version: int
    microseconds: float  # rough cost of a decision, or of a rollout; it only sizes chunks


REGISTRY = {
    "random": Registration(RANDOM, NoOptions(), 1, 0.04),
    **{name: Registration(SCRIPTED, weights, 1, 0.2) for name, weights in STYLES.items()},
    "montecarlo": Registration(MONTECARLO, MonteCarloOptions(), 1, 2.5),
    "ismcts": Registration(ISMCTS, IsmctsOptions(), 1, 3.5),
}
AGENT = agent_dtype(*(type(each.defaults) for each in REGISTRY.values()))


@kernel
def _search(
    s: Record, r: Record, a: Record, history: Array, pad: Record, worlds: Array, tree: Array, key: Key
) -> int:
    look(s, r, a, history, pad, worlds)
    if a.kind == MONTECARLO:
        return montecarlo.choose(r, a, pad, worlds, key)
    return ismcts.choose(r, a, pad, worlds, tree, key)


@inlined
def choose(
    s: Record, r: Record, a: Record, history: Array, pad: Record, worlds: Array, tree: Array, key: Key
) -> int:
    if a.kind == RANDOM:
        return random_play.choose(s, r, key)
    if a.kind == SCRIPTED:
        return policy.choose(s, r, a, pad, key)
    return _search(s, r, a, history, pad, worlds, tree, key)


@entry
def decide(
    states: Array, rules: Array, agents: Array, history: Array, pads: Array, worlds: Array, tree: Array, key: Key
) -> int:
    """One decision, for Python."""
    return choose(states[0], rules[0], agents[0], history, pads[0], worlds, tree, key)
