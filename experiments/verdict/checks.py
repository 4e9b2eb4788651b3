"""One figure against its threshold: ok, a problem, or not yet known to be either."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from experiments.verdict.figures import Figure, Unit
from experiments.verdict.measures import Measure, is_above
from experiments.words.say import Words
from sim.limits import MAX_GAME
from sim.messages import later

_SPARE = 1.3  # times the games that should be enough, since an interval's width is itself estimated
_WIDEST = 4.0  # an interval of a rate is at most this wide, over the root of its games
_WIDEST_MINUTES = 100.0  # and of a length: five times what the default rules give
# Play may stop at an early stage only on an interval this much wider than a 95% one: three standard
# errors, as in Haybittle and Peto's rule. Each such look adds under 0.3% to the risk.
EARLY_WIDTH = 3 / 1.96


class Status(StrEnum):
    """The most pressing comes first."""

    PROBLEM = later("problem")
    UNCLEAR = later("unclear")
    OK = later("ok")


class Doubt(StrEnum):
    TOO_FEW = "too_few"
    DISAGREE = "disagree"
    NOT_PLAYED = "not_played"
    WEAK_TABLE = "weak_table"
    UNCHECKED = "unchecked"
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Check:
    figure: Figure
    threshold: float | None
    arms: tuple[str, ...]  # whose games it rests on
    measures: tuple[Measure, ...]  # at each table that has it, the leading one first
    subject: str = ""  # where a figure has several checks, as one for each effect
    distrust: Doubt | None = None  # of the leading table
    earlier: Measure | None = None  # that table's figure before its last stage of practice
    proviso: "Check | None" = None  # it is no problem unless this is one too

    @property
    def lead(self) -> Measure:
        return self.measures[0]

    def name(self, say: Words) -> str:
        named = self.figure.subject_name
        return named(say, self.subject) if named else say(self.figure.name)

    def amount(self, say: Words, value: float | None = None, short: bool = False) -> str:
        """By default, of the leading table's figure."""
        value = self.lead.estimate if value is None else value
        return self.figure.amount(say, value, self.threshold, short)

    def limit(self, say: Words) -> str:
        amount = self.amount(say, self.threshold)
        if self.figure.at_least:
            return say("at least {n}", n=amount)
        return say("at most {n}", n=amount)

    def excess(self, value: float) -> float:
        return -math.inf if self.threshold is None else self.figure.excess(value, self.threshold)

    def passes(self, measure: Measure) -> bool:
        """By its estimate alone."""
        return self.excess(measure.estimate) <= 0 or self.is_excused

    @property
    def is_within_limit(self) -> bool:
        """By the leading table's estimate alone, and with no excuse."""
        return self.excess(self.lead.estimate) <= 0

    @property
    def is_excused(self) -> bool:
        return self.proviso is not None and self.proviso.status == Status.OK

    def says(self, measure: Measure) -> Status:
        """One table's own word. It takes the whole interval to be on one side."""
        if measure.exact or self.threshold is None or self.is_excused:
            return Status.OK
        best, worst = sorted(map(self.excess, (measure.low, measure.high)))
        if not (measure.trusted and measure.heard) or best <= 0 < worst:
            return Status.UNCLEAR
        return Status.PROBLEM if best > 0 else Status.OK

    @property
    def is_plain(self) -> bool:
        """Whether the leading table's word is so clear that no further stage need be played."""
        lead = self.lead
        low = lead.value - EARLY_WIDTH * (lead.value - lead.low + lead.clipped)
        high = lead.value + EARLY_WIDTH * (lead.high - lead.value)
        return self.says(replace(lead, low=low, high=high)) != Status.UNCLEAR

    def shows_problem(self, measure: Measure) -> bool:
        """By one table's word. A rare effect is none until it is shown to be a poor choice."""
        is_unproved = self.proviso is not None and self.proviso.status != Status.PROBLEM
        return self.says(measure) == Status.PROBLEM and not is_unproved

    @property
    def ailing(self) -> list[Measure]:
        return [each for each in self.measures if self.says(each) == Status.PROBLEM]

    @property
    def dispute(self) -> tuple[Measure, Measure] | None:
        """A table that decides, and one that contradicts it. One that is merely small does not."""
        decided = [each for each in self.measures if self.says(each) != Status.UNCLEAR]
        pairs = ((a, b) for a in decided[:1] for b in self.measures if self._contradicts(a, b))
        return next(pairs, None)

    def _contradicts(self, first: Measure, other: Measure) -> bool:
        if other is first or not (other.trusted and other.heard):
            return False
        if self.says(other) == Status.UNCLEAR:
            apart = other.high < first.low or first.high < other.low
            return apart and self.passes(other) != self.passes(first)
        if self.figure.names_best and self.says(first) == self.says(other) == Status.PROBLEM:
            return other.favours_another(first)
        return self.says(other) != self.says(first)

    @property
    def is_unsettled(self) -> bool:
        """Whether the last stage of practice moved it by more than it now is from its limit."""
        lead, earlier = self.lead, self.earlier
        if earlier is None or lead.exact or self.threshold is None or self.is_excused:
            return False
        low, high = sorted((lead, earlier), key=lambda each: each.value)
        is_opposite = {self.says(lead), self.says(earlier)} == {Status.OK, Status.PROBLEM}
        is_far = high.value - low.value > abs(self.excess(lead.value))
        return is_opposite or (is_far and is_above(high, low, 1))

    @property
    def doubt(self) -> Doubt | None:
        if not self.measures:
            return Doubt.NOT_PLAYED
        if self.distrust:
            return self.distrust
        if self.is_unsettled:
            return Doubt.UNSETTLED
        if self.dispute:
            return Doubt.DISAGREE
        if self.says(self.lead) == Status.UNCLEAR:
            return Doubt.TOO_FEW
        return self.proviso.doubt if self.proviso and self.hangs_on_proviso else None

    @property
    def hangs_on_proviso(self) -> bool:
        return self.proviso is not None and self.says(self.lead) == Status.PROBLEM

    @property
    def status(self) -> Status:
        return Status.UNCLEAR if self.doubt else self.says(self.lead)

    @property
    def is_at_the_limit(self) -> bool:
        """Too near its threshold for the side to matter, so that more games would be wasted."""
        if self.proviso and self.hangs_on_proviso:
            return self.proviso.is_at_the_limit
        lead = self.lead
        narrow = lead.trusted and lead.high - lead.low <= 2 * self.figure.step
        return self.doubt == Doubt.TOO_FEW and narrow

    @property
    def games_needed(self) -> int:
        """At the leading table. After these it has a status, or is shown to be at the limit."""
        if self.proviso and self.hangs_on_proviso:
            return self.proviso.games_needed
        lead, scale = self.lead, self.figure.unit.scale
        width = lead.high - lead.low + lead.clipped
        if lead.trusted and scale * width < 100:
            games = lead.games * (width / 2 / self.figure.step) ** 2
        else:
            widest = _WIDEST_MINUTES if self.figure.unit == Unit.MINUTES else _WIDEST
            games = (widest / 2 / self.figure.step) ** 2
        games = max(_SPARE * games, 2 * lead.games)
        step = 10 ** max(int(math.log10(games)) - 1, 0)  # two digits, for a person to read
        return min(math.ceil(games / step) * step, MAX_GAME)
