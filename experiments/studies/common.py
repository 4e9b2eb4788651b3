"""The variants and lineups that several shipped studies play."""

import itertools
from collections.abc import Mapping

from agents.selfplay.lineup import Lineup
from experiments.plan.model import Outline
from experiments.plan.panels import shared_out
from experiments.plan.plan import Games
from experiments.verdict.topics.effects import rival_effects
from experiments.verdict.twins import priced_with_opinion
from sim.rules import Rules


def add_options(outline: Outline, rules: Rules, suffix: str = "") -> None:
    """The options off, alone and together, and a sole holder of the Super Joker."""
    base = rules.replace(opinion=False, super_joker=False)
    reference = f"base{suffix}"
    outline.add(reference, base)
    outline.add(f"opinion{suffix}", base.replace(opinion=True), reference)
    outline.add(f"super_joker{suffix}", base.replace(super_joker=True), reference)
    outline.add(f"both{suffix}", base.replace(opinion=True, super_joker=True), reference)
    outline.add_sole_holder(f"sole_holder{suffix}", base, reference)


def add_effects_alone(
    outline: Outline, rules: Rules, prefix: str, suffix: str = "", reference: str | None = None
) -> list[str]:
    """A sole holder of each effect alone, against one of each other effect. Returns the groups."""
    opinion = priced_with_opinion(rules.replace(opinion=True))
    rules = rules.replace(opinion=opinion, super_joker=True, super_joker_seats=None)
    groups = {prefix + effect + suffix: effect for effect in rival_effects(rules)}
    for group, effect in groups.items():
        outline.add_sole_holder(group, rules.replace(super_joker_effects=[effect]), reference)
    outline.comparisons += itertools.combinations(groups, 2)
    outline.note(worth_only=[*outline.details.worth_only, *groups])
    return list(groups)


def lineups(learned: Games, others: Mapping[str, Games]) -> list[tuple[Lineup, Games]]:
    """The shipped trainings share the games of `learned`."""
    return [
        *shared_out(learned),
        *((Lineup.parse(names), games) for names, games in others.items()),
    ]
