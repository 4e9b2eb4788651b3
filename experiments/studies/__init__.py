"""The kinds of study. Each module proposes its games, and asks for its findings."""

from collections.abc import Callable

from experiments.design.plan import Proposal
from experiments.studies import options, sensitivity, super_joker, table_size, vignettes
from sim.rules import Rules

SHIPPED: dict[str, Callable[[Rules], Proposal]] = {
    "options": options.propose,
    "super-joker": super_joker.propose,
    "vignettes": vignettes.propose,
    "table-size": table_size.propose,
    "sensitivity": sensitivity.propose,
}
