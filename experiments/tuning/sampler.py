"""The scout of `caid tune`: Optuna's sampler, helped by the model of the vignettes."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.extras import require
from experiments.tuning.goal import Goal
from experiments.tuning.model import Model
from experiments.tuning.space import Layout, Space
from sim.rules import Rules

_BATCH = 10


@contextlib.contextmanager
def quiet_optuna() -> Iterator[None]:
    logging = require("optuna", "tune").logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity(logging.WARNING)
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)


class Sampler:
    def __init__(
        self, space: Space, goal: Goal, trials: int, seed: int, tell: Callable[[str], None]
    ) -> None:
        optuna = require("optuna", "tune")
        self._space, self._goal, self._trials, self._tell = space, goal, trials, tell
        self._rng, self._model = np.random.default_rng(seed), Model(space)
        self._study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True)
        )
        self._study.enqueue_trial(space.parameters(space.start))
        self._asked: list[tuple[Any, Layout, Rules]] = []
        self._tried: list[tuple[float, Rules]] = []

    def propose(self) -> list[Rules]:
        space, study = self._space, self._study
        size = min(_BATCH, -(-self._trials // 2), self._trials - len(self._tried))
        if self._model.has_learnt and space.values and self._goal.aim == "party_gap":
            for _ in range(-(-size // 2)):
                study.enqueue_trial(space.parameters(self._model.propose(self._rng)))
        trials = [study.ask() for _ in range(size)]
        self._asked = [(trial, *space.suggest(trial)) for trial in trials]
        return [rules for _, _, rules in self._asked]

    def learn(self, analysis: Analysis) -> None:
        for i, (trial, layout, rules) in enumerate(self._asked):
            self._tried.append((self._goal.cost(analysis, str(i)), rules))
            self._study.tell(trial, self._tried[-1][0])
            self._model.learn(layout, analysis, str(i))
        self._tell(f"Tried {len(self._tried)} of {self._trials} designs.")

    def leaders(self) -> list[Rules]:
        return [rules for _, rules in sorted(self._tried, key=lambda each: each[0])]
