"""Trying designs with Optuna."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import analyse
from experiments.design.model import Outline
from experiments.design.plan import Proposal, make_plan, other_seed
from experiments.extras import require
from experiments.running.runner import Runner
from experiments.tuning.model import Model
from experiments.tuning.space import Space
from sim.rules import Rules

AIMS = {"party_gap": "party_win_rate", "seat_gap": "seat_win_rate", "added_minutes": "minutes"}
_BATCH, _FINALISTS = 10, 8
_PENALTY = 100.0  # for each minute over the limit: any design within it is better


@dataclass(frozen=True)
class Goal:
    aim: str
    max_added_minutes: float | None

    def cost(self, analysis: Analysis, design: str) -> float:
        lineup = analysis.main_table
        added = next(iter(analysis.rows(lineup, design, "minutes")))
        value = added.difference
        if self.aim != "added_minutes":
            value = np.ptp(
                [row.value for row in analysis.level_rows(lineup, design, AIMS[self.aim])]
            )
        if self.max_added_minutes is not None:
            # The interval's top must fit, or the confirmation would often miss the limit.
            over = np.fmax(added.high, added.difference) - self.max_added_minutes
            value += _PENALTY * (1 + over) * (over > 0)
        return float(value)


def play_designs(
    designs: dict[str, Rules],
    lineups: list[tuple[Lineup, int]],
    seed: int,
    runner: Runner,
    out: Path,
) -> Analysis:
    """Each design against its own base game. The vignettes make no difference to that."""
    outline, bases = Outline("study", "Designs, against their base games"), dict[Rules, str]()
    board = next(iter(designs.values())).board
    for name, rules in designs.items():
        base = rules.replace(opinion=False, super_joker=False, board=board)
        if base not in bases:
            bases[base] = f"base of {name}" if bases else "base"
            outline.add(bases[base], base)
        outline.add(name, rules, bases[base])
    plan = make_plan(Proposal(outline, lineups), seed=seed, record=0, command=["caid", "tune"])
    folder = runner.play(plan, out)
    return Analysis(
        folder, plan.design.seconds, *analyse(folder, plan.design.seconds, list(AIMS.values()))
    )


def search(
    space: Space, goal: Goal, lineup: Lineup, trials: int, games: int, seed: int, runner: Runner
) -> Rules:
    optuna = require("optuna", "tune")
    verbosity, quiet = optuna.logging.get_verbosity(), Runner(runner.workers, progress=False)
    rng, model = np.random.default_rng(seed), Model(space)
    tried: list[tuple[float, Rules]] = []

    def measure(designs: Sequence[Rules], games: int) -> Analysis:
        named = {str(i): rules for i, rules in enumerate(designs)}
        with tempfile.TemporaryDirectory(prefix="caid-tune-") as scratch:
            # Every batch has new deals, so no design wins by suiting one set of them.
            return play_designs(
                named, [(lineup, games)], other_seed(seed, 10 + len(tried)), quiet, Path(scratch)
            )

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        study = optuna.create_study(
            sampler=optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True)
        )
        study.enqueue_trial(space.parameters(space.start))
        while len(tried) < trials:
            size = min(_BATCH, -(-trials // 2), trials - len(tried))
            if model.has_learnt and space.values and goal.aim == "party_gap":
                for _ in range(-(-size // 2)):
                    study.enqueue_trial(space.parameters(model.propose(rng)))
            asked = [study.ask() for _ in range(size)]
            suggested = [space.suggest(trial) for trial in asked]
            analysis = measure([rules for _, rules in suggested], games)
            for i, (trial, (layout, rules)) in enumerate(zip(asked, suggested, strict=True)):
                tried.append((goal.cost(analysis, str(i)), rules))
                study.tell(trial, tried[-1][0])
                rates = analysis.level_rows(analysis.main_table, str(i), "party_win_rate")
                if len(rates) == len(rules.parties):
                    model.learn(layout, np.array([row.value for row in rates]))
            runner.say(f"Tried {len(tried)} of {trials} designs.")
    finally:
        optuna.logging.set_verbosity(verbosity)
    # The best of many noisy trials is partly lucky, so the leaders play again, at more length.
    finalists = list(dict.fromkeys(rules for _, rules in sorted(tried, key=lambda each: each[0])))[
        :_FINALISTS
    ]
    analysis = measure(finalists, 4 * games)
    return min(finalists, key=lambda rules: goal.cost(analysis, str(finalists.index(rules))))
