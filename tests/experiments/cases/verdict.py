"""The endings of the keys of verdict.po and scorecard.po that the code builds."""

from experiments.analysis.panel import Calibre
from experiments.analysis.scorecard import FIGURES
from experiments.analysis.thresholds import Thresholds
from experiments.analysis.verdict import GAPS, Status, Topic
from experiments.reporting.verdict.phrases import UNITS
from sim.rules import EFFECTS

OPTIONS = ["base", "opinion", "super_joker", "both"]
CASES = {
    "scorecard.column": FIGURES,
    "verdict.adds": OPTIONS,
    "verdict.alike": ["seat_gap", "party_gap"],
    "verdict.amount": UNITS.values(),
    "verdict.apart": GAPS,
    "verdict.calibre": set(Calibre) - {Calibre.COMPETENT},
    "verdict.close": GAPS,
    "verdict.disputed": ["added_minutes", "shared_wins", *GAPS],
    "verdict.effect": EFFECTS,
    "verdict.effect_label": EFFECTS,
    "verdict.in_a_list": Topic,
    "verdict.limit": Thresholds.model_fields,
    "verdict.rules": OPTIONS,
    "verdict.skill": Status,
    "verdict.so_far": GAPS,
    "verdict.status": Status,
    "verdict.ties": Status,
    "verdict.topic": Topic,
    "verdict.use": [Status.OK, Status.UNCLEAR],
    "verdict.without": Status,
}
