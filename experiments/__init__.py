"""Running studies and reading their results.

The names in `__all__` are the public API. Submodules are private and may change.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.api.comparing import compare
    from experiments.api.extending import extend
    from experiments.api.playing import run, tournament
    from experiments.api.reading import load, replay, report, watch
    from experiments.api.studying import dry_run, study
    from experiments.benchmarks import bench
    from experiments.errors import RunError
    from experiments.exploiting.api import Exploit, exploit
    from experiments.rebalancing.api import Rebalanced, rebalance
    from experiments.rebalancing.tuning import Tuned, tune
    from experiments.results.results import Results
    from experiments.rl import pettingzoo_env
    from experiments.tournaments.study import Tournament
    from experiments.training.api import Trained, train

__all__ = [
    "Exploit",
    "Rebalanced",
    "Results",
    "RunError",
    "Tournament",
    "Trained",
    "Tuned",
    "bench",
    "compare",
    "dry_run",
    "exploit",
    "extend",
    "load",
    "pettingzoo_env",
    "rebalance",
    "replay",
    "report",
    "run",
    "study",
    "tournament",
    "train",
    "tune",
    "watch",
]

# Names are imported on first use, so that `caid --help` loads neither numba nor pandas.
_HOMES = {
    "benchmarks": ("bench",),
    "api.comparing": ("compare",),
    "exploiting.api": ("Exploit", "exploit"),
    "api.extending": ("extend",),
    "tournaments.study": ("Tournament",),
    "api.playing": ("run", "tournament"),
    "api.studying": ("dry_run", "study"),
    "api.reading": ("load", "replay", "report", "watch"),
    "rebalancing.api": ("Rebalanced", "rebalance"),
    "results.results": ("Results",),
    "errors": ("RunError",),
    "rl": ("pettingzoo_env",),
    "training.api": ("Trained", "train"),
    "rebalancing.tuning": ("Tuned", "tune"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"experiments.{module}"), name)
    raise AttributeError(f"module 'experiments' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
