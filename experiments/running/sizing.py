"""Short trials that show how long a plan would take."""

from dataclasses import replace

import pandas as pd

from agents.spec import AgentSpec, parse_agent
from experiments.errors import RunError
from experiments.plan.model import Cell
from experiments.plan.plan import Plan, other_seed
from experiments.running.chunk import Chunk, Done
from experiments.running.delays import watched
from experiments.running.pool import Failed
from experiments.running.warm import warm
from experiments.storage.files import ACTIONS
from sim.rules import Rules
from sim.sizes import usual_decisions

_TRIAL_SECONDS = 0.15
_EMPTY_BYTES = 2000  # of a Parquet file with no rows


def _trial(chunk: Chunk) -> tuple[Chunk, Done]:
    """Play a growing chunk until it is long enough to time."""
    while True:
        done = watched(chunk)
        if isinstance(done, Failed):
            raise RunError(done.cause)
        if done.seconds > _TRIAL_SECONDS or chunk.games >= 16_384:
            return chunk, done
        chunk = replace(chunk, last=chunk.last * (4 if done.seconds < _TRIAL_SECONDS / 2 else 2))


def estimate(plan: Plan) -> pd.DataFrame:
    """Each cell's games, seconds on one core and megabytes, scaled from short trials.

    No bot is run: `random` takes its seat, and its time is a guess.
    """
    design, variants = plan.design, plan.design.outline.variants
    warm(plan.built_in)
    trials: dict[tuple[str, bool], tuple[Chunk, Done]] = {}
    rows = []
    for cell in filter(plan.games, design.games):
        games, rules = plan.games(cell), variants[cell.variant]
        # The Super Joker changes the cost most; other settings are scaled by their decisions.
        key = (cell.lineup, len(rules.holders) > 1)
        if key not in trials:
            table = tuple(parse_agent("random") if a.bot else a for a in plan.seated(cell))
            chunk = Chunk(cell, rules, table, other_seed(design.seed, 1), 1, 1, record=True)
            trials[key] = _trial(chunk)
        chunk, done = trials[key]
        scale = usual_decisions(rules) / usual_decisions(chunk.rules) / chunk.games
        size = 0.0
        for name, data in done.tables.items():
            stored = min(games, design.record) if name == ACTIONS else games
            size += max(len(data) - _EMPTY_BYTES, 0) * scale * stored + _EMPTY_BYTES
        bots = sum(a.microseconds() for a in plan.seated(cell) if a.bot) / rules.players
        seconds = done.seconds + done.decisions * bots / 1e6
        rows.append((*cell, games, seconds * scale * games, size / 1e6))
    return pd.DataFrame(rows, columns=["variant", "lineup", "games", "core_seconds", "megabytes"])


def seconds_per_decision(agent: AgentSpec, rules: Rules, seed: int) -> float:
    """At a table of its own copies, so that no other agent's time is counted."""
    table = (agent,) * rules.players
    _, done = _trial(Chunk(Cell("timing", agent.label), rules, table, seed, 1, 1, tables=False))
    return done.seconds / max(done.decisions, 1)
