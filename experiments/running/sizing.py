"""Pilots: how long a plan would take, and how many games a given precision needs."""

import math
import tempfile
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from agents.spec import AgentSpec
from experiments.analysis.effects import analyse
from experiments.analysis.metrics import METRICS
from experiments.design.model import Cell
from experiments.design.plan import Plan, other_seed
from experiments.errors import RunError
from experiments.running.backlog import usual_decisions
from experiments.running.chunk import Chunk, Done, Failed, attempt
from experiments.running.runner import Runner
from experiments.running.warm import interruptibly, warm
from experiments.storage.files import ACTIONS
from sim.errors import InputError, unknown, whole_number
from sim.limits import MAX_GAME
from sim.rules import Rules

_TRIAL_SECONDS = 0.15
_PILOT_GAMES, _FEWEST_GAMES = 1_200, 120
_CAP = 10  # times a lineup's usual games, unless the user gives one
_MARGIN = 1.15  # for the pilot's own noise


def _trial(chunk: Chunk) -> tuple[Chunk, Done]:
    """Play a growing chunk until it is long enough to time."""
    while True:
        done = interruptibly(lambda: attempt(chunk))  # noqa: B023 (called at once)
        if isinstance(done, Failed):
            raise RunError(done.cause)
        if done.seconds > _TRIAL_SECONDS or chunk.games >= 16_384:
            return chunk, done
        chunk = replace(chunk, last=chunk.last * (4 if done.seconds < _TRIAL_SECONDS / 2 else 2))


def estimate(plan: Plan) -> pd.DataFrame:
    """Each cell's games, seconds on one core and megabytes, scaled from short trials."""
    design, variants = plan.design, plan.design.outline.variants
    warm(plan.built_in)
    trials: dict[tuple[str, bool], tuple[Chunk, Done]] = {}
    rows = []
    for cell, games in design.games.items():
        rules = variants[cell.variant]
        # The Super Joker changes the cost most; other settings are scaled by their decisions.
        key = (cell.lineup, len(rules.holders) > 1)
        if key not in trials:
            chunk = Chunk(
                cell, rules, plan.seated(cell), other_seed(design.seed, 1), 1, 1, record=True
            )
            trials[key] = _trial(chunk)
        chunk, done = trials[key]
        scale = usual_decisions(rules) / usual_decisions(chunk.rules) / chunk.games
        size = sum(
            max(len(data) - 2000, 0)
            * scale
            * (min(games, design.record) if name == ACTIONS else games)
            + 2000
            for name, data in done.tables.items()
        )
        rows.append((*cell, games, done.seconds * scale * games, size / 1e6))
    return pd.DataFrame(rows, columns=["variant", "lineup", "games", "core_seconds", "megabytes"])


def seconds_per_decision(agent: AgentSpec, rules: Rules, seed: int) -> float:
    """At a table of its own copies, so that no other agent's time is counted."""
    table = (agent,) * rules.players
    _, done = _trial(Chunk(Cell("timing", agent.label), rules, table, seed, 1, 1, tables=False))
    return done.seconds / max(done.decisions, 1)


def check_precision(precision: Mapping[str, float]) -> dict[str, float]:
    for metric, width in precision.items():
        if metric not in METRICS or not METRICS[metric].compared:
            known = [name for name, each in METRICS.items() if each.compared]
            raise InputError(f"--precision: {unknown('metric', metric, known)}")
        if (
            isinstance(width, bool)
            or not isinstance(width, int | float)
            or not 0 < width < math.inf
        ):
            raise InputError(
                f"--precision {metric}: the half-width must be a number above 0, not {width!r}."
            )
    return dict(precision)


def sized(plan: Plan, precision: dict[str, float], cap: int | None, runner: Runner) -> Plan:
    """The plan with enough games, for each lineup, to bring every interval within the widths."""
    design = plan.design
    cap = None if cap is None else whole_number("--max-games", cap, 1, MAX_GAME)
    usual = {
        lineup: max(n for cell, n in design.games.items() if cell.lineup == lineup)
        for lineup in design.lineups
    }
    pilot_games = {
        lineup: min(max(n // 10, _FEWEST_GAMES), _PILOT_GAMES) for lineup, n in usual.items()
    }
    games = {cell: pilot_games[cell.lineup] for cell in design.games}
    runner.say("Playing a pilot on other seeds, to size the run.")
    with tempfile.TemporaryDirectory(prefix="caid-pilot-") as scratch:
        pilot = plan.changed(seed=other_seed(design.seed, 1), games=games, record=0)
        _, effects = analyse(
            replace(runner, progress=False).play(pilot, scratch), design.seconds, list(precision)
        )
    for metric in precision.keys() - set(effects["metric"]):
        raise InputError(
            f"--precision {metric}: this study has no such effect. Choose another metric."
        )
    ratio = (effects["high"] - effects["low"]) / 2 / effects["metric"].map(precision)
    worst = ratio.clip(upper=1e6).groupby(effects["lineup"]).max().fillna(0)
    needed = {}
    for lineup, n in pilot_games.items():
        wanted = max(math.ceil(n * worst.get(lineup, 0) ** 2 * _MARGIN), _FEWEST_GAMES)
        needed[lineup] = min(wanted, cap or _CAP * usual[lineup])
        capped = f", capped at {needed[lineup]:,} (--max-games raises the cap)" * (
            needed[lineup] < wanted
        )
        runner.say(f"{lineup} needs about {wanted:,} games a variant{capped}.")
    outline = replace(design.outline, notes=design.outline.notes | {"precision": precision})
    return plan.changed(outline=outline, games={cell: needed[cell.lineup] for cell in design.games})
