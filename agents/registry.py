"""The built-in agents, a row each."""

from collections.abc import Callable
from dataclasses import dataclass

from agents.options import STYLES, IsmctsOptions, MonteCarloOptions, NoOptions
from agents.runtime.layout import agent_dtype
from agents.scripted import policy
from agents.search import ismcts, montecarlo
from sim.settings import Settings


@dataclass(frozen=True)
class Registration:
    choose: Callable[..., int] | None  # None for `random`, which is built into the game loop
    defaults: Settings
    about: str  # follows its name in reports
    # Raise it whenever the same options would play differently. Searching agents roll out with
    # the scripted policy, so a change to that, or to greedy's weights, raises theirs too.
    version: int
    microseconds: float  # rough cost of a decision, or of a rollout; it only sizes chunks


def _style(name: str, about: str) -> Registration:
    return Registration(policy.choose, STYLES[name], about, 1, 0.3)


REGISTRY = {
    "random": Registration(None, NoOptions(), "takes any legal action", 1, 0.05),
    "greedy": _style("greedy", "follows a tuned script that looks one step ahead"),
    "builder": _style("builder", "follows a script that builds for later rounds"),
    "spoiler": _style("spoiler", "follows a script that attacks the leader"),
    "bluffer": _style("bluffer", "follows a script that hides its party"),
    "novice": _style("novice", "follows a script but often errs"),
    "montecarlo": Registration(
        montecarlo.choose, MonteCarloOptions(), "tries its best moves out before choosing", 1, 4.5
    ),
    "ismcts": Registration(
        ismcts.choose, IsmctsOptions(), "searches a tree of moves and replies", 1, 5.0
    ),
}
AGENT = agent_dtype(*(type(each.defaults) for each in REGISTRY.values()))
