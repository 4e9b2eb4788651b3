"""A challenger alone in a lineup. Seats rotate, so one who is no better wins exactly par."""

from collections.abc import Iterable
from typing import NamedTuple

from experiments.plan.details import Identity, Seats
from experiments.plan.lineups import alone
from experiments.plan.model import Design, Need, label_of
from experiments.stats.analysis import Analysis
from experiments.stats.estimator import FEWEST_GAMES
from experiments.stats.rows import Level
from experiments.storage.folder import Folder
from sim.rules import Rules

WINS = "agent_win_rate"
PRINTED = " without house rules"  # after a variant's name, for a challenge under those rules


class Challenge(NamedTuple):
    """A row of checks.csv."""

    lineup: str
    variant: str
    challenger: str
    win: float
    low: float
    high: float
    par: float
    games: int

    @property
    def beats_par(self) -> bool:
        return self.games >= FEWEST_GAMES and self.low > self.par


def rules_of(like: Design, variant: str) -> Rules:
    variants = like.outline.variants
    return variants.get(variant) or variants[variant.removesuffix(PRINTED)].without_house_rules


def challenge(
    like: Design, variant: str, challenger: Identity, opponents: Seats, games: int
) -> Need:
    """So many games of a design's variant, with the challenger in one of the lineup's places."""
    return Need(variant, alone(challenger, opponents, rules_of(like, variant).players), games)


def of_challenges(like: Design, needs: Iterable[Need]) -> Design:
    """The design of these challenges, without any whose challenger is the lineup's own agent."""
    mixed = [need for need in needs if any(agent != need.seats[0] for agent in need.seats)]
    return like.beside({need.variant: rules_of(like, need.variant) for need in mixed}, mixed)


def lone_wins(folder: Folder) -> Analysis:
    """Each agent's wins, in a folder that is seen through a design of challenges."""
    return Analysis.of(folder, folder.design.seconds, [WINS])


def lone_win(analysis: Analysis, variant: str, seats: Seats) -> Level | None:
    """The share of the wins that goes to the first of these agents."""
    return analysis.level(label_of(seats), variant, WINS, seats[0]["label"])
