"""The endings of the keys of rebalance.po that the code builds."""

from experiments.analysis.cures import FIGURES, Outcome, Standing
from experiments.analysis.in_force import Source
from experiments.reporting.studies.rebalance import CHARTED, DOUBTED

CASES = {
    "change.source": Source,
    **{f"rebalance.{start}": CHARTED for start in ("axis", "chart")},
    **{f"rebalance.{start}": FIGURES for start in ("figure", "problem", "row")},
    "rebalance.outcome": set(Outcome) - {Outcome.FINE, Outcome.DISPUTED},
    "rebalance.word": set(Outcome) - {Outcome.FINE},
    "rebalance.elsewhere": DOUBTED,
    "rebalance.standing": Standing,
}
