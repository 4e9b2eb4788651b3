"""Practising some rules in stages, until play and the judged figures stop changing."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from agents.learned.weights_file import weights_bytes
from agents.spec import AgentSpec, parse_agent
from experiments.plan.details import Identity
from experiments.plan.model import Design, Need
from experiments.plan.practice import PRACTICE
from experiments.plan.seeds import Deals, other_seed
from experiments.running.outlook import Step, placeholder
from experiments.running.planner import Planner
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.storage.files import write_files, writing_to
from experiments.training import checkpoint
from experiments.training.learning import learn
from experiments.training.trainer import STEP_GAMES, TRAINING_SEED, Course
from experiments.verdict.challenges import challenge, lone_win, lone_wins, of_challenges
from experiments.verdict.changes import differs
from experiments.verdict.companions import LineupGames
from experiments.verdict.judge import Judge, Judged, after_a_stage
from experiments.verdict.topics.effects import is_misplayed
from sim.errors import InputError
from sim.language import say
from sim.rules import Rules

_FIRST_STAGE = 25_000  # the most games of it
_SEEDS_APART = 1000  # between the trainings of two networks
_DUEL_GAMES = 2  # for each game that measures a stage of one version


@dataclass(frozen=True)
class Stages:
    pupil: AgentSpec
    versions: Mapping[str, Rules]  # those that are judged
    mix: Mapping[Rules, float]  # those that are practised, each with its share
    budget: int
    measuring_games: int  # of each version, after each stage
    like: Design  # that has those versions, and whose seed the others follow from
    network: int = 1  # its place among those that practise these versions apart

    @property
    def ends(self) -> list[int]:
        """The games practised after each stage. Each doubles them, since play settles slowly."""
        ends = [max(self.budget // STEP_GAMES, 2)]
        while ends[0] > 1 and (len(ends) < 3 or ends[0] * STEP_GAMES > _FIRST_STAGE):
            ends.insert(0, ends[0] // 2)
        return [steps * STEP_GAMES for steps in ends]

    def course(self, start: AgentSpec, games: int, stage: int) -> Course:
        rules = next(iter(self.versions.values()))
        seed = (self.like.seed + stage + _SEEDS_APART * (self.network - 1)) % TRAINING_SEED
        return Course(rules, "rules", start, None, games, seed, self.mix)

    @property
    def name(self) -> str:
        """Equal for two that give the same weights and the same games."""
        course = checkpoint.stamp(self.course(self.pupil, self.budget, 0))
        return checkpoint.digest([course, list(self.versions), self.measuring_games])[:8]

    def file_name(self, stage: int) -> str:
        """The name of a stage's weights. It goes into a label, so each network needs its own."""
        return f"stage-{stage}-of-network-{self.network}.weights"

    def measuring(self, agent: Identity) -> Design:
        return after_a_stage(self.like, self.versions, [LineupGames([agent], self.measuring_games)])

    @property
    def duel_games(self) -> int:
        """Of each version."""
        return max(_DUEL_GAMES * self.measuring_games // len(self.versions), FEWEST_GAMES)

    def foreseen(self, trained: int = 0, measured: int = 0) -> Design:
        """Stands for the most that is left, once so many stages are trained and measured."""
        pupil, (name, rules) = self.pupil.identity(), next(iter(self.versions.items()))
        after_each = sum(self.measuring(pupil).games.values()) + self.duel_games * len(
            self.versions
        )
        games = self.ends[-1] - [0, *self.ends][trained] + (len(self.ends) - measured) * after_each
        return placeholder(self.like, name, rules, [pupil], games)


class Practised(NamedTuple):
    agent: AgentSpec
    file: Path  # of its weights
    earlier: Identity  # the network before its last stage
    stages: list[int]  # the games that it had practised after each
    settled: bool


def _trained(planner: Planner, course: Course, file: Path, purpose: str) -> AgentSpec:
    name, saved = f"learned:weights={file.name}", file.with_suffix(".checkpoint")
    with contextlib.suppress(InputError):  # if it is missing or damaged
        return parse_agent(name, file.parent)
    planner.begin(course.steps * STEP_GAMES)
    with writing_to(file.parent):
        weights = learn(course, planner.runner, saved, purpose).weights
        write_files({file: weights_bytes(weights, checkpoint.stamp(course))}, durable=True)
        saved.unlink()
    return parse_agent(name, file.parent)


def _has_improved(planner: Planner, stages: Stages, now: Identity, before: Identity) -> bool:
    """Whether it clearly beats copies of its earlier self, over all the versions."""
    like = replace(stages.like, seed=other_seed(stages.like.seed, Deals.DUEL), record=0)
    needs: list[Need] = [
        challenge(like, name, now, [before], stages.duel_games) for name in stages.versions
    ]
    analysis = lone_wins(planner.play(of_challenges(like, needs)))
    wins = list(filter(None, (lone_win(analysis, need.variant, need.seats) for need in needs)))
    edge = sum(win.value - 1 / stages.versions[win.variant].players for win in wins)
    error = math.hypot(*(win.error for win in wins))
    return edge > margin_of(error, sum(win.games for win in wins))


def _has_moved(now: list[Judged], before: list[Judged]) -> bool:
    """Whether any figure clearly differs between two stages of one network."""
    looks = sum(len(each.figures) for each in now)
    pairs = zip(before, now, strict=True)
    return any(differs(old, new, key, looks) for old, new in pairs for key in new.figures)


def practise(planner: Planner, stages: Stages, afterwards: Sequence[Design] = ()) -> Practised:
    """Stages whose weights are in the store's folder are not trained again.

    `afterwards` stands for the practice of other networks, which the progress bar counts too.
    """
    agent, judged, ends = stages.pupil, list[Judged](), stages.ends
    for stage, end in enumerate(ends, 1):
        file = planner.store.path / PRACTICE / stages.name / stages.file_name(stage)
        course = stages.course(agent, end - [0, *ends][stage - 1], stage)
        purpose = say(
            "to practise these rules (network {network}, stage {n} of at most {m})",
            network=stages.network,
            n=stage,
            m=len(ends),
        )
        planner.expect({Step.PRACTICE: [stages.foreseen(stage, stage - 1), *afterwards]})
        before, agent = agent.identity(), _trained(planner, course, file, purpose)
        planner.expect({Step.PRACTICE: [stages.foreseen(stage, stage), *afterwards]})
        folder = planner.play(stages.measuring(planner.roster.add(agent)))
        judge = Judge.of(folder, folder.design.seconds, {})
        earlier, judged = judged, [judge(name) for name in stages.versions]
        goes_on = not earlier or any(is_misplayed(each.case) for each in judged)
        if not (
            goes_on
            or _has_moved(judged, earlier)
            or _has_improved(planner, stages, agent.identity(), before)
        ):
            return Practised(agent, file, before, ends[:stage], settled=True)
    return Practised(agent, file, before, ends, settled=False)
