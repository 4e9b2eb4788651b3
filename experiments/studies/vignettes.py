"""Pricing one vignette, and how much whole layouts favour a party."""

import random
from dataclasses import dataclass

from agents.selfplay.lineup import Lineup
from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Change, Claims
from experiments.analysis.effects import HELD
from experiments.analysis.layouts import BACKER, Advantage, Spread, advantages, spread
from experiments.analysis.metrics import FAVOURED, OPPOSED, district_subject
from experiments.analysis.rows import Effect
from experiments.design.layouts import even_layout, lopsided_layout
from experiments.design.model import Outline
from experiments.design.plan import Proposal
from experiments.studies.main_table import each, led_by_learned
from sim.board import is_the_banks
from sim.rules import Rules

GAMES, RECORD, LAYOUTS = 20_000, 200, 20
LEARNED_GAMES, RETRAINED_GAMES = 2_000, 500
KINDS = {"even": even_layout, "lopsided": lopsided_layout}
SIGNS = {"+1": "plus", "-1": "minus"}
DISTRICT = "district_hold_rate"


def propose(rules: Rules) -> Proposal:
    outline = Outline("vignettes", "What the vignettes are worth")
    board, on = rules.board, rules.replace(opinion=True)
    outline.add("base", rules.replace(opinion=False))
    outline.add("opinion", on, "base")
    if banks := next(filter(is_the_banks, board.vignettes), None):
        alone = board.with_vignettes({banks: board.vignettes[banks]})
        outline.add("banks_alone", on.replace(board=alone), "base")
    for name in board.names:
        for sign, word in SIGNS.items():
            # With no other vignette the parties are alike, so the first stands for them all.
            alone = board.with_vignettes({name: (rules.parties[0], int(sign))})
            outline.add(f"{word}_{name}", on.replace(board=alone), "base")
    for word in SIGNS.values():
        outline.groups[f"any_{word}"] = [f"{word}_{name}" for name in board.names]
        outline.comparisons.append((f"any_{word}", "base"))
    for kind, layout in KINDS.items():
        for i in range(1, LAYOUTS + 1):
            outline.add(
                f"{kind}_{i}",
                on.replace(board=layout(board, rules.parties, random.Random(f"{kind} {i}"))),
            )
    return led_by_learned(
        Proposal(outline, [(Lineup.parse("greedy"), GAMES)], {"opinion"}, record=RECORD),
        each(outline, outline.variants, LEARNED_GAMES),
        each(outline, ["base", *outline.groups], RETRAINED_GAMES),
    )


@dataclass(frozen=True)
class Worth:
    """What a lone vignette does to its party."""

    held: Change  # in how often it holds the district
    backer: Change  # in the win rate of the player who backs it


@dataclass(frozen=True)
class Prices:
    """What one table makes of the vignettes."""

    lineup: str
    average: dict[str, Worth]  # by sign, over the districts
    held: dict[str, dict[str, Effect]]  # by sign, then by district
    backer: dict[str, dict[str, Effect]]
    banks: Worth | None
    spreads: dict[str, Spread | None]  # by kind of layout
    advantages: dict[str, list[Advantage]]

    @property
    def evenness_matters(self) -> bool:
        even, lopsided = self.spreads["even"], self.spreads["lopsided"]
        return bool(even and lopsided and lopsided.low > even.high)


@dataclass(frozen=True)
class Findings:
    claims: Claims
    prices: dict[str, Prices]  # by table


def layouts(kind: str) -> list[str]:
    return [f"{kind}_{i}" for i in range(1, LAYOUTS + 1)]


def _alone(analysis: Analysis, lineup: str, variant: str, metric: str) -> Effect | None:
    """The effect of a variant's only vignette on its district, or on its party's backer."""
    if variant not in analysis.outline.variants:
        return None
    ((district, (party, _)),) = analysis.outline.rules(variant).board.vignettes.items()
    return analysis.effect(
        lineup, variant, metric, district_subject(district, party) if metric == DISTRICT else party
    )


def _headlines(analysis: Analysis, lineup: str) -> dict[str, list[Effect]]:
    """The two effects of a `Worth`, for each sign and for the Banks."""
    party = analysis.outline.rules("base").parties[0]
    found = {"banks": [_alone(analysis, lineup, "banks_alone", m) for m in (DISTRICT, BACKER)]}
    for sign, word in SIGNS.items():
        found[sign] = [
            analysis.effect(lineup, f"any_{word}", HELD, FAVOURED if int(sign) > 0 else OPPOSED),
            analysis.effect(lineup, f"any_{word}", BACKER, party),
        ]
    return {name: list(filter(None, rows)) for name, rows in found.items() if all(rows)}


def _prices(claims: Claims, lineup: str) -> Prices:
    analysis = claims.analysis
    rules = analysis.outline.rules("base")

    def by_district(metric: str) -> dict[str, dict[str, Effect]]:
        return {
            sign: {
                name: row
                for name in rules.board.names
                if (row := _alone(analysis, lineup, f"{word}_{name}", metric))
            }
            for sign, word in SIGNS.items()
        }

    worth = {
        name: Worth(claims.judge([held]), claims.judge([backer]))
        for name, (held, backer) in _headlines(analysis, lineup).items()
    }
    return Prices(
        lineup,
        average={sign: worth[sign] for sign in SIGNS if sign in worth},
        held=by_district(DISTRICT),
        backer=by_district(BACKER),
        banks=worth.get("banks"),
        spreads={kind: spread(analysis, lineup, layouts(kind)) for kind in KINDS},
        advantages={kind: advantages(analysis, lineup, layouts(kind)) for kind in KINDS},
    )


def find(analysis: Analysis) -> Findings:
    pairs = [pair for lineup in analysis.tables for pair in _headlines(analysis, lineup).values()]
    claims = Claims(analysis, [effect for pair in pairs for effect in pair])
    return Findings(claims, {lineup: _prices(claims, lineup) for lineup in analysis.kinds_of_table})
