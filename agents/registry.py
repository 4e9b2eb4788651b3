"""The built-in agents, a row each."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.layout import agent_dtype
from agents.options import STYLES, IsmctsOptions, MonteCarloOptions, NoOptions
from agents.scripted import policy
from agents.search import ismcts, montecarlo
from sim.settings import Settings


@dataclass(frozen=True)
class Registration:
    choose: Callable[..., int] | None  # None for `random`, which is built into the game loop
    defaults: Settings
    # Raise it whenever the same options would play differently. Searching agents roll out with
    # the scripted policy, so a change to that, or to greedy's weights, raises theirs too.
    version: int
    microseconds: float  # rough cost of a decision, or of a rollout; it only sizes chunks


REGISTRY = {
    "random": Registration(None, NoOptions(), 1, 0.05),
    **{name: Registration(policy.choose, weights, 1, 0.3) for name, weights in STYLES.items()},
    "montecarlo": Registration(montecarlo.choose, MonteCarloOptions(), 1, 4.5),
    "ismcts": Registration(ismcts.choose, IsmctsOptions(), 1, 5.0),
}
AGENT = agent_dtype(*(type(each.defaults) for each in REGISTRY.values()))
