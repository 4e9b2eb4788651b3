"""The learning curve: the pupil alone at a fixed table, on deals that it never learns from."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from agents.selfplay.table import lone_wins
from agents.spec import AgentSpec, parse_agent
from experiments.reporting.charts import curves, render
from experiments.stats.rows import mean_of
from experiments.training.trainer import (
    STEP_GAMES,
    TABLES,
    TRAINING_SEED,
    Course,
    Progress,
    as_agent,
)
from experiments.words.say import Words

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


def measure(
    course: Course, progress: Progress, each: Callable[..., Iterable[np.ndarray]] = map
) -> dict[str, float]:
    players, more = course.rules.players, _LAST if progress.step == course.steps else 1
    pupil, table = as_agent(progress.weights, "pupil"), yardstick(course)
    games = players * (int(more * min(_SHARE * course.games, _MOST) / TABLES / players) + 1)

    def wins(part: int) -> np.ndarray:
        return lone_wins(course.rules, pupil, table, _SEED, part * games + 1, games)

    won = mean_of(np.concatenate(list(each(wins, range(TABLES)))))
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
    (chart,) = curves(
        say,
        "curve",
        "",
        {
            say(
                "Alone at a table of {agent}. The line is an even share.",
                agent=yardstick(course).label,
            ): points
        },
        say("Games learnt from"),
        say("Games won, %"),
        line=100 / course.rules.players,
    )
    return {table: curve.to_csv(index=False).encode("utf-8-sig"), picture: render(say, chart)[1]}
