"""The search of `tune` and `rebalance`: batches of designs, and then a race among the leaders."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.effects import analyse
from experiments.design.model import Cell, Outline
from experiments.design.plan import Proposal, make_plan, other_seed
from experiments.running.runner import Runner
from sim.advice import idle_settings
from sim.rules import Rules

_FINALISTS, RACE = 8, 4  # how many play again, and at how many times the length


def against_bases(designs: Mapping[str, Rules]) -> Outline:
    """Each design against its own base game. Vignettes and the card's dials do not change that."""
    outline, bases = Outline("study", "Designs, against their base games"), dict[Rules, str]()
    board = next(iter(designs.values())).board
    for name, rules in designs.items():
        base = rules.replace(opinion=False, super_joker=False, board=board)
        base = base.replace(**{key: Rules.model_fields[key].default for key in idle_settings(base)})
        if base not in bases:
            bases[base] = f"base of {name}" if bases else "base"
            outline.add(bases[base], base)
        outline.add(name, rules, bases[base])
    return outline


@dataclass(frozen=True)
class Bench:
    """Plays designs and measures them."""

    runner: Runner
    seed: int
    command: str
    metrics: Sequence[str]
    base_share: float = 1.0  # of a design's games; a base game gives little but its minutes

    def play(
        self,
        designs: Mapping[str, Rules],
        lineups: list[tuple[Lineup, int]],
        purpose: int,
        out: Path | None,
    ) -> Analysis:
        """Each `purpose` has its own deals. Games that are kept in `out` are not played twice."""
        outline = against_bases(designs)
        bases = outline.variants.keys() - designs.keys()
        shares = {Cell(base, each.label): self.base_share for base in bases for each, _ in lineups}
        return self.play_proposal(Proposal(outline, lineups, shares=shares), purpose, out)

    def play_proposal(self, proposal: Proposal, purpose: int, out: Path | None) -> Analysis:
        if out is None:
            with tempfile.TemporaryDirectory(prefix="caid-tune-") as scratch:
                return self.play_proposal(proposal, purpose, Path(scratch))
        seed = other_seed(self.seed, purpose)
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
    scout: Scout, bench: Bench, lineup: Lineup, games: int, keep: Path | None = None
) -> tuple[list[Rules], Analysis | None]:
    """The finalists and their race. With its games kept, a search that was stopped resumes."""
    tried = 0

    def measure(designs: Sequence[Rules], games: int, name: str) -> Analysis:
        named = {str(i): rules for i, rules in enumerate(designs)}
        # Every batch has new deals, so no design wins by suiting one set of them.
        return bench.play(named, [(lineup, games)], 10 + tried, keep and keep / name)

    while designs := scout.propose():
        scout.learn(measure(designs, games, f"from-{tried + 1}"))
        tried += len(designs)
    # The best of many noisy trials is partly lucky, so the leaders play again, at more length.
    finalists = list(dict.fromkeys(scout.leaders()))[:_FINALISTS]
    return finalists, measure(finalists, RACE * games, "race") if finalists else None
