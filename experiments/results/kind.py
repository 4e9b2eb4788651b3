"""Which of a study's variants are judged, and on what."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from experiments.plan.model import Outline
from experiments.stats.metrics import METRICS
from experiments.words.say import Words

BRIEF = tuple(name for name, metric in METRICS.items() if metric.brief)
_FEW_VARIANTS = 24  # each of so few may be asked for with --judge


class Listed(NamedTuple):
    """A row of the grid of versions."""

    variant: str
    label: str
    reference: str | None = None
    about: str = ""


@dataclass(frozen=True)
class StudyKind:
    """All that it takes to read a folder's figures. A `Study` adds how to play and present them."""

    name: str
    title: str  # blank if the outline has the designer's own
    _: KW_ONLY
    versions: Callable[[Words, Outline], list[Listed]] | None = None
    # It opens with the grid, and plays whatever a verdict on each version needs.
    compares: bool = False
    judges: bool = True  # if not, its lineups say little of the game's fairness
    thorough: bool = True  # if not, it checks its lineups and plays nothing else for a verdict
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
