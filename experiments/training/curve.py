"""The learning curve: the pupil alone among fixed opponents, on deals that it never learns from."""

from pathlib import Path

import numpy as np
import pandas as pd

from agents.selfplay.playing import lone_wins
from agents.spec import AgentSpec, parse_agent
from experiments.reporting.charts import curves, render
from experiments.running.runner import Runner
from experiments.stats.rows import mean_of
from experiments.training import trainer
from experiments.training.trainer import LINEUPS, STEP_GAMES, TRAINING_SEED, Course, Progress
from experiments.words.say import Words
from sim.rules import Rules

_SEED = TRAINING_SEED - 1
_POINTS = 8
_SHARE, _MOST = 0.015, 4000  # of the training's games, for each point; the last gets more
_LAST = 5


def yardstick(course: Course) -> AgentSpec:
    if course.against:
        return course.against
    return course.start if course.start.name == "learned" else parse_agent("greedy")


def is_due(course: Course, step: int) -> bool:
    return step * _POINTS // course.steps > (step - 1) * _POINTS // course.steps


def _spread_wins(
    runner: Runner,
    rules: Rules,
    challenger: AgentSpec,
    opponent: AgentSpec,
    seed: int,
    games: range,
) -> np.ndarray:
    """`lone_wins` in the games of these numbers, shared among threads."""
    size = -(-len(games) // LINEUPS)

    def wins(first: int) -> np.ndarray:
        return lone_wins(rules, challenger, opponent, seed, first, min(size, games.stop - first))

    with trainer.threads(runner) as pool:
        return np.concatenate(list(pool.map(wins, games[::size])))


def measure(course: Course, progress: Progress, runner: Runner) -> dict[str, float]:
    players, more = course.rules.players, _LAST if progress.step == course.steps else 1
    pupil, opponent = trainer.as_agent(progress.weights, "pupil"), yardstick(course)
    part = players * (int(more * min(_SHARE * course.games, _MOST) / LINEUPS / players) + 1)
    games = range(1, LINEUPS * part + 1)
    won = mean_of(_spread_wins(runner, course.rules, pupil, opponent, _SEED, games))
    return {
        "trained_games": progress.step * STEP_GAMES,
        "win": won.value,
        "low": max(won.low, 0.0),
        "high": min(won.high, 1.0),
        "games": won.games,
    }


def curve_paths(out: Path) -> tuple[Path, Path]:
    return out.with_name(f"{out.name}.curve.csv"), out.with_name(f"{out.name}.curve.png")


def curve_files(out: Path, course: Course, curve: pd.DataFrame) -> dict[Path, bytes]:
    say, (table, picture) = Words(), curve_paths(out)
    points = {
        row.trained_games: (100 * row.win, 100 * row.low, 100 * row.high)
        for row in curve.itertuples()
    }
    agent, par = yardstick(course).label, 100 / course.rules.players
    title = say("Alone at a table of {agent}. The line is an even share.", agent=agent)
    across, up = say("Games learnt from"), say("Games won, %")
    (chart,) = curves(say, "curve", "", {title: points}, across, up, line=par)
    return {table: curve.to_csv(index=False).encode("utf-8-sig"), picture: render(say, chart)[1]}
