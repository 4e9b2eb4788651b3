"""What a kind of study adds to the report that all share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from experiments.plan.model import Outline, options_on
from experiments.plan.plan import Plan, Proposal
from experiments.reporting.content import Section
from experiments.running.runner import Runner
from experiments.stats.analysis import Analysis
from experiments.stats.metrics import METRICS
from experiments.words.say import Words
from sim.rules import Rules

if TYPE_CHECKING:
    from experiments.results.reading import Reading

BRIEF = tuple(name for name, metric in METRICS.items() if metric.brief)
_FEW_VARIANTS = 24  # each of so few may be asked for with --judge


class Listed(NamedTuple):
    """A row of the grid of versions."""

    variant: str
    label: str
    reference: str | None = None
    about: str = ""


@dataclass(frozen=True)
class Study:
    """Its report opens with its `answers`, or else with the verdict."""

    name: str
    title: str  # blank if the outline has the designer's own
    propose: Callable[[Rules], Proposal] | None = None  # if `caid study NAME` plays it
    versions: Callable[[Words, Outline], list[Listed]] | None = None
    answers: Callable[["Reading"], Iterable[Section]] | None = None
    sections: Callable[["Reading"], Iterable[Section]] | None = None  # below the verdict
    follow_up: Callable[["Reading", Plan, Runner], None] | None = None  # plays any further games
    watched: Callable[["Reading"], Analysis] | None = None  # games to link, if not the folder's
    # It opens with the grid, and plays whatever a verdict on each version needs.
    compares: bool = False
    judges: bool = True  # if not, its tables say little of the game's fairness
    metrics: Sequence[str] = tuple(METRICS)

    def listed(self, say: Words, outline: Outline) -> dict[str, Listed]:
        versions = self.versions(say, outline) if self.versions else []
        return {each.variant: each for each in versions}

    def compared(self, outline: Outline) -> list[str]:
        """The variants that need a verdict each."""
        return list(self.listed(Words(), outline)) if self.compares else []

    def judged(self, outline: Outline, *first: str) -> list[str]:
        """The variants that its report gives a status, after any that are to come first."""
        few = outline.ungrouped() if len(outline.ungrouped()) <= _FEW_VARIANTS else []
        return list(dict.fromkeys([*first, *self.listed(Words(), outline), *few]))

    def warned_of(self, outline: Outline, judged: str) -> tuple[list[Rules], Rules]:
        """The user's own rules, and the variant that best tells why a setting has no effect.

        A shipped study makes up its variants, so only the one that is judged is the user's.
        """
        fullest_first = sorted(outline.variants.values(), key=options_on, reverse=True)
        return [outline.variants[judged]] if self.propose else fullest_first, fullest_first[0]
