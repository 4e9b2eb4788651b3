"""What a kind of study plays, and what it adds to the report that all share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from experiments.plan.model import Design, Outline, options_on
from experiments.plan.plan import Proposal
from experiments.reporting.content import Section
from experiments.results.kind import StudyKind
from experiments.results.reading import Reading
from experiments.running.planner import Planner
from experiments.running.roster import Roster
from experiments.stats.analysis import Analysis
from sim.rules import Rules


class FollowUp(NamedTuple):
    """Games that confirm what a study has found."""

    foresee: Callable[[Design, Roster], list[Design]]  # about as many as `play` may need
    play: Callable[[Planner, Reading], None]


@dataclass(frozen=True, kw_only=True)
class Study(StudyKind):
    """Its report opens with its `answers`, or else with the verdict."""

    propose: Callable[[Rules], Proposal] | None = None  # if `caid study NAME` plays it
    answers: Callable[[Reading], Iterable[Section]] | None = None
    sections: Callable[[Reading], Iterable[Section]] | None = None  # below the verdict
    follow_up: FollowUp | None = None
    watched: Callable[[Reading], Analysis] | None = None  # games to link, if not the study's own

    def warned_of(self, outline: Outline, judged: str) -> tuple[list[Rules], Rules]:
        """The user's own rules, and the variant that best tells why a setting has no effect.

        A shipped study makes up its variants, so only the one that is judged is the user's.
        """
        fullest_first = sorted(outline.variants.values(), key=options_on, reverse=True)
        return [outline.variants[judged]] if self.propose else fullest_first, fullest_first[0]
