"""Do players have a choice to make, and do the vignettes change it?

These figures have no limit, so they are no topic of the verdict. They need games to be replayed, so
they are measured only for the few versions that a page compares.
"""

from functools import partial

from experiments.stats.choices import FOR_THE_FAVOURED, FORCED, PASSES, choices_of
from experiments.stats.scan import Arm
from experiments.verdict.checks import Check
from experiments.verdict.figures import Figure, Unit
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure
from experiments.verdict.topic import Case, Topic
from sim.messages import later

PASSING = Figure(
    PASSES,
    later("the share of turns that are passes"),
    Unit.PERCENT,
    None,
    0.02,
    better=later("fewer passes"),
    worse=later("more passes"),
)
NO_CHOICE = Figure(
    FORCED,
    later("the share of turns with no real choice"),
    Unit.PERCENT,
    None,
    0.02,
    better=later("fewer turns with no real choice"),
    worse=later("more turns with no real choice"),
)
FOLLOWING = Figure(
    FOR_THE_FAVOURED,
    later("the share of a district's moves and cards that back its +1 party"),
    Unit.PERCENT,
    None,
    0.01,
    at_least=True,
    better=later("more play for a district's +1 party"),
    worse=later("less play for a district's +1 party"),
)
_FIGURES = (NO_CHOICE, PASSING, FOLLOWING)


def _measure(case: Case, key: str, lineup: str) -> Measure | None:
    row = choices_of(Arm(case.analysis.folder, case.variant, lineup)).get(key)
    return row and Measure(lineup, row.value, max(row.low, 0), min(row.high, 1), row.games)


def _checks(case: Case) -> list[Check]:
    return [case.check(figure, partial(_measure, case, figure.key)) for figure in _FIGURES]


_TOPIC = Topic("choices", "", "", _FIGURES, (), _checks, lambda say, judgement: "")


def on_choices(judged: Judged) -> Judged:
    """The same version, with these figures in place of the verdict's."""
    return Judged(judged.case, (_TOPIC,))
