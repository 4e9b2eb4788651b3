"""On-policy self-play, a step at a time: play a batch of games, and take one gradient step on it.

Each batch is used once, so no importance ratio or clipping is needed. `agents.learned.gradient` has
the losses. The "pupil" is the policy being trained, which plays at a temperature of 1.

A step depends only on the course, its number and the state before it, so a training gives the same
weights with any number of workers, and however often it was stopped.
"""

import functools
import random
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from agents.learned.learner import Learner, new_loss, untrained
from agents.options import STYLES, LearnedOptions
from agents.runtime.weights import WeightArray
from agents.selfplay.playing import play
from agents.spec import AgentSpec, parse_agent
from experiments.errors import RunError
from experiments.running.runner import Runner
from experiments.training.curriculum import Scope, draw_rules
from experiments.training.optimiser import Numbers, Optimiser
from experiments.verdict.twins import base_game
from sim.kernels.layout import Record
from sim.rules import Rules

TRAINING_SEED = 1_000_000  # strength is measured on seeds below this one
LINEUPS, LINEUP_GAMES = 12, 8
STEP_GAMES = LINEUPS * LINEUP_GAMES
_RULE_SETS, _RULES_LAST = 120, 40  # drawn at a time, and for how many steps; packing one is slow
_PAST_VERSIONS, _VERSION_STEPS = 4, 250
_SCRIPTED_LINEUPS, _PAST_LINEUPS = 0.2, 0.1
_SCRIPTED_LINEUPS_ELSEWHERE = 0.55  # each of so many other base games would seldom meet a script
_IMITATED, _MOST_IMITATED = 0.3, 60  # a share of the steps, and a number of them
# The peak learning rates. At the first, a short practice wanders off to other habits and plays no
# better. Over any rules, the last would be too slow to learn the many that are seldom met.
_RATE_FROM_NOTHING, _RATE_OVER_ANY_RULES, _RATE_OF_PRACTICE = 0.005, 0.0025, 0.00125
# A low lambda trusts the critic, which cannot foresee that a house rule's action pays off later.
_LAMBDA, _LAMBDA_OF_HOUSE_RULES = 0.85, 0.98
_WARM_UP, _COOLING = 10, 0.7  # a number of steps at the start, and a share of them at the end


@dataclass(frozen=True, eq=False)
class Course:
    """All that decides a training."""

    rules: Rules
    scope: Scope
    start: AgentSpec
    against: AgentSpec | None  # the other seats, for a best response
    games: int
    seed: int
    mix: Mapping[Rules, float] | None = None  # in place of a scope: rules, each with its share

    @property
    def steps(self) -> int:
        return -(-self.games // STEP_GAMES)

    @property
    def imitated_steps(self) -> int:
        """A start is copied first, unless it is `random` or its weights are all there is to it."""
        start = self.start
        usual = getattr(start.options, "temperature", None) == LearnedOptions().temperature
        if start.label == "random" or (usual and not start.habit and not start.nudge):
            return 0
        return min(int(_IMITATED * self.steps) + 1, _MOST_IMITATED)


@dataclass
class Progress:
    """All that a checkpoint holds."""

    weights: Numbers
    step: int = 0
    optimiser: Optimiser = field(default_factory=Optimiser)
    past: list[Numbers] = field(default_factory=list)
    curve: list[dict[str, float]] = field(default_factory=list)

    @classmethod
    def at_start(cls, course: Course) -> "Progress":
        if start := course.start.weights:
            return cls(start.values.copy())
        return cls(untrained(np.random.default_rng(course.seed)))


def threads(runner: Runner) -> ThreadPoolExecutor:
    """Kernels release the GIL, so threads fill the cores and share one copy of the weights."""
    return ThreadPoolExecutor(min(runner.cores, LINEUPS))


def as_agent(weights: Numbers, label: str, **options: Any) -> AgentSpec:
    return AgentSpec(label, "learned", LearnedOptions(**options), weights=WeightArray.of(weights))


@functools.lru_cache(maxsize=1)
def _rule_sets(course: Course, period: int) -> list[Rules]:
    rng = random.Random(f"rules {course.seed} {period}")
    if course.mix:
        return rng.choices(list(course.mix), list(course.mix.values()), k=_RULE_SETS)
    return [draw_rules(course.rules, course.scope, rng) for _ in range(_RULE_SETS)]


@functools.cache
def _scripted() -> list[AgentSpec]:
    return [parse_agent(name) for name in (*STYLES, *["greedy"] * len(STYLES))]


def _seat(
    course: Course, progress: Progress, pupil: AgentSpec, rules: Rules, rng: random.Random
) -> tuple[AgentSpec, ...]:
    """Self-play alone loses to other conventions, so some seats go to scripts and past versions."""
    players = rules.players
    if progress.step < course.imitated_steps:
        return (course.start,) * players
    if course.against:
        return (pupil, *[course.against] * (players - 1))
    ticket, pupils = rng.random(), rng.choice([1, rng.randint(1, players - 1)])
    is_elsewhere = course.scope == "any" and base_game(rules) != base_game(course.rules)
    scripted = _SCRIPTED_LINEUPS_ELSEWHERE if is_elsewhere else _SCRIPTED_LINEUPS
    if ticket < scripted:
        other = rng.choice(_scripted())
    elif ticket < scripted + _PAST_LINEUPS and progress.past:
        other, pupils = as_agent(rng.choice(progress.past), "past"), rng.randint(1, players - 1)
    else:
        return (pupil,) * players
    return (pupil,) * pupils + (other,) * (players - pupils)


def _schedule(course: Course, step: int) -> tuple[float, Record]:
    """The learning rate and the loss's hyperparameters. The rate warms up, holds, and decays."""
    left, is_new = 1.0 - step / course.steps, course.start.weights is None
    loss = new_loss(
        imitating=step < course.imitated_steps,
        gae_lambda=_LAMBDA_OF_HOUSE_RULES if course.rules.house.actions else _LAMBDA,
        entropy_bonus=0.0002 + 0.001 * left**2 * is_new,  # more would outweigh the small decisions
        effect_barrier=0.0002,
    )
    onwards = _RATE_OVER_ANY_RULES if course.scope == "any" else _RATE_OF_PRACTICE
    peak = _RATE_FROM_NOTHING if is_new else onwards
    return peak * min((step + 1) / _WARM_UP, 1.0, left / _COOLING), loss


def take_step(
    course: Course, progress: Progress, each: Callable[..., Iterable[Numbers]] = map
) -> None:
    """`each` is `map`, or a pool's."""
    step, seed = progress.step, TRAINING_SEED + course.seed
    rule_sets = _rule_sets(course, step // _RULES_LAST)
    pupil = as_agent(progress.weights, "pupil", temperature=1.0)
    learner, (rate, loss) = Learner(pupil), _schedule(course, step)

    def learn(lineup: int) -> Numbers:
        rng, first = random.Random(f"table {seed} {lineup}"), lineup * LINEUP_GAMES + 1
        rules = rule_sets[lineup % _RULE_SETS]
        agents = _seat(course, progress, pupil, rules, rng)
        played = play(rules, agents, seed, first, LINEUP_GAMES, record=True)
        return learner.gradient(rules, agents, played, seed, first, loss)

    first, *others = each(learn, range(step * LINEUPS, (step + 1) * LINEUPS))
    with np.errstate(over="ignore", invalid="ignore"):
        gradient = sum(others, first)
        is_finite = np.isfinite(gradient @ gradient)  # the optimiser squares it
    if not is_finite:
        raise RunError(
            "training stopped after {games:,} games: the gradient is not finite, so no weights "
            "were written. Try another --from or --seed, with another --out.",
            games=step * STEP_GAMES,
        )
    progress.step += 1
    progress.optimiser.step(progress.weights, gradient, rate, progress.step)
    if progress.step % _VERSION_STEPS == 0 and not course.against:
        progress.past = [*progress.past, progress.weights.copy()][-_PAST_VERSIONS:]
