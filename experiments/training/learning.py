"""Going through a course, with progress and checkpoints."""

import time
from pathlib import Path

from agents.learned.learner import load_learner
from experiments.running.runner import Runner
from experiments.running.warm import Kernels, compiling, warm
from experiments.training import checkpoint, curve
from experiments.training.trainer import STEP_GAMES, Course, Progress, take_step, threads
from sim.language import say

_CHECKPOINT_SECONDS = 10.0


def learn(
    course: Course, runner: Runner, saved: Path, purpose: str, with_curve: bool = False
) -> Progress:
    """It goes on from the checkpoint `saved`, if there is one, and leaves its last there."""
    progress = checkpoint.load(saved, course) if saved.exists() else Progress.at_start(course)
    checkpoint.save(saved, course, progress)  # a name that is too long fails now
    first = progress.step
    resumed = say(", resuming after {n:,}", n=first * STEP_GAMES) if first else ""
    start = say("Training on {n:,} games", n=course.steps * STEP_GAMES)
    runner.tell(f"{start} {purpose}{resumed}.")
    agents = (course.start, curve.yardstick(course))
    kinds = ["learned", "greedy", *(agent.kind for agent in agents if not agent.bot)]
    warm(kinds, Kernels.STEPPING if any(agent.bot for agent in agents) else Kernels.PLAYING)
    compiling(load_learner)
    runner.bar.start((course.steps - first) * STEP_GAMES)
    last_saved = time.monotonic()
    with threads(runner) as pool:
        while progress.step < course.steps:
            take_step(course, progress, pool.map)
            if with_curve and curve.is_due(course, progress.step):
                progress.curve.append(curve.measure(course, progress, runner))
            runner.bar.advance((progress.step - first) * STEP_GAMES)
            if time.monotonic() - last_saved >= _CHECKPOINT_SECONDS:
                checkpoint.save(saved, course, progress)
                last_saved = time.monotonic()
    checkpoint.save(saved, course, progress)
    return progress
