"""The search of `tune` and `rebalance`: batches of designs, and then a race among the leaders."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import analyse
from experiments.design.model import Outline
from experiments.design.plan import Proposal, make_plan, other_seed
from experiments.running.runner import Runner
from sim.advice import idle_settings
from sim.rules import Rules

FINALISTS, RACE = 8, 4  # how many play again, and at how many times the length

Tables = list[tuple[Lineup, int]]  # each with its games


def is_quick(lineup: Lineup) -> bool:
    """A script, which is tens of times cheaper than `learned`."""
    return max(agent.microseconds() for agent in lineup.agents) < 5


def is_slow(lineup: Lineup) -> bool:
    """A searcher or a Python bot, which is dearer than `learned`."""
    return max(agent.microseconds() for agent in lineup.agents) > 10


def without_idle(rules: Rules) -> Rules:
    """The same game, with each setting that can have no effect at its default."""
    return rules.replace(**{key: Rules.model_fields[key].default for key in idle_settings(rules)})


def against_bases(designs: Mapping[str, Rules], tables: Tables) -> Proposal:
    """Each design against its own base game. Vignettes and the card's dials do not change that."""
    outline, bases = Outline("study", "Designs, against their base games"), dict[Rules, str]()
    board = next(iter(designs.values())).board
    for name, rules in designs.items():
        base = without_idle(rules.replace(opinion=False, super_joker=False, board=board))
        if base not in bases:
            bases[base] = f"base of {name}" if bases else "base"
            outline.add(bases[base], base)
        outline.add(name, rules, bases[base])
    return Proposal(outline, tables)


@dataclass(frozen=True)
class Bench:
    """Plays designs and measures them."""

    runner: Runner
    seed: int
    command: str
    metrics: Sequence[str]
    propose: Callable[[Mapping[str, Rules], Tables], Proposal]

    def play(
        self, designs: Mapping[str, Rules], tables: Tables, purpose: int, out: Path | None
    ) -> Analysis:
        """Each `purpose` has its own deals. Games that are kept in `out` are not played twice."""
        if out is None:
            with tempfile.TemporaryDirectory(prefix="caid-tune-") as scratch:
                return self.play(designs, tables, purpose, Path(scratch))
        proposal, seed = self.propose(designs, tables), other_seed(self.seed, purpose)
        plan = make_plan(proposal, seed=seed, record=0, command=["caid", self.command])
        folder, seconds = self.runner.play(plan, out), plan.design.seconds
        return Analysis(folder, seconds, *analyse(folder, seconds, self.metrics))

    def quiet(self) -> "Bench":
        return replace(self, runner=replace(self.runner, progress=False))


class Scout(Protocol):
    """Chooses the designs to try. An analysis names each by its place in its batch, from "0"."""

    def propose(self) -> Sequence[Rules]:
        """The next batch, or none when the search is over."""

    def learn(self, analysis: Analysis) -> None:
        """How that batch did."""

    def leaders(self) -> Sequence[Rules]:
        """The designs that deserve more games, best first."""


def search(
    scout: Scout, bench: Bench, tables: Tables, keep: Path | None = None
) -> tuple[list[Rules], Analysis | None]:
    """The finalists and their race. With its games kept, a search that was stopped resumes."""
    tried = 0

    def measure(designs: Sequence[Rules], length: int, name: str) -> Analysis:
        named = {str(i): rules for i, rules in enumerate(designs)}
        longer = [(lineup, length * games) for lineup, games in tables]
        # Every batch has new deals, so no design wins by suiting one set of them.
        return bench.play(named, longer, 10 + tried, keep and keep / name)

    while designs := scout.propose():
        scout.learn(measure(designs, 1, f"from-{tried + 1}"))
        tried += len(designs)
    # The best of many noisy trials is partly lucky, so the leaders play again, at more length.
    finalists = list(dict.fromkeys(scout.leaders()))[:FINALISTS]
    return finalists, measure(finalists, RACE, "race") if finalists else None
