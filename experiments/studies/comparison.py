"""The findings of `caid compare`, which plays nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims, effects_of
from experiments.analysis.variants import HEADLINE_METRICS, VariantChanges, variant_changes

_MOST_ANSWERS = 6


@dataclass(frozen=True)
class Findings:
    claims: Claims
    changes: dict[str, list[VariantChanges]]  # for the first few variants, at each table
    others: Sequence[str]  # the remaining variants


def find(analysis: Analysis, variants: Sequence[str]) -> Findings:
    first = variants[:_MOST_ANSWERS]
    claims = Claims(analysis, effects_of(analysis, analysis.tables, first, HEADLINE_METRICS))
    changes = {
        v: [found for lineup in analysis.tables if (found := variant_changes(claims, lineup, v))]
        for v in first
    }
    return Findings(claims, changes, variants[_MOST_ANSWERS:])
