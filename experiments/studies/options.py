"""The default study: what the two optional rules do."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Change, Claims, effects_of
from experiments.analysis.draws import TRAITS
from experiments.analysis.effects import HELD, WORTH_ONLY
from experiments.analysis.layouts import net_vignettes
from experiments.analysis.lengths import LENGTHS, AddedLength, added_length
from experiments.analysis.luck import GAP, Luck, by_backers, luck
from experiments.analysis.metrics import FAVOURED, OPPOSED
from experiments.analysis.rows import Level
from experiments.analysis.skill import (
    AGENT,
    Agreement,
    Figure,
    Skill,
    agreement_tests,
    agreements,
    skill_or_luck,
    strength_tests,
)
from experiments.design.layouts import has_uneven_points
from experiments.design.model import Cell, Interaction, Outline
from experiments.design.plan import Proposal
from experiments.studies.main_table import MAIN, each, led_by_learned
from sim.rules import EFFECTS, Rules

OPTIONS = ("opinion", "super_joker", "both")
SWITCHES = {"opinion", "super_joker"}
# The main table can rule out a gap of 5 percentage points between parties, and scripted games cost
# little. The rest are second opinions, which need only show a large disagreement.
LEARNED_GAMES, RETRAINED_GAMES, SCRIPTED_GAMES, SEARCH_GAMES = 6_000, 800, 20_000, 240
LEARNED_SKILL_GAMES, SEARCH_SKILL_GAMES = 2_400, 600  # alone among weaker players
# For each seat as a sole holder. The seats' figures are averaged, so each needs fewer games.
SEAT_GAMES, RETRAINED_SEAT_GAMES, SEAT_SHARE = 400, 200, 0.25
SIDE_BY_SIDE: dict[str, Figure] = {  # the effects on which the tables are compared
    "decisions": Figure("both", "decisions"),
    "minutes": Figure("both", "minutes"),
    "opinion_minutes": Figure("opinion", "minutes"),
    "super_joker_minutes": Figure("super_joker", "minutes"),
    "holder": Figure("sole_holder", "holder_win_rate"),
    **{str(effect): Figure(f"one_only_{effect}", "holder_win_rate") for effect in EFFECTS},
    "ballots": Figure("super_joker", "super_ballots"),
    "favoured": Figure("opinion", HELD, FAVOURED),
    "opposed": Figure("opinion", HELD, OPPOSED),
    "first_seat": Figure("both", "seat_win_rate", "1"),
    "interaction_minutes": Figure("interaction", "minutes"),
    "interaction_favoured": Figure("interaction", HELD, FAVOURED),
}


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
    outline: Outline, rules: Rules, name: Callable[[str], str], reference: str | None = None
) -> list[str]:
    """A sole holder of each effect alone, against one of each other effect. Returns the groups."""
    groups = {name(effect): effect for effect in rival_effects(rules)}
    for group, effect in groups.items():
        outline.add_sole_holder(group, rules.replace(super_joker_effects=[effect]), reference)
        outline.added.update(outline.groups[group])
    outline.comparisons += itertools.combinations(groups, 2)
    outline.notes.setdefault(WORTH_ONLY, []).extend(groups)
    return list(groups)


def rival_effects(rules: Rules) -> tuple[str, ...]:
    return rules.super_joker_effects if len(rules.super_joker_effects) > 1 else ()


def propose(rules: Rules) -> Proposal:
    outline = Outline("options", "What the two optional rules do")
    add_options(outline, rules)
    seats = outline.groups["sole_holder"]
    outline.comparisons += [(variant, "base") for variant in seats]
    outline.interactions.append(Interaction("interaction", "base", *OPTIONS))
    effects = add_effects_alone(outline, rules.replace(opinion=False), "one_only_{}".format, "base")
    others = rules.players - 1
    tables = {"novice": SCRIPTED_GAMES, "greedy": SCRIPTED_GAMES, "montecarlo": SEARCH_GAMES}
    mixed = {
        "greedy" + ",novice" * others: SCRIPTED_GAMES,
        "montecarlo" + ",greedy" * others: SEARCH_SKILL_GAMES,
    }
    shares = {Cell(variant, table): SEAT_SHARE for variant in seats for table in tables}
    shares |= {Cell(variant, lineup): 0 for variant in seats for lineup in mixed}
    shares |= {
        Cell(variant, lineup): 0.1 * (lineup == "greedy")
        for variant in outline.added
        for lineup in tables | mixed
    }
    lineups = [(Lineup.parse(names), games) for names, games in (tables | mixed).items()]
    whole, holders = ["base", *OPTIONS], ["sole_holder", *effects]
    return led_by_learned(
        Proposal(outline, lineups, SWITCHES, shares=shares),
        each(outline, whole, LEARNED_GAMES) | each(outline, holders, SEAT_GAMES),
        each(outline, whole, RETRAINED_GAMES) | each(outline, holders, RETRAINED_SEAT_GAMES),
        {MAIN + ",novice" * others: each(outline, whole, LEARNED_SKILL_GAMES)},
    )


@dataclass(frozen=True)
class Findings:
    """Each dict is by table, the main one first."""

    claims: Claims
    length: dict[str, AddedLength]  # with both options
    length_alone: list[AddedLength]  # with each option, at the main table
    favoured: dict[str, Change]  # in how often a vignette's party holds its district
    opposed: dict[str, Change]
    even_board: bool  # every party has the same net vignettes, in districts of the same worth
    parties: dict[str, Change]
    holder: dict[str, Change]
    seats: dict[str, Change]
    length_interaction: dict[str, Change]
    vignette_interaction: dict[str, Change]
    margin: Change | None
    comebacks: Change | None
    luck: list[Luck]  # at the main table
    by_backers: list[Level]
    skill: list[Skill]
    agreements: list[Agreement]


def _claims(analysis: Analysis) -> Claims:
    tables, main = analysis.tables, [analysis.main_table]
    headlines = [
        *effects_of(analysis, tables, ["both"], [*LENGTHS, "seat_win_rate"]),
        *effects_of(analysis, main, OPTIONS[:2], LENGTHS),
        *effects_of(analysis, tables, ["opinion"], [HELD, "party_win_rate"]),
        *effects_of(analysis, tables, ["sole_holder"], ["holder_win_rate"]),
        *effects_of(analysis, tables, ["interaction"], ["minutes", HELD]),
        *effects_of(analysis, main, ["both"], ["winning_margin", "comebacks"]),
        *effects_of(analysis, main, OPTIONS, [GAP]),
        *effects_of(analysis, analysis.lineups, OPTIONS, [AGENT]),
    ]
    others = agreement_tests(analysis, list(SIDE_BY_SIDE.values())) + strength_tests(analysis)
    return Claims(analysis, headlines, others + len(TRAITS))


def find(analysis: Analysis) -> Findings:
    claims, main, tables = _claims(analysis), analysis.main_table, analysis.kinds_of_table

    def change(variant: str, metric: str, subject: str = "") -> dict[str, Change]:
        return {t: found for t in tables if (found := claims.change(t, variant, metric, subject))}

    def any_change(variant: str, metric: str) -> dict[str, Change]:
        return {t: found for t in tables if (found := claims.any_change(t, variant, metric))}

    rules = analysis.outline.rules("opinion")
    return Findings(
        claims,
        length={t: found for t in tables if (found := added_length(claims, t, "both"))},
        length_alone=[found for v in OPTIONS[:2] if (found := added_length(claims, main, v))],
        favoured=change("opinion", HELD, FAVOURED),
        opposed=change("opinion", HELD, OPPOSED),
        even_board=len(set(net_vignettes(rules).values())) == 1
        and not has_uneven_points(rules.board),
        parties=any_change("opinion", "party_win_rate") if rules.board.vignettes else {},
        holder=change("sole_holder", "holder_win_rate"),
        seats=any_change("both", "seat_win_rate"),
        length_interaction=change("interaction", "minutes"),
        vignette_interaction=change("interaction", HELD, FAVOURED),
        margin=claims.change(main, "both", "winning_margin"),
        comebacks=claims.change(main, "both", "comebacks"),
        luck=luck(claims, main, OPTIONS),
        by_backers=by_backers(claims, main),
        skill=skill_or_luck(claims, OPTIONS[::-1]),
        agreements=agreements(claims, list(SIDE_BY_SIDE.values())),
    )
