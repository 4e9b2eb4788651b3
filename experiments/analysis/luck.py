"""How much the deal decides, and whether an option makes it decide more or less."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from experiments.analysis.claims import FEWEST_GAMES, Change, Claims, Outcome
from experiments.analysis.draws import TRAITS
from experiments.analysis.metrics import draw_subject
from experiments.analysis.rows import Level

GAP, RATE, BACKED = "draw_gap", "draw_win_rate", "backed_win_rate"


class Sway(StrEnum):
    """What an option is shown to do to a draw's luck."""

    MORE = "more"
    LESS = "less"
    SHIFTS = "shifts"  # the gap moves, but from or to one whose sign is not known to be the same


@dataclass(frozen=True)
class Luck:
    """One trait of the deal, in the baseline."""

    trait: str
    having: Level  # the win rate of the players who have it,
    lacking: Level  # of those who do not,
    gap: Level  # and the first less the second
    detected: bool
    bound: float  # the largest that the gap can be
    changes: dict[str, Change]  # in the gap, by option
    sways: dict[str, Sway]  # of those that are detected


def _sway(change: Change, detected: bool) -> Sway:
    before, after = change.effect.reference_value, change.effect.value
    if not detected or before * after < 0:
        return Sway.SHIFTS
    return Sway.MORE if abs(after) > abs(before) else Sway.LESS


def luck(claims: Claims, lineup: str, options: Sequence[str]) -> list[Luck]:
    """The widest gap first. Each trait is one of the claims' tests, besides its changes."""
    analysis, baseline, found = claims.analysis, claims.analysis.outline.baseline, []
    for trait in TRAITS:
        gap = analysis.level(lineup, baseline, GAP, trait)
        having, lacking = (
            analysis.level(lineup, baseline, RATE, draw_subject(trait, has))
            for has in (True, False)
        )
        if not (gap and having and lacking) or min(having.games, lacking.games) < FEWEST_GAMES:
            continue
        margin = claims.margin(gap.error, gap.games)
        detected = abs(gap.value) > margin
        changes = {v: change for v in options if (change := claims.change(lineup, v, GAP, trait))}
        sways = {
            variant: _sway(change, detected)
            for variant, change in changes.items()
            if change.outcome in (Outcome.RISES, Outcome.FALLS)
        }
        bound = abs(gap.value) + margin
        found.append(Luck(trait, having, lacking, gap, detected, bound, changes, sways))
    return sorted(found, key=lambda each: -abs(each.gap.value))


def by_backers(claims: Claims, lineup: str) -> list[Level]:
    """Baseline win rates by how many rivals are allied to the main party, where games suffice."""
    rows = claims.analysis.level_rows(lineup, claims.analysis.outline.baseline, BACKED)
    return [row for row in rows if row.games >= FEWEST_GAMES]
