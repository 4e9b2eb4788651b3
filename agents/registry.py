"""The built-in agents, a row each."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from agents.learned import critic
from agents.learned import policy as learned
from agents.learned.weights_file import shipped
from agents.options import (
    STYLES,
    AllWeights,
    IsmctsOptions,
    LearnedIsmctsOptions,
    LearnedMonteCarloOptions,
    LearnedOptions,
    MonteCarloOptions,
    NoOptions,
)
from agents.runtime.guide import Guide
from agents.runtime.layout import agent_dtype
from agents.runtime.weights import WeightArray
from agents.scripted import judgement, policy, tables
from agents.search import ismcts, montecarlo
from sim.messages import later
from sim.settings import Settings


@dataclass(frozen=True)
class Registration:
    choose: Callable[..., int] | None  # None for `random`, which is built into the game loop
    defaults: Settings
    about: str  # follows its name in reports
    # Raise it whenever the same options would play differently, as when its guide changes.
    version: int
    microseconds: float  # rough cost of a decision, or of a rollout; it only sizes chunks
    guide: Guide | None = None
    weights: Callable[[Settings], WeightArray] | None = None  # the array that its options name
    reads_history: bool = True  # a table at which nobody does is spared keeping it


# A searcher takes one of these as its model of every player.
GREEDY = Guide(policy.script, judgement.judge, AllWeights(), tables.prepare)
# It takes the script's weights too, with which it weighs what house rules do.
LEARNED = Guide(learned.score, critic.judge, AllWeights(), tables.prepare, learned.read)


def _shipped(options: Settings) -> WeightArray:
    return shipped(dict(options)["training"])


def _style(name: str, about: str) -> Registration:
    guide = replace(GREEDY, evaluator=None)
    return Registration(policy.choose, STYLES[name], about, 2, 0.3, guide, reads_history=False)


REGISTRY = {
    later("random"): Registration(
        None, NoOptions(), later("takes any legal action"), 1, 0.05, reads_history=False
    ),
    later("greedy"): _style("greedy", later("follows a tuned script that looks one step ahead")),
    later("builder"): _style("builder", later("follows a script that builds for later rounds")),
    later("spoiler"): _style("spoiler", later("follows a script that attacks the leader")),
    later("bluffer"): _style("bluffer", later("follows a script that hides its party")),
    later("novice"): _style("novice", later("follows a script but often errs")),
    later("montecarlo"): Registration(
        montecarlo.choose,
        MonteCarloOptions(),
        later("tries its best moves out before choosing"),
        2,
        4.5,
        GREEDY,
    ),
    later("ismcts"): Registration(
        ismcts.choose,
        IsmctsOptions(),
        later("searches a tree of moves and replies"),
        2,
        5.0,
        GREEDY,
    ),
    later("learned"): Registration(
        learned.choose,
        LearnedOptions(),
        later("is a small network that taught itself by playing"),
        4,
        5.0,
        replace(LEARNED, evaluator=None),
        _shipped,
    ),
}
# What `policy=learned` makes of a searcher.
ON_LEARNED = {
    name: replace(
        REGISTRY[name],
        defaults=defaults,
        version=4,
        microseconds=25.0,
        guide=LEARNED,
        weights=_shipped,
    )
    for name, defaults in (
        ("montecarlo", LearnedMonteCarloOptions()),
        ("ismcts", LearnedIsmctsOptions()),
    )
}
AGENT = agent_dtype(AllWeights, *(type(each.defaults) for each in REGISTRY.values()))
