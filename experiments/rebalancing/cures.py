"""What a changed version of the rules does to the problems that the verdict finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from experiments.verdict.checks import Check, Status
from experiments.verdict.cures import Weighing, guts, is_optional, removes_most, why_hollow
from experiments.verdict.grid import Row
from experiments.verdict.judge import Judged
from experiments.verdict.topics.length import ADDED
from experiments.words.rules import changed_keys


def problems(judged: Judged) -> list[str]:
    """The figures that the leading lineup shows to be over their thresholds."""
    return [key for key, check in judged.figures.items() if check.shows_problem(check.lead)]


def is_too_long(judged: Judged) -> bool:
    length = judged.figures.get(ADDED.key)
    return length is not None and not length.passes(length.lead)


def needs_cure(check: Check, aimed: bool) -> bool:
    """A problem that the search saw counts only if the confirming games give some sign of it."""
    if check.says(check.lead) == Status.PROBLEM:
        return True
    return aimed and (bool(check.ailing) or not check.passes(check.lead))


class Outcome(StrEnum):
    CURED = "cured"
    MOSTLY = "mostly"  # in every lineup, half or more of what was over the limit is gone
    HOLLOW = "hollow"  # the figure is better, and the game is not
    FAILED = "failed"  # the search took it for cured, and a lineup still shows the problem
    UNSETTLED = "unsettled"  # it may be cured, but the games or the lineups cannot agree
    EASED = "eased"
    REMAINS = "remains"
    WORSE = "worse"
    BROKEN = "broken"  # a new problem
    FINE = "fine"  # no problem was shown, before or after


Gains = frozenset[tuple[str, Outcome]]


def gains_of(cured: Collection[str], mostly: Collection[str]) -> Gains:
    """What is cured is also mostly cured, so that a superset is a greater gain."""
    partial = {(key, Outcome.MOSTLY) for key in (*cured, *mostly)}
    return frozenset(partial | {(key, Outcome.CURED) for key in cured})


class Standing(StrEnum):
    CONFIRMED = "confirmed"
    PARTLY = "partly"  # it cures something, but not all that the search expected
    HARMFUL = "harmful"  # it brings a new problem, or does as much harm as good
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
    expected: Collection[str]  # and those that it took this version to cure, or mostly
    strict_minutes: bool

    @property
    def judged(self) -> Judged:
        return self.row.version.judged

    @cached_property
    def weighing(self) -> Weighing:
        return Weighing(self.start, self.judged, self.row.moves)

    def _outcome(self, key: str) -> Outcome:
        after, change = self.judged.figures[key], self.row.moves.get(key)
        is_better, is_worse = bool(change and change.is_better), key in self.weighing.price
        if not needs_cure(self.start.figures[key], key in self.aims):
            if key in self.weighing.broken:
                return Outcome.BROKEN
            return Outcome.WORSE if is_worse else Outcome.FINE
        if (is_better or after.passes(after.lead)) and why_hollow(self.start, self.judged, key):
            return Outcome.HOLLOW
        if after.status == Status.OK and all(after.passes(m) for m in after.measures if m.heard):
            return Outcome.CURED
        if change and is_better and removes_most(change):
            return Outcome.MOSTLY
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

    @property
    def gains(self) -> Gains:
        return gains_of(self.having(Outcome.CURED), self.having(Outcome.MOSTLY))

    def topics_with(self, *outcomes: Outcome) -> int:
        """How many topics have one of these outcomes. Two gaps of one topic count once."""
        return len({self.judged.topic_of(key).topic for key in self.having(*outcomes)})

    @cached_property
    def standing(self) -> Standing:
        expected = {self.outcomes.get(key) for key in self.expected}
        if self.strict_minutes and is_too_long(self.judged):
            return Standing.TOO_LONG
        if guts(self.start, self.judged):
            return Standing.GUTTED
        if not self.gains:
            return Standing.UNSETTLED if expected == {Outcome.UNSETTLED} else Standing.FAILED
        if self.having(Outcome.BROKEN) or (self.weighing.price and self.weighing.relief <= 0):
            return Standing.HARMFUL
        doubted = expected & {Outcome.FAILED, Outcome.UNSETTLED, Outcome.HOLLOW}
        return Standing.PARTLY if doubted else Standing.CONFIRMED


def _edits(offer: Offer) -> list[str]:
    return list(changed_keys(offer.start.case.rules, offer.judged.case.rules))


def _outdoes(one: Offer, other: Offer) -> bool:
    """Whether it mends as many topics with no more changes, and does more good at its price."""
    mended = [each.topics_with(Outcome.CURED, Outcome.MOSTLY) for each in (one, other)]
    is_as_simple = len(_edits(one)) <= len(_edits(other))
    return is_as_simple and mended[0] >= mended[1] and one.weighing.relief > other.weighing.relief


def recommended(offers: Sequence[Offer]) -> Offer | None:
    """It mends most topics, and no other outdoes it.

    Among equals it cures most, no cure of its failed, and it spares the base game.
    """

    def rank(offer: Offer) -> tuple[float, ...]:
        return (
            -offer.topics_with(Outcome.CURED, Outcome.MOSTLY),
            bool(offer.weighing.price) and any(_outdoes(each, offer) for each in sound),
            -offer.topics_with(Outcome.CURED),
            offer.standing != Standing.CONFIRMED,
            sum(not is_optional(key) for key in _edits(offer)),
            len(_edits(offer)),
            -offer.weighing.relief,
        )

    sound = [each for each in offers if each.standing in (Standing.CONFIRMED, Standing.PARTLY)]
    return min(sound, key=rank, default=None)
