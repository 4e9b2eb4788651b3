"""What a changed version of the rules does to the problems that the verdict finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from experiments.rebalancing.edits import is_optional
from experiments.results.bench import sole_holder
from experiments.storage.minutes import SUPER_JOKER_COLUMNS
from experiments.verdict.checks import Check, Status
from experiments.verdict.grid import Row
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure
from experiments.verdict.topics.effects import WORTH
from experiments.verdict.topics.length import ADDED
from experiments.words.rules import changed_keys

# A card is gutted below this share of its plays, or when it gains a sole holder less.
FEWEST_PLAYS, LEAST_WORTH = 1 / 3, 0.05


def shows_problem(check: Check, measure: Measure) -> bool:
    """A rare effect is none until it is shown to be a poor choice, which a search never asks."""
    is_excused = check.proviso is not None and check.proviso.status != Status.PROBLEM
    return check.says(measure) == Status.PROBLEM and not is_excused


def problems(judged: Judged) -> list[str]:
    """The figures that the leading table shows to be over their thresholds."""
    return [key for key, check in judged.figures.items() if shows_problem(check, check.lead)]


def plays(judged: Judged) -> float:
    """Of the Super Joker, in a game."""
    case = judged.case
    rows = (case.analysis.level(case.tables[0], case.variant, c) for c in SUPER_JOKER_COLUMNS)
    return sum(row.value for row in rows if row)


def _worth(judged: Judged) -> float | None:
    """Of the whole card, since effects that are evenly matched may each be worth little alone."""
    case = judged.case
    wins = case.analysis.level(case.tables[0], sole_holder(case.variant), WORTH)
    return wins.value - 1 / case.rules.players if wins else None


def guts(version: Judged, start: Judged) -> bool:
    """Weakening the card until it hardly matters would cure much, and is no cure."""
    now, was = _worth(version), _worth(start)
    is_weak = now is not None and was is not None and now < min(LEAST_WORTH, was / 2)
    return is_weak or plays(version) < FEWEST_PLAYS * plays(start)


def is_too_long(judged: Judged) -> bool:
    length = judged.figures.get(ADDED.key)
    return length is not None and not length.passes(length.lead)


def needs_cure(check: Check, aimed: bool) -> bool:
    """A problem that the search saw counts only if the confirming games give some sign of it."""
    if (price := check.proviso) and price.measures and price.status != Status.PROBLEM:
        return False  # a rare effect that is not shown to be a poor choice
    if check.says(check.lead) == Status.PROBLEM:
        return True
    return aimed and (bool(check.ailing) or not check.passes(check.lead))


class Outcome(StrEnum):
    CURED = "cured"
    FAILED = "failed"  # the search took it for cured, and a table still shows the problem
    UNSETTLED = "unsettled"  # it may be cured, but the games or the tables cannot agree
    EASED = "eased"
    REMAINS = "remains"
    WORSE = "worse"
    BROKEN = "broken"  # a new problem
    FINE = "fine"  # no problem was shown, before or after


class Standing(StrEnum):
    CONFIRMED = "confirmed"
    PARTLY = "partly"  # it cures something, but not all that the search expected
    HARMFUL = "harmful"  # it cures something, and brings a new problem
    UNSETTLED = "unsettled"  # no cure is shown, and none is refuted
    FAILED = "failed"
    TOO_LONG = "too_long"
    GUTTED = "gutted"


@dataclass(frozen=True)
class Offer:
    """A version on fresh seeds, beside the starting rules."""

    number: int
    start: Judged
    row: Row
    aims: Collection[str]  # the problems that the search set out to cure,
    expected: Collection[str]  # and those that it took this version to cure
    strict_minutes: bool

    @property
    def judged(self) -> Judged:
        return self.row.version.judged

    def _outcome(self, key: str) -> Outcome:
        before, after = self.start.figures[key], self.judged.figures[key]
        change = self.row.changes.get(key)
        is_worse = change is not None and not change.is_better
        if not needs_cure(before, key in self.aims):
            # Both list the same kinds of table, in the same order.
            tables = zip(before.measures, after.measures, strict=False)
            if any(now in after.ailing and before.passes(was) for was, now in tables):
                return Outcome.BROKEN
            return Outcome.WORSE if is_worse else Outcome.FINE
        if after.status == Status.OK and all(after.passes(m) for m in after.measures if m.heard):
            return Outcome.CURED
        if key in self.expected and after.ailing:
            return Outcome.FAILED
        if key in self.expected or after.passes(after.lead):
            return Outcome.UNSETTLED
        if change:
            return Outcome.WORSE if is_worse else Outcome.EASED
        return Outcome.REMAINS

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        return {key: self._outcome(key) for key in self.judged.figures if key in self.start.figures}

    def having(self, *outcomes: Outcome) -> list[str]:
        return [key for key, outcome in self.outcomes.items() if outcome in outcomes]

    @cached_property
    def standing(self) -> Standing:
        expected = {self.outcomes.get(key) for key in self.expected}
        if self.strict_minutes and is_too_long(self.judged):
            return Standing.TOO_LONG
        if guts(self.judged, self.start):
            return Standing.GUTTED
        if not self.having(Outcome.CURED):
            return Standing.UNSETTLED if expected == {Outcome.UNSETTLED} else Standing.FAILED
        if self.having(Outcome.BROKEN):
            return Standing.HARMFUL
        doubted = expected & {Outcome.FAILED, Outcome.UNSETTLED}
        return Standing.PARTLY if doubted else Standing.CONFIRMED


def recommended(offers: Sequence[Offer]) -> Offer | None:
    """It cures most. Among equals, no cure of its failed, and it spares the base game most."""

    def rank(offer: Offer) -> tuple[int, ...]:
        cured, worse = offer.having(Outcome.CURED), offer.having(Outcome.WORSE)
        changes = changed_keys(offer.start.case.rules, offer.judged.case.rules)
        in_base = sum(not is_optional(key) for key in changes)
        return -len(cured), offer.standing != Standing.CONFIRMED, in_base, len(worse), len(changes)

    sound = (Standing.CONFIRMED, Standing.PARTLY)
    return min((each for each in offers if each.standing in sound), key=rank, default=None)
