"""One figure against its threshold: ok, a problem, or not yet known to be either."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from experiments.verdict.figures import Figure, Unit
from experiments.verdict.measures import Measure, Role, is_above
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
    WEAK_LINEUP = "weak_table"
    UNCHECKED = "unchecked"
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Check:
    figure: Figure
    threshold: float | None
    arms: tuple[str, ...]  # whose games it rests on
    measures: tuple[Measure, ...]  # of each lineup that has it; the leading one or panel first
    subject: str = ""  # where a figure has several checks, as one for each effect
    distrust: Doubt | None = None  # of the leading lineup
    earlier: Measure | None = None  # that lineup's figure before its last stage of practice
    is_excused: bool = False  # it is no problem, even beyond its threshold

    @property
    def lead(self) -> Measure:
        return self.measures[0]

    @property
    def voices(self) -> list[Measure]:
        """The figure in each competent lineup. A panel gives each network's, and not their mean."""
        lineups = [each for each in self.measures if each.role != Role.PANEL]
        return [each for each in lineups if each.heard and each.trusted] or list(self.measures[:1])

    @property
    def range(self) -> tuple[float, float] | None:
        """The lowest and the highest figure among the `voices`, if there are several."""
        figures = [each.estimate for each in self.voices]
        return (min(figures), max(figures)) if len(figures) > 1 else None

    def span(self, say: Words) -> str:
        """The `range` in words, or else the one figure."""
        ends = self.range or (self.lead.estimate,) * 2
        numbers = (self.figure.number(say, each, self.threshold) for each in ends)
        return self.figure.unit.written(say, say.span(*numbers))

    def rates_of(self, subjects: Collection[str]) -> list[float]:
        """What the `voices` find for some of the rates that the figure is made from."""
        return [v.rates[each].value for v in self.voices for each in subjects if each in v.rates]

    def gap_figures(self, say: Words) -> dict[str, str]:
        """For a sentence on a gap between win rates: the `gap`, the `most` and the `least`.

        The last two leave out any lineup that clearly favours another subject.
        """
        lead = self.lead
        alike = [each for each in self.voices if not each.favours_another(lead)] or [lead]
        most, least = ([v.rates[each].value for v in alike] for each in (lead.best, lead.worst))
        rates = {"most": Unit.PERCENT.span(say, most), "least": Unit.PERCENT.span(say, least)}
        return {"gap": self.span(say), **rates}

    def without_hearing(self, lineups: Collection[str]) -> "Check":
        measures = (replace(m, heard=False) if m.lineup in lineups else m for m in self.measures)
        return replace(self, measures=tuple(measures))

    def name(self, say: Words) -> str:
        named = self.figure.subject_name
        return named(say, self.subject) if named else say(self.figure.name)

    def amount(self, say: Words, value: float | None = None, short: bool = False) -> str:
        """By default, of the leading lineup's figure."""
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
        """By the leading lineup's estimate alone, and with no excuse."""
        return self.excess(self.lead.estimate) <= 0

    def says(self, measure: Measure) -> Status:
        """One lineup's own word. It takes the whole interval to be on one side."""
        if measure.exact or self.threshold is None or self.is_excused:
            return Status.OK
        best, worst = sorted(map(self.excess, (measure.low, measure.high)))
        if not (measure.trusted and measure.heard) or best <= 0 < worst:
            return Status.UNCLEAR
        return Status.PROBLEM if best > 0 else Status.OK

    @property
    def is_plain(self) -> bool:
        """Whether the leading lineup's word is so clear that no further stage need be played."""
        lead = self.lead
        low = lead.value - EARLY_WIDTH * (lead.value - lead.low + lead.clipped)
        high = lead.value + EARLY_WIDTH * (lead.high - lead.value)
        is_clear = self.says(replace(lead, low=low, high=high)) != Status.UNCLEAR
        return is_clear and (self.straggler is None or self.dispute is not None)

    def shows_problem(self, measure: Measure) -> bool:
        return self.says(measure) == Status.PROBLEM

    @property
    def ailing(self) -> list[Measure]:
        return [each for each in self.measures if self.shows_problem(each)]

    @property
    def dispute(self) -> tuple[Measure, Measure] | None:
        """A lineup that decides, and one that contradicts it. One that is merely small does not."""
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
    def straggler(self) -> Measure | None:
        """A competent lineup that is on the other side of the limit from the leading one.

        Chance alone always makes some gap. So a lineup's gap is ignored if it may be all chance,
        and if that lineup played fewer games than the leading one.
        """
        for each in self.voices:
            is_noise = self.figure.is_gap and each.low <= 0 and each.games < self.lead.games
            if self.passes(each) != self.passes(self.lead) and not is_noise:
                return each
        return None

    @property
    def undecided(self) -> Measure:
        """The lineup whose games are too few to tell."""
        return self.lead if self.says(self.lead) == Status.UNCLEAR else self.straggler or self.lead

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
        is_open = self.says(self.lead) == Status.UNCLEAR or self.straggler is not None
        return Doubt.TOO_FEW if is_open else None

    @property
    def status(self) -> Status:
        return Status.UNCLEAR if self.doubt else self.says(self.lead)

    @property
    def is_at_the_limit(self) -> bool:
        """Too near its threshold for the side to matter, so that more games would be wasted."""
        found = self.undecided
        narrow = found.trusted and found.high - found.low <= 2 * self.figure.step
        return self.doubt == Doubt.TOO_FEW and narrow

    @property
    def games_needed(self) -> int:
        """How many games the `undecided` lineup needs, to give a status or be at the limit."""
        found, scale = self.undecided, self.figure.unit.scale
        width = found.high - found.low + found.clipped
        if found.trusted and scale * width < 100:
            games = found.games * (width / 2 / self.figure.step) ** 2
        else:
            widest = _WIDEST_MINUTES if self.figure.unit == Unit.MINUTES else _WIDEST
            games = (widest / 2 / self.figure.step) ** 2
        games = max(_SPARE * games, 2 * found.games)
        step = 10 ** max(int(math.log10(games)) - 1, 0)  # two digits, for a person to read
        return min(math.ceil(games / step) * step, MAX_GAME)
