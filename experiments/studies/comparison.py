"""The findings of `caid compare`, which plays nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.variants import VariantChanges, variant_changes

_MOST_ANSWERS = 6


@dataclass(frozen=True)
class Findings:
    claims: Claims
    changes: dict[str, list[VariantChanges]]  # for the first few variants, at each table
    others: Sequence[str]  # the remaining variants


def find(analysis: Analysis, variants: Sequence[str]) -> Findings:
    claims = Claims(analysis)
    changes = {
        v: [found for lineup in analysis.tables if (found := variant_changes(claims, lineup, v))]
        for v in variants[:_MOST_ANSWERS]
    }
    return Findings(claims, changes, variants[_MOST_ANSWERS:])
