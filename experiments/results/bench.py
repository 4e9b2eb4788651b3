"""Playing versions of the rules, and judging them."""

import itertools
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.plan import Games, Plan, Proposal, make_plan, other_seed
from experiments.results.challenging import play_checks
from experiments.running.runner import Runner
from experiments.stats.analysis import Analysis
from experiments.verdict.judge import METRICS, Judge, Judged
from experiments.verdict.needs import Needs, among_beginners, sole_holder
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics import TOPICS
from experiments.verdict.topics.effects import STRENGTH, USE, rival_effects
from sim.rules import Rules

Tables = list[tuple[Lineup, int]]  # each with its games, the leading one first
_METRICS = (*METRICS, "truncated")
_HOLDER_SHARE = 0.5  # of a version's games


class Ask(NamedTuple):
    """A version to play."""

    rules: Rules
    figures: Collection[str]  # a topic that takes games of its own gets them only for these
    share: float = 1.0  # of each table's games
    second_opinions: bool = True  # if not, only the leading table plays it
    arms: int = 1  # times the usual games, for those that its topics take


def proposal(asks: Mapping[str, Ask], tables: Tables, prices_card: bool = False) -> Proposal:
    variants = {name: ask.rules for name, ask in asks.items()}
    needs = Needs(Outline("study", "Versions of the rules", variants))
    for topic, (name, ask) in itertools.product(TOPICS, asks.items()):
        if topic.needs and any(figure.key in ask.figures for figure in topic.figures):
            topic.needs(needs, name)
    for name, ask in asks.items():
        if prices_card and STRENGTH.key in ask.figures and rival_effects(ask.rules):
            needs.add_sole_holder(sole_holder(name), ask.rules, name, _HOLDER_SHARE)
    lineups: list[tuple[Lineup, Games]] = []
    for lineup, games in tables:
        played = [name for name, ask in asks.items() if ask.second_opinions or not lineups]
        counts = {name: math.ceil(games * asks[name].share) for name in played}
        for arm, (version, share) in needs.arms.items():
            if version in played:
                counts |= needs.games(arm, share * asks[version].arms, counts[version])
        if counts:
            lineups.append((lineup, counts))
    if shares := needs.among_beginners:
        (lead, own), players = lineups[0], next(iter(variants.values())).players
        counts = {name: needs.games(name, share, own[name])[name] for name, share in shares.items()}
        lineups.append((among_beginners(lead, players), counts))
    return Proposal(needs.outline, lineups)


@dataclass(frozen=True)
class Bench:
    runner: Runner
    seed: int
    thresholds: Mapping[str, float]
    figures: Collection[str] = tuple(FIGURES)
    checks: bool = False  # without them it gives figures, and no status
    prices_card: bool = False  # the whole of it, wherever its effects are priced

    def play(
        self, versions: Mapping[str, Rules], tables: Tables, purpose: int, out: Path
    ) -> list[Judged]:
        """Games that are kept in `out` are not played twice."""
        return self.judge(self.plan(versions, tables, purpose), list(versions), out)

    def plan(self, versions: Mapping[str, Rules], tables: Tables, purpose: int) -> Plan:
        """Each `purpose` has its own deals."""
        asks = {name: Ask(rules, self.figures) for name, rules in versions.items()}
        proposed = proposal(asks, tables, self.prices_card)
        return make_plan(proposed, seed=other_seed(self.seed, purpose), record=0)

    def judge(self, plan: Plan, versions: list[str], out: Path) -> list[Judged]:
        folder = self.runner.play(plan, out)
        if self.checks:
            thresholds = self.thresholds if USE.key in self.figures else None
            play_checks(folder, plan, versions, self.runner, thresholds)
        analysis = Analysis.of(folder, plan.design.seconds, _METRICS)
        judge = Judge(analysis, self.thresholds, list(plan.lineups))
        return [judge(name) for name in versions]
