"""Whether one of the Super Joker's effects does all the work, and whether one does none."""

from collections.abc import Mapping
from dataclasses import dataclass

from experiments.analysis.claims import Change, Outcome


@dataclass(frozen=True)
class Dominance:
    best: str | None  # the effect that, alone, is shown to beat each other one alone
    losses: dict[str, float]  # what the card is shown to lose without each of the others
    dominates: bool  # there is a best, and each other was taken away with no loss detected
    idle: dict[str, Change]  # the effects that, alone, are not shown to help their holder


def dominance(
    alone: Mapping[str, Change],
    without: Mapping[str, Change],
    duels: Mapping[tuple[str, str], Change],
) -> Dominance:
    """By effect: its worth alone, the card's change without it, and a's worth over b's."""
    beats = {(a, b) for (a, b), duel in duels.items() if duel.outcome == Outcome.RISES}
    beats |= {(b, a) for (a, b), duel in duels.items() if duel.outcome == Outcome.FALLS}
    best = next((a for a in alone if all((a, b) in beats for b in alone if b != a)), None)
    losses = {
        name: -change.effect.difference
        for name, change in without.items()
        if change.outcome == Outcome.FALLS and name != best
    }
    return Dominance(
        best,
        losses,
        dominates=best is not None and not losses and without.keys() == alone.keys(),
        idle={name: change for name, change in alone.items() if change.outcome != Outcome.RISES},
    )
