"""The games that a verdict on a version needs, besides that version's own."""

import copy
import math

from agents.selfplay.lineup import Lineup
from agents.spec import parse_agent
from experiments.plan.lineups import NOVICE
from experiments.plan.model import WORTH_ONLY, Outline, options_on
from experiments.verdict.twins import Twins
from sim.rules import Rules

# The fewest games of an arm and of each of its variants, unless the version itself has fewer.
_FEWEST, _FEWEST_EACH = 120, 80
_BASE_SHARE = 0.25  # of a version's games


def sole_holder(version: str) -> str:
    """The group in which each seat in turn holds that version's only card, with all its effects."""
    return f"{version} sole holder"


class Needs:
    """Each topic adds what it lacks. Versions share whatever they can."""

    def __init__(self, outline: Outline) -> None:
        self.outline = copy.copy(outline)
        for name in ("variants", "groups", "comparisons", "notes"):
            setattr(self.outline, name, copy.copy(getattr(outline, name)))
        self.twins = Twins(self.outline)
        self.arms: dict[str, tuple[str, float]] = {}  # each with its version, and share of games
        self.among_beginners: dict[str, float] = {}  # versions, each with its share

    def add(self, arm: str, version: str, share: float) -> None:
        self.twins.note(arm)
        self.arms[arm] = version, share

    def add_sole_holder(self, group: str, rules: Rules, version: str, share: float) -> None:
        self.outline.add_sole_holder(group, rules)
        self.outline.notes[WORTH_ONLY] = [*self.outline.notes.get(WORTH_ONLY, ()), group]
        self.add(group, version, share)

    def games(self, arm: str, share: float, own_games: int) -> dict[str, int]:
        """For each variant of an arm, where its version plays `own_games`."""
        variants = len(self.outline.members(arm))
        total = max(share * own_games, min(max(_FEWEST, _FEWEST_EACH * variants), own_games))
        return self.outline.each(math.ceil(total / variants), arm)


def among_beginners(table: Lineup, players: int) -> Lineup:
    return Lineup((table.agents[0], *[parse_agent(NOVICE)] * (players - 1)))


def without_options(needs: Needs, variant: str) -> None:
    outline, rules = needs.outline, needs.outline.rules(variant)
    if not options_on(rules):
        return
    if not (base := needs.twins.base(variant)):
        base = f"{variant} without options"
        outline.add(base, rules.replace(opinion=False, super_joker=False))
        needs.add(base, variant, _BASE_SHARE)
    if (variant, base) not in outline.comparisons:
        outline.comparisons.append((variant, base))
