"""The findings of a study file, whose variants could be anything."""

from dataclasses import dataclass

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims, effects_of
from experiments.analysis.skill import (
    Agreement,
    Figure,
    Skill,
    agreement_tests,
    agreements,
    skill_or_luck,
    strength_tests,
)
from experiments.analysis.variants import (
    HEADLINE_METRICS,
    VariantChanges,
    by_added_length,
    variant_changes,
)

_MOST_ANSWERS = 8


@dataclass(frozen=True)
class Findings:
    claims: Claims
    ranked: list[str]  # every compared variant, from the one that changes the length most
    changes: dict[str, list[VariantChanges]]  # for the first few of them, at each lineup
    skill: list[Skill]
    agreements: list[Agreement]


def largest(analysis: Analysis, ranked: list[str], n: int) -> list[str]:
    """The first `n` ranked variants, in the study's own order."""
    chosen = set(ranked[:n])
    return [variant for variant, _ in analysis.outline.comparisons if variant in chosen]


def _figures(variants: list[str]) -> list[Figure]:
    return [Figure(v, metric) for v in variants for metric in ("minutes", "holder_win_rate")]


def find(analysis: Analysis) -> Findings:
    ranked = by_added_length(analysis)
    variants = largest(analysis, ranked, _MOST_ANSWERS)
    # The variants that are spelt out were picked by their figures, so all of them count.
    claims = Claims(
        analysis,
        effects_of(analysis, analysis.lineups, ranked, HEADLINE_METRICS),
        agreement_tests(analysis, _figures(ranked)) + strength_tests(analysis),
    )
    changes = {
        v: [found for lineup in analysis.lineups if (found := variant_changes(claims, lineup, v))]
        for v in variants
    }
    return Findings(
        claims,
        ranked,
        changes,
        skill_or_luck(claims, variants),
        agreements(claims, _figures(variants)),
    )
