"""What a variant does to length and to win rates, when it could be anything."""

from dataclasses import dataclass

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Change, Claims
from experiments.analysis.effects import WIN_RATES
from experiments.analysis.lengths import LENGTHS, AddedLength, added_length
from experiments.analysis.rows import PAR

HEADLINE_METRICS = (*LENGTHS, *WIN_RATES)  # those that `variant_changes` judges


@dataclass(frozen=True)
class VariantChanges:
    length: AddedLength
    holder: Change | None
    win_rates: tuple[Change, ...]  # of the parties, the seats and, at a mixed table, the agents
    against_par: bool  # the tables differ in size, so win rates are set against 1/players
    paired: bool


def variant_changes(claims: Claims, lineup: str, variant: str) -> VariantChanges | None:
    if not (length := added_length(claims, lineup, variant)):
        return None
    metrics = ["party_win_rate", "seat_win_rate"]
    if len(claims.analysis.design.agent_labels(lineup)) > 1:
        metrics.append("agent_win_rate")
    win_rates = tuple(filter(None, (claims.any_change(lineup, variant, m) for m in metrics)))
    return VariantChanges(
        length,
        claims.change(lineup, variant, "holder_win_rate"),
        win_rates,
        against_par=any(change.effect.reference == PAR for change in win_rates),
        paired=length.decisions.effect.paired,
    )


def by_added_length(analysis: Analysis) -> list[str]:
    """The compared variants, from the one that changes the minutes most."""
    lengths = analysis.effects.frame("minutes")
    sizes = lengths["difference"].abs().groupby(lengths["variant"]).max()
    return list(sizes.sort_values(ascending=False).index)
