"""The kinds of study. Each module proposes its games and says what they show."""

from collections.abc import Callable

from experiments.analysis.analysis import Analysis
from experiments.design.plan import Proposal
from experiments.reporting.content import Content
from experiments.studies import (
    custom,
    options,
    sensitivity,
    single_run,
    super_joker,
    table_size,
    tournament,
    vignettes,
)
from sim.rules import Rules

SHIPPED: dict[str, Callable[[Rules], Proposal]] = {
    "options": options.propose,
    "super-joker": super_joker.propose,
    "vignettes": vignettes.propose,
    "table-size": table_size.propose,
    "sensitivity": sensitivity.propose,
}
_CONTENT: dict[str, Callable[[Analysis], Content]] = {
    "options": options.describe,
    "super-joker": super_joker.describe,
    "vignettes": vignettes.describe,
    "table-size": table_size.describe,
    "sensitivity": sensitivity.describe,
    "run": single_run.describe,
    "tournament": tournament.describe,
}


def describe(analysis: Analysis) -> Content:
    if not analysis.lineups:
        return Content()
    return _CONTENT.get(analysis.outline.kind, custom.describe)(analysis)
