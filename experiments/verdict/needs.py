"""The games that a verdict on a version needs, besides that version's own: its companions."""

import copy
import math
from collections.abc import Mapping
from dataclasses import replace

from experiments.plan.lineups import (
    NOVICE,
    alone,
    competent_agents,
    identity_of,
    is_mixed,
    leading_lineups,
)
from experiments.plan.model import Cell, Design, Need, label_of, options_on
from experiments.stats.estimator import FEWEST_GAMES
from experiments.verdict.twins import Twins
from sim.rules import Rules

# The fewest games of an arm and of each of its variants, unless the version itself has fewer.
_FEWEST, _FEWEST_EACH = 120, 80
_BASE_SHARE = 0.25  # of a version's games

# For each version, the lineups that are to play its companions, with their games of that version.
# The leading ones come first.
Players = Mapping[str, Mapping[str, int]]


class Needs:
    """A copy of a design, to which each topic adds what it lacks. Versions share what they can.

    A share is of a version's games, and `scale` multiplies those of the sole holders.
    """

    def __init__(self, design: Design, players: Players, scale: float = 1) -> None:
        self.outline = copy.copy(design.outline)
        for name in ("variants", "groups", "comparisons"):
            setattr(self.outline, name, copy.copy(getattr(design.outline, name)))
        lineups, games = dict(design.lineups), dict(design.games)
        self.design = replace(design, outline=self.outline, lineups=lineups, games=games)
        self.twins = Twins(self.outline)
        self._given, self._players, self._scale = design.games, players, scale

    def add_variant(self, name: str, rules: Rules) -> None:
        self.outline.add(name, rules)
        self.twins.note(name)

    def add_sole_holder(self, group: str, rules: Rules) -> None:
        self.outline.add_sole_holder(group, rules)
        self.outline.note(worth_only=[*self.outline.details.worth_only, group])
        self.twins.note(group)

    def play(self, arm: str, version: str, share: float) -> None:
        """Have a version's lineups play an arm."""
        members = self.outline.members(arm)
        share *= self._scale if arm in self.outline.groups else 1
        for lineup, own in self._players[version].items():
            games = _games(share, own, len(members), self.design.networks(lineup))
            for variant in members:
                self._add(Need(variant, self.design.lineups[lineup], games))

    def play_among_beginners(self, version: str, share: float) -> None:
        """Have the agent of each leading lineup play a version alone among novices."""
        design, lineups = self.design, self._players[version]
        for lineup in leading_lineups(design, list(lineups)):
            if competent_agents(design, lineup) and not is_mixed(design, lineup):
                players = self.outline.rules(version).players
                seats = alone(design.lineups[lineup][0], [identity_of(NOVICE)], players)
                games = _games(share, lineups[lineup], 1, design.networks(lineup))
                self._add(Need(version, seats, games))

    def _add(self, need: Need) -> None:
        if Cell(need.variant, label_of(need.seats)) not in self._given:
            self.design.add(need)


def _games(share: float, own: int, variants: int, networks: int) -> int:
    """For each variant of an arm, where its version plays `own` games at each of some networks."""
    fewest = max(max(_FEWEST, _FEWEST_EACH * variants) / networks, FEWEST_GAMES * variants)
    return math.ceil(max(share * own, min(fewest, own)) / variants)


def without_options(needs: Needs, variant: str) -> None:
    outline, rules = needs.outline, needs.outline.rules(variant)
    if not options_on(rules):
        return
    if not (base := needs.twins.base(variant)):
        base = f"{variant} without options"
        needs.add_variant(base, rules.replace(opinion=False, super_joker=False))
    needs.play(base, variant, _BASE_SHARE)
    if (variant, base) not in outline.comparisons:
        outline.comparisons.append((variant, base))
