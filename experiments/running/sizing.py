"""Short trials that show how long some work would take."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from agents.spec import AgentSpec, parse_agent
from experiments.errors import RunError
from experiments.plan.model import Cell, Design
from experiments.plan.seeds import Deals, other_seed
from experiments.running.chunk import Chunk, Done
from experiments.running.delays import watched
from experiments.running.outlook import Step, Work
from experiments.running.pool import Failed
from experiments.running.warm import warm
from experiments.storage.files import ACTIONS
from sim.rules import Rules
from sim.sizes import usual_decisions

COLUMNS = ["variant", "lineup", "games", "core_seconds", "megabytes", "purpose"]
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


def estimate(design: Design, work: Sequence[Work]) -> pd.DataFrame:
    """Each piece's games, seconds on one core and megabytes, scaled from short trials.

    No bot is run: `random` takes its seat, and its time is a guess.
    """
    warm(agent.kind for each in work for agent in each.agents if not agent.bot)
    trials: dict[tuple[str, bool], tuple[Chunk, Done]] = {}
    rows, seed = [], other_seed(design.seed, Deals.PILOT)
    for each in work:
        rules, games = each.rules, each.games
        # The Super Joker changes the cost most; other settings are scaled by their decisions.
        key = (each.cell.lineup, len(rules.holders) > 1)
        if key not in trials:
            seated = tuple(parse_agent("random") if a.bot else a for a in each.agents)
            trials[key] = _trial(Chunk(each.cell, rules, seated, seed, 1, 1, record=True))
        chunk, done = trials[key]
        scale = usual_decisions(rules) / usual_decisions(chunk.rules) / chunk.games
        recorded = 0 if each.step == Step.CHECKS else min(games, design.record)
        size = 0.0
        for name, data in done.tables.items():
            stored = recorded if name == ACTIONS else games
            size += max(len(data) - _EMPTY_BYTES, 0) * scale * stored + _EMPTY_BYTES
        size = 0.0 if each.step == Step.PRACTICE else size  # a game of training is not kept
        bots = sum(agent.microseconds() for agent in each.agents if agent.bot) / rules.players
        seconds = (done.seconds + done.decisions * bots / 1e6) * scale * each.effort
        rows.append((*each.cell, games, seconds, size / 1e6, each.step.value))
    return pd.DataFrame(rows, columns=COLUMNS)


def seconds_per_decision(agent: AgentSpec, rules: Rules, seed: int) -> float:
    """Among its own copies, so that no other agent's time is counted."""
    seated = (agent,) * rules.players
    _, done = _trial(Chunk(Cell("timing", agent.label), rules, seated, seed, 1, 1, tables=False))
    return done.seconds / max(done.decisions, 1)
