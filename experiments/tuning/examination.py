"""The games that give a design the figures of a verdict."""

import itertools
from collections.abc import Collection, Mapping

from agents.selfplay.lineup import Lineup
from agents.spec import parse_agent
from experiments.analysis.analysis import NOVICE
from experiments.analysis.cures import FIGURES, SKILL, STRENGTH
from experiments.analysis.effects import WORTH_ONLY
from experiments.design.model import Cell, Outline
from experiments.design.plan import Proposal
from experiments.studies.options import rival_effects
from experiments.tuning.search import Tables, against_bases, without_idle
from sim.rules import Rules

# As shares of a design's own games: its base game's and the skill table's, and each effect's.
_ASIDE, _EFFECT, _FEWEST = 0.1, 0.25, 120


def examination(
    designs: Mapping[str, Rules], tables: Tables, figures: Collection[str] = FIGURES
) -> Proposal:
    """The effects' strength and skill take games of their own, so only if they are asked for."""
    outline = against_bases(designs, tables).outline
    bases, players = outline.variants.keys() - designs.keys(), outline.rules("base").players
    if STRENGTH in figures:
        _add_effects_alone(outline, designs)
    alone = [member for members in outline.groups.values() for member in members]
    shares: dict[Cell, float] = {}
    for lineup, games in tables:
        least = min(_FEWEST / games, 1.0)
        shares |= {Cell(name, lineup.label): max(_ASIDE, least) for name in bases}
        shares |= {Cell(name, lineup.label): _EFFECT / players for name in alone}
    (lead, games), lineups = tables[0], list(tables)
    mixed = Lineup((lead.agents[0], *[parse_agent(NOVICE)] * (players - 1)))
    if SKILL in figures:
        lineups.append((mixed, max(round(_ASIDE * games), min(_FEWEST, games))))
        shares |= {Cell(name, mixed.label): 0 for name in (*bases, *alone)}
    return Proposal(outline, lineups, shares=shares)


def _add_effects_alone(outline: Outline, designs: Mapping[str, Rules]) -> None:
    """Designs that differ only in another effect's dials share these games."""
    groups, duels = dict[Rules, str](), dict[tuple[str, str], None]()
    for name, rules in designs.items():
        own, plain = [], rules.replace(opinion=False, super_joker_seats=None)  # as in a study
        for effect in rival_effects(rules) if rules.holders else ():
            card = without_idle(plain.replace(super_joker_effects=[effect]))
            if card not in groups:
                groups[card] = f"{name}_only_{effect}"
                outline.add_sole_holder(groups[card], card)
            own.append(groups[card])
        duels |= dict.fromkeys(itertools.combinations(own, 2))
    outline.comparisons += duels
    outline.notes[WORTH_ONLY] = list(groups.values())
