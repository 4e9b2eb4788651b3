"""Playing versions of the rules into a search's store, and judging them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from agents.selfplay.lineup import Lineup
from experiments.plan.lineups import LEARNED, identity_of
from experiments.plan.model import Design
from experiments.plan.panels import SHIPPED
from experiments.plan.plan import seats_of
from experiments.questions.challengers import play_challengers
from experiments.questions.verdicts import play_earlier_stages
from experiments.running.planner import Planner
from experiments.verdict.companions import LineupGames, of_versions
from experiments.verdict.judge import Judge, Judged
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topics.effects import USE
from sim.rules import Rules

Lineups = Sequence[tuple[Lineup, int]]  # each with its games, the leading one first


def seated(lineups: Lineups) -> list[LineupGames]:
    """The shipped trainings share the games of `learned`."""
    found = []
    for lineup, games in lineups:
        if lineup.label == LEARNED:
            found += [LineupGames([identity_of(n)], -(-games // len(SHIPPED))) for n in SHIPPED]
        else:
            found.append(LineupGames(seats_of(lineup), games))
    return found


@dataclass(frozen=True)
class Judging:
    planner: Planner
    thresholds: Mapping[str, float]
    figures: Collection[str] = tuple(FIGURES)
    checks: bool = False  # without them it gives figures, and no status
    prices_card: bool = False  # the whole of it, wherever its effects are priced

    def design(
        self, versions: Mapping[str, Rules], lineups: Sequence[LineupGames], seed: int
    ) -> Design:
        like = replace(self.planner.store.design, seed=seed)
        return of_versions(like, versions, lineups, self.figures, prices_card=self.prices_card)

    def play(self, versions: Mapping[str, Rules], lineups: Lineups, seed: int) -> list[Judged]:
        """Each version, as these lineups play it on the deals of this seed."""
        return self.judge(self.design(versions, seated(lineups), seed), list(versions))

    def judge(self, design: Design, versions: Sequence[str]) -> list[Judged]:
        folder = self.planner.play(design)
        play_earlier_stages(self.planner, design)
        if self.checks:
            play_challengers(self.planner, folder, versions, thorough=USE.key in self.figures)
        judge = Judge.of(folder, design.seconds, self.thresholds)
        return [judge(name) for name in versions]
