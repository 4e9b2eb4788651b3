"""Practising some rules in stages, until play and the judged figures stop changing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from agents.learned.weights_file import weights_bytes
from agents.selfplay.lineup import Lineup
from agents.spec import AgentSpec, parse_agent
from experiments.results.bench import Bench
from experiments.running.runner import Runner
from experiments.running.warm import Need, warm
from experiments.stats.estimator import FEWEST_GAMES, margin_of
from experiments.storage.files import write_files, writing_to
from experiments.training import checkpoint
from experiments.training.curve import spread_wins
from experiments.training.learning import learn
from experiments.training.trainer import STEP_GAMES, TRAINING_SEED, Course
from experiments.verdict.changes import changes
from experiments.verdict.judge import Judged
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics.skill import EDGE
from experiments.verdict.trust import stage_folder
from sim.language import say
from sim.rules import Rules

_PURPOSE = 7
_FIRST_STAGE = 25_000  # the most games of it
_DUEL_GAMES = 2  # for each game that measures a stage of one version


@dataclass(frozen=True)
class Stages:
    pupil: AgentSpec
    versions: Mapping[str, Rules]  # those that are judged
    mix: Mapping[Rules, float]  # those that are practised, each with its share
    budget: int
    measuring_games: int  # of each version, after each stage
    seed: int

    @property
    def ends(self) -> list[int]:
        """The games practised after each stage. Each doubles them, since play settles slowly."""
        ends = [max(self.budget // STEP_GAMES, 2)]
        while ends[0] > 1 and (len(ends) < 3 or ends[0] * STEP_GAMES > _FIRST_STAGE):
            ends.insert(0, ends[0] // 2)
        return [steps * STEP_GAMES for steps in ends]

    def course(self, start: AgentSpec, games: int, stage: int) -> Course:
        rules, seed = next(iter(self.versions.values())), (self.seed + stage) % TRAINING_SEED
        return Course(rules, "rules", start, None, games, seed, self.mix)

    @property
    def name(self) -> str:
        """Equal for two that give the same weights and the same games."""
        course = checkpoint.stamp(self.course(self.pupil, self.budget, 0))
        return checkpoint.digest([course, list(self.versions), self.measuring_games])[:8]


def _trained(course: Course, path: Path, runner: Runner, purpose: str) -> AgentSpec:
    saved = path.with_suffix(".checkpoint")
    if not path.exists():
        with writing_to(path.parent):
            weights = learn(course, runner, saved, purpose).weights
            write_files({path: weights_bytes(weights, checkpoint.stamp(course))}, durable=True)
            saved.unlink()
    return parse_agent(f"learned:weights={path.name}", path.parent)


def _has_improved(stages: Stages, now: AgentSpec, before: AgentSpec, runner: Runner) -> bool:
    """Whether it clearly beats a table of its earlier self, over all the versions."""
    games = max(_DUEL_GAMES * stages.measuring_games // len(stages.versions), FEWEST_GAMES)
    warm(["learned"], Need.PLAYING)

    def edge(rules: Rules) -> np.ndarray:
        count = -(-games // (2 * rules.players)) * 2 * rules.players
        wins = spread_wins(runner, rules, now, before, TRAINING_SEED - 1, range(1, count + 1))
        return wins - 1 / rules.players

    edges = np.concatenate([edge(rules) for rules in stages.versions.values()])
    return edges.mean() > margin_of(edges.std(ddof=1) / np.sqrt(len(edges)), len(edges))


def _has_moved(now: list[Judged], before: list[Judged]) -> bool:
    looks = sum(len(each.figures) for each in now)
    return any(changes(old, new, looks) for old, new in zip(before, now, strict=True))


def practise(stages: Stages, path: Path, runner: Runner) -> tuple[AgentSpec, list[int], bool]:
    """The last stage's player, the games after each stage, and whether play had settled."""
    figures = [key for key in FIGURES if key != EDGE.key]
    bench = Bench(replace(runner, progress=False), stages.seed, {}, figures)
    agent, judged, ends = stages.pupil, list[Judged](), stages.ends
    for stage, end in enumerate(ends, 1):
        out = stage_folder(path, stages.name, stage)
        course = stages.course(agent, end - [0, *ends][stage - 1], stage)
        purpose = say("to practise these rules (stage {n} of at most {m})", n=stage, m=len(ends))
        before, agent = agent, _trained(course, out.with_suffix(".weights"), runner, purpose)
        table = [(Lineup((agent,)), stages.measuring_games)]
        earlier, judged = judged, bench.play(stages.versions, table, _PURPOSE, out)
        if earlier and not (
            _has_moved(judged, earlier) or _has_improved(stages, agent, before, runner)
        ):
            return agent, ends[:stage], True
    return agent, ends, False
