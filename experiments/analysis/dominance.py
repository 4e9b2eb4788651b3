"""Whether one of the Super Joker's effects does all the work, and which do none of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from experiments.analysis.claims import Change, Claims, Outcome

_TOO_STRONG = 2  # times the worth of any other effect
_MISSED = 0.01  # the least loss of win rate that makes an effect needed
_IDLE = 0.05  # the most that may be lost, within the interval, with one that is called idle


@dataclass(frozen=True)
class Dominance:
    best: str | None  # the effect that, alone, is shown to beat each other one alone
    too_strong: bool  # and to be worth over twice as much
    needed: dict[str, float]  # what the card is shown to lose without each of the others
    idle: dict[str, float]  # those that it is shown not to miss, with the most that it may lose
    undecided: list[str]  # those that were taken away, in too few games to tell
    useless: dict[str, Change]  # the effects that, alone, are not shown to help their holder


def dominance(
    claims: Claims,
    alone: Mapping[str, Change],
    without: Mapping[str, Change],
    duels: Mapping[tuple[str, str], Change],
) -> Dominance:
    """By effect: its worth alone, the card's change without it, and a's worth over b's."""
    beats = {(a, b) for (a, b), duel in duels.items() if duel.outcome == Outcome.RISES}
    beats |= {(b, a) for (a, b), duel in duels.items() if duel.outcome == Outcome.FALLS}
    best = next((a for a in alone if all((a, b) in beats for b in alone if b != a)), None)
    worths = {name: claims.interval(change.effect) for name, change in alone.items()}
    rival = max(high for name, (_, high) in worths.items() if name != best)
    needed, idle, undecided = {}, {}, []
    for name in (each for each in without if each != best):
        outcome, effect = without[name].outcome, without[name].effect
        most = max(-claims.interval(effect)[0], 0.0)
        if outcome == Outcome.FALLS and -effect.difference >= _MISSED:
            needed[name] = -effect.difference
        elif outcome != Outcome.TOO_FEW and most <= _IDLE:
            idle[name] = most
        else:
            undecided.append(name)
    return Dominance(
        best,
        too_strong=best is not None and worths[best][0] > _TOO_STRONG * max(rival, 0.0),
        needed=needed,
        idle=idle,
        undecided=undecided,
        useless={name: each for name, each in alone.items() if each.outcome != Outcome.RISES},
    )
