"""Playing versions of the rules, and judging them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Games, Plan, Proposal, make_plan, other_seed
from experiments.results.challenging import play_checks
from experiments.running.runner import Runner
from experiments.stats.analysis import Analysis
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.verdict.judge import METRICS, Judge, Judged
from experiments.verdict.needs import Needs, among_beginners
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics import TOPICS
from experiments.verdict.topics.effects import USE
from sim.rules import Rules

Tables = list[tuple[Lineup, int]]  # each with its games, the leading one first
_METRICS = (*METRICS, *SUPER_JOKER_COLUMNS, "truncated")


def _proposal(versions: Mapping[str, Rules], tables: Tables, figures: Collection[str]) -> Proposal:
    """A topic that takes games of its own gets them only if one of its figures is asked for."""
    needs = Needs(Outline("study", "Versions of the rules", dict(versions)))
    for topic in TOPICS:
        if topic.needs and any(figure.key in figures for figure in topic.figures):
            for name in versions:
                topic.needs(needs, name)
    lineups: list[tuple[Lineup, Games]] = []
    for lineup, games in tables:
        counts = dict.fromkeys(versions, games)
        for arm, (_, share) in needs.arms.items():
            counts |= needs.games(arm, share, games)
        lineups.append((lineup, counts))
    if shares := needs.among_beginners:
        (lead, games), players = tables[0], next(iter(versions.values())).players
        counts = {name: needs.games(name, share, games)[name] for name, share in shares.items()}
        lineups.append((among_beginners(lead, players), counts))
    return Proposal(needs.outline, lineups)


@dataclass(frozen=True)
class Bench:
    runner: Runner
    seed: int
    thresholds: Mapping[str, float]
    figures: Collection[str] = tuple(FIGURES)
    checks: bool = False  # without them it gives figures, and no status

    def play(
        self, versions: Mapping[str, Rules], tables: Tables, purpose: int, out: Path
    ) -> list[Judged]:
        """Games that are kept in `out` are not played twice."""
        return self.judge(self.plan(versions, tables, purpose), list(versions), out)

    def plan(self, versions: Mapping[str, Rules], tables: Tables, purpose: int) -> Plan:
        """Each `purpose` has its own deals."""
        proposal = _proposal(versions, tables, self.figures)
        return make_plan(proposal, seed=other_seed(self.seed, purpose), record=0)

    def judge(self, plan: Plan, versions: list[str], out: Path) -> list[Judged]:
        folder = self.runner.play(plan, out)
        if self.checks:
            rare_below = (
                self.thresholds.get(USE.key, USE.limit) if USE.key in self.figures else None
            )
            play_checks(folder, plan, versions, self.runner, rare_below)
        analysis = Analysis.of(folder, plan.design.seconds, _METRICS)
        judge = Judge(analysis, self.thresholds, list(plan.lineups))
        return [judge(name) for name in versions]
