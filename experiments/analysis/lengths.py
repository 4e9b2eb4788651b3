"""How much longer a variant makes the game, and at what paces the rulebook's figure is true."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from experiments.analysis.analysis import Analysis
from experiments.analysis.block import Block
from experiments.analysis.claims import FEWEST_GAMES, Change, Claims, Outcome
from experiments.analysis.metrics import METRICS
from experiments.analysis.rows import Effect
from experiments.analysis.scan import SPREAD_FROM, excerpts
from experiments.design.model import Cell
from experiments.running.spreading import spread
from experiments.storage import ranges
from experiments.storage.excerpt import Excerpt
from experiments.storage.minutes import minutes
from sim.rules import Seconds

RULEBOOK_MINUTES = (10, 15)
COUNTS = ("rounds", "elections", "decisions")
LENGTHS = (*COUNTS, "minutes", "play_minutes", "handling_minutes")
_PACES = ("super_joker", "opinion", "movement", "card", "count")


class BesideRulebook(StrEnum):
    LESS = "less"
    WITHIN = "within"
    MORE = "more"
    UNCLEAR = "unclear"


@dataclass(frozen=True)
class AddedLength:
    lineup: str
    variant: str
    counts: tuple[Effect, ...]  # those of rounds, elections and decisions that moved
    decisions: Change
    minutes: Change | None  # None if the games are too few to trust any interval
    play: float  # the two parts of the added minutes
    handling: float
    rulebook: BesideRulebook


def added_length(claims: Claims, lineup: str, variant: str) -> AddedLength | None:
    found = [claims.analysis.effect(lineup, variant, metric) for metric in LENGTHS]
    if not all(found):
        return None
    *counts, total, play, handling = filter(None, found)
    return AddedLength(
        lineup,
        variant,
        counts=tuple(filter(claims.detected, counts)),
        decisions=claims.judge(counts[-1:]),
        minutes=claims.judge([total]) if total.games >= FEWEST_GAMES else None,
        play=play.difference,
        handling=handling.difference,
        rulebook=_beside_rulebook(claims, total),
    )


def _beside_rulebook(claims: Claims, added: Effect) -> BesideRulebook:
    (low, high), (least, most) = claims.interval(added), RULEBOOK_MINUTES
    if added.games >= FEWEST_GAMES:
        if high < least:
            return BesideRulebook.LESS
        if low > most:
            return BesideRulebook.MORE
        if least <= low and high <= most:
            return BesideRulebook.WITHIN
    return BesideRulebook.UNCLEAR


class PaceRange(NamedTuple):
    """The seconds at which one pace, changed alone, gives the rulebook's minutes."""

    pace: str
    least: float
    most: float
    now: float


@dataclass(frozen=True)
class Paces:
    """The tables at which a variant would add the rulebook's minutes."""

    added: Effect
    factors: tuple[float, float]  # on every pace at once
    base_minutes: tuple[float, float]  # of the base game, at those factors
    alone: tuple[PaceRange, ...]


def rulebook_paces(claims: Claims, lineup: str, variant: str) -> Paces | None:
    """None if no added time is detected."""
    analysis, change = claims.analysis, claims.change(lineup, variant, "minutes")
    if not change or change.outcome != Outcome.RISES:
        return None
    added = change.effect
    counts = {m: row.difference for m in METRICS if (row := analysis.effect(lineup, variant, m))}
    still, alone = Seconds(**dict.fromkeys(Seconds.model_fields, 0)), []
    for pace in _PACES:
        per_second = minutes(lambda name: counts.get(name, 0), still.replace(**{pace: 1}))
        if per_second > 0.01:
            now = getattr(analysis.seconds, pace)
            least, most = (now + (m - added.difference) / per_second for m in RULEBOOK_MINUTES)
            if most > 0:
                alone.append(PaceRange(pace, max(least, 0), most, now))
    fast, slow = (target / added.difference for target in RULEBOOK_MINUTES)
    base = added.reference_value
    return Paces(added, (fast, slow), (fast * base, slow * base), tuple(alone))


@dataclass(frozen=True)
class _Tallying:
    excerpt: Excerpt
    seconds: Seconds

    def __call__(self) -> list[dict[float, int]]:
        block = Block(self.excerpt, self.seconds)
        lengths = (block.games("decisions"), minutes(block.games, block.seconds).round())
        return [dict(zip(*np.unique(each, return_counts=True), strict=True)) for each in lengths]

    def portable(self) -> "_Tallying":
        return _Tallying(self.excerpt.portable(["games"]), self.seconds)


def tallies(analysis: Analysis, cell: Cell) -> list[Counter[float]]:
    """How many games had each number of decisions, and of whole minutes."""
    found: list[Counter[float]] = [Counter(), Counter()]
    works = (_Tallying(each, analysis.seconds) for each in excerpts(analysis.folder, cell))
    for counted in spread(works, ranges.count(analysis.folder.coverage(cell)) >= SPREAD_FROM):
        for tally, counts in zip(found, counted, strict=True):
            tally.update(counts)
    return found
