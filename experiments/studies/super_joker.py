"""Pricing the Super Joker and each of its effects."""

import itertools
from dataclasses import dataclass

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Change, Claims, effects_of
from experiments.analysis.dominance import Dominance, dominance
from experiments.analysis.lengths import LENGTHS, AddedLength, added_length
from experiments.analysis.rows import Effect
from experiments.analysis.skill import Agreement, Figure, agreement_tests, agreements
from experiments.design.model import Cell, Outline
from experiments.design.plan import Proposal
from experiments.studies.main_table import each, led_by_learned
from sim.rules import EFFECTS, Rules

GAMES, SEARCH_GAMES, RECORD = 10_000, 300, 200
# Taking one effect away changes little, so the headlines need more games than the rest.
HEADLINE_GAMES, LEARNED_GAMES = 3_000, 1_000
BALLOT_VALUES = range(1, 6)
WORTH = "holder_win_rate"
# Searchers and other trainings give a second opinion on the card and on each effect alone.
CHECKED = ("one_card", *(f"one_only_{effect}" for effect in EFFECTS))
TAKEN_AWAY = tuple(f"one_without_{effect}" for effect in EFFECTS)


def propose(rules: Rules) -> Proposal:
    outline = Outline("super-joker", "What the Super Joker is worth")
    full = rules.replace(super_joker=True, super_joker_seats=None, super_joker_effects=EFFECTS)
    outline.add("base", full.replace(super_joker=False))

    def price(name: str, priced: Rules, against: str | None = None) -> None:
        """One holder shows the worth; a whole table shows the minutes."""
        outline.add(f"all_{name}", priced, f"all_{against}" if against else "base")
        outline.add_sole_holder(f"one_{name}", priced, f"one_{against}" if against else "base")

    price("card", full)
    for effect in EFFECTS:
        price(f"only_{effect}", full.replace(super_joker_effects=[effect]))
    for effect in EFFECTS:
        rest = [other for other in EFFECTS if other != effect]
        price(f"without_{effect}", full.replace(super_joker_effects=rest), "card")
    for value in BALLOT_VALUES:
        valued = full.replace(super_ballot_value=value)
        price(f"ballot_{value}", valued)
        alone = valued.replace(super_joker_effects=["ballot"])
        outline.add_sole_holder(f"one_only_ballot_{value}", alone, "base")
    outline.comparisons += [
        (f"one_only_{a}", f"one_only_{b}") for a, b in itertools.combinations(EFFECTS, 2)
    ]
    overrides = {"super_joker", "super_joker_seats", "super_joker_effects"}
    searched = {variant for arm in ("base", *CHECKED) for variant in outline.members(arm)}
    shares = {Cell(variant, "montecarlo"): 0 for variant in outline.variants.keys() - searched}
    lineups = [(Lineup.parse("greedy"), GAMES), (Lineup.parse("montecarlo"), SEARCH_GAMES)]
    return led_by_learned(
        Proposal(outline, lineups, overrides, record=RECORD, shares=shares),
        each(outline, outline.variants, LEARNED_GAMES)
        | each(outline, ["base", *CHECKED, *TAKEN_AWAY], HEADLINE_GAMES),
        each(outline, ["base", "all_card", *CHECKED], LEARNED_GAMES),
    )


@dataclass(frozen=True)
class Prices:
    """What one table makes of the card. Worth is the change in a sole holder's win rate."""

    lineup: str
    card: Change | None
    length: AddedLength | None  # when everyone holds it
    alone: dict[str, Change]  # by effect, as the card's only one
    without: dict[str, Change]  # by effect, taken from the whole card
    dominance: Dominance | None
    ballot_alone: dict[int, Effect]  # by the ballot's value
    card_by_ballot: dict[int, Effect]


@dataclass(frozen=True)
class Findings:
    claims: Claims
    prices: list[Prices]
    agreements: list[Agreement]


def _duels(analysis: Analysis, lineup: str) -> dict[tuple[str, str], Effect]:
    """The worth of one effect alone over that of another."""
    return {
        (a, b): row
        for a, b in itertools.combinations(EFFECTS, 2)
        if (row := analysis.effect(lineup, f"one_only_{a}", WORTH, reference=f"one_only_{b}"))
    }


def _prices(claims: Claims, lineup: str) -> Prices:
    analysis = claims.analysis

    def by_effect(name: str) -> dict[str, Change]:
        return {e: found for e in EFFECTS if (found := claims.change(lineup, f"{name}_{e}", WORTH))}

    def by_value(name: str) -> dict[int, Effect]:
        rows = {n: analysis.effect(lineup, f"{name}_{n}", WORTH) for n in BALLOT_VALUES}
        return {n: row for n, row in rows.items() if row}

    alone, without = by_effect("one_only"), by_effect("one_without")
    duels = {pair: claims.judge([row]) for pair, row in _duels(analysis, lineup).items()}
    complete = len(alone) == len(EFFECTS)
    return Prices(
        lineup,
        card=claims.change(lineup, "one_card", WORTH),
        length=added_length(claims, lineup, "all_card"),
        alone=alone,
        without=without,
        dominance=dominance(claims, alone, without, duels) if complete else None,
        ballot_alone=by_value("one_only_ballot"),
        card_by_ballot=by_value("one_ballot"),
    )


def find(analysis: Analysis) -> Findings:
    tables, figures = analysis.tables, [Figure(arm, WORTH) for arm in CHECKED]
    priced = [*CHECKED, *TAKEN_AWAY]
    headlines = [
        *effects_of(analysis, tables, priced, [WORTH]),
        *effects_of(analysis, tables, ["all_card"], LENGTHS),
        *(row for lineup in tables for row in _duels(analysis, lineup).values()),
    ]
    claims = Claims(analysis, headlines, agreement_tests(analysis, figures))
    return Findings(
        claims,
        [_prices(claims, lineup) for lineup in analysis.kinds_of_table],
        agreements(claims, figures),
    )
