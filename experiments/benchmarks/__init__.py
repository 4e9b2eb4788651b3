"""Speed and memory, as ratios within one run."""

import tempfile
from pathlib import Path

import pandas as pd

from experiments.benchmarks import commands, engine, stepping
from experiments.console import tell
from experiments.running.local import available_cores
from experiments.running.warm import warm

PEER_NOTE = (
    "The peer is OpenSpiel's C++ hearts under its C++ random bots. It is another game, so it is a "
    "yardstick for this machine, not a rival engine for ours. From Python it gives its "
    "legal actions and a tensor at each step."
)


def bench(*, quick: bool = False, memory: bool = False) -> pd.DataFrame:
    """Measure this machine's speed, and return a row for each measure.

    `quick` leaves out whole commands, and `memory` adds their use of memory.

    Columns:
        measure: What was measured. A rate is for one core unless it says otherwise.
        value, unit: The result.
        ratio, against: How it compares with something else that was measured in the same run.
        target: What we aim for, if anything.

    Example:
        bench(quick=True)
    """
    warm(["greedy", "ismcts", "learned"])
    if not engine.HAS_PEER:
        tell("OpenSpiel is not installed, so there is no peer. Install the `bench` extra for it.")
    stages = [stepping.stepping]
    if not quick:
        warm(["montecarlo"])  # so that the timed study compiles nothing
        stages += [commands.whole_runs, commands.start_up]
        stages += [commands.default_study, commands.large_report]
        if available_cores() > 1:
            stages.append(commands.scaling)
    if memory:
        stages.append(commands.memory)
    tell("Timing the engine.")
    rows = list(engine.engine())
    with tempfile.TemporaryDirectory(prefix="caid-bench-") as scratch:
        for stage in stages:
            tell(f"Measuring {stage.__name__.replace('_', ' ')}.")
            rows += stage(Path(scratch))
    return pd.DataFrame(rows)
