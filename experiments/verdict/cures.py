"""Weighing a change of rules: whether its gain is real, and what it costs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from experiments.stats.rows import Level
from experiments.verdict.changes import Change, interval, side_by_side
from experiments.verdict.checks import Check
from experiments.verdict.judge import Judged
from experiments.verdict.measures import Measure
from experiments.verdict.thresholds import FIGURES
from experiments.verdict.topic import Judgement, Topic
from experiments.verdict.topics import effects, seats, skill, ties
from experiments.words.names import EFFECTS
from experiments.words.rules import changed_keys
from experiments.words.say import Words, sentence
from sim.messages import later
from sim.rules import is_of_the_card

# A card is gutted below this share of its plays, or with a lower use value.
FEWEST_PLAYS, LEAST_WORTH = 1 / 3, 0.05
_KILLED = 0.1  # an effect is, if it keeps less than this share of its plays
_TIE_BREAK = "win_tie_break"
_MOST_NAMED = 3  # topics


def is_optional(key: str) -> bool:
    """Whether a setting belongs to the optional rules, and not to our guess at the base game."""
    return is_of_the_card(key) or key == "board"


def card_use_value(judged: Judged) -> Level | None:
    """The card's punch: what playing it gains its only holder, if that was played."""
    group = effects.sole_holders(judged.case).get(effects.WHOLE_CARD)
    return judged.case.analysis.use_value(judged.case.lead, group) if group else None


def guts(before: Judged, after: Judged) -> bool:
    """Whether the card is shown to be weakened until it hardly matters, which would cure much."""
    was, now = card_use_value(before), card_use_value(after)
    is_weak = now is not None and was is not None and now.high < min(LEAST_WORTH, was.value / 2)
    old_plays, new_plays = (
        sum(row.value for row in effects.plays(each.case).values()) for each in (before, after)
    )
    return is_weak or new_plays < FEWEST_PLAYS * old_plays


def killed(before: Judged, after: Judged) -> list[str]:
    """The effects that are still on the card, but have clearly all but stopped being played."""
    if not (before.case.listened_to and after.case.listened_to and after.case.rules.holders):
        return []
    was, now = effects.plays(before.case), effects.plays(after.case)
    kept = (each for each in after.case.rules.super_joker_effects if each in was and each in now)
    return [each for each in kept if now[each].high < _KILLED * was[each].low]


def killed_said(say: Words, dead: list[str]) -> str:
    names = say.all_of(say(EFFECTS[each]) for each in dead)
    return sentence(
        say,
        say.plural(
            "{effects} is then hardly ever played",
            "{effects} are then hardly ever played",
            len(dead),
            effects=names,
        ),
    )


def _is_no_worse(before: Judged, after: Judged, change: Change, pair: int = 0) -> bool:
    """Whether the games rule out a loss that players would notice."""
    low, high = interval(before, after, change, 1, pair)
    figure = change.after.figure
    return (-low if figure.at_least else high) < figure.step


def _passes_ties_on(before: Judged, after: Judged) -> bool:
    """Whether a new tie-break may be giving shared wins to a seat or a place that is favoured.

    Beside other changes, its own part in a gap that remains cannot be told from theirs.
    """
    keys = list(changed_keys(before.case.rules, after.case.rules))
    if _TIE_BREAK not in keys:
        return False
    for gap in filter(None, (side_by_side(before, after, f.key) for f in seats.TOPIC.figures)):
        ailing = [n for n, (_, now) in enumerate(gap.pairs) if gap.after.shows_problem(now)]
        if any(len(keys) > 1 or not _is_no_worse(before, after, gap, n) for n in ailing):
            return True
    return False


def why_hollow(before: Judged, after: Judged, key: str) -> str:
    """Why a gain in this figure would be no cure, or nothing if it would be one."""
    if key == ties.SHARE.key and _passes_ties_on(before, after):
        return later(
            "A tie-break only hands these games to someone, and the turn order is not yet fair."
        )
    change = side_by_side(before, after, key)
    return change.hollow if change else ""


def _over(check: Check, measure: Measure) -> float:
    return max(check.excess(measure.estimate), 0)


def removes_most(change: Change) -> bool:
    """Whether in every lineup, half or more of what was over the limit is gone."""
    before, after = change.before, change.after
    return all(_over(after, new) <= _over(before, old) / 2 for old, new in change.pairs)


def _relief(change: Change) -> float:
    """What is taken off the excess over the limit, as a share of the figure. A loss is negative."""
    shares = []
    for old, new in change.pairs:
        scale = max(abs(old.estimate), change.after.threshold or 0, change.after.figure.step)
        shares.append((_over(change.before, old) - _over(change.after, new)) / scale)
    return sum(shares) / len(shares)


@dataclass(frozen=True)
class Weighing:
    """A changed version beside the rules that it set out to cure."""

    before: Judged
    after: Judged
    moves: Mapping[str, Change]  # every figure that clearly differs

    @cached_property
    def gains(self) -> dict[str, Change]:
        """Without those that are hollow."""
        better = {key: each for key, each in self.moves.items() if each.is_a_gain}
        return {k: each for k, each in better.items() if not why_hollow(self.before, self.after, k)}

    @property
    def price(self) -> dict[str, Change]:
        return {key: each for key, each in self.moves.items() if each.is_a_price}

    @property
    def broken(self) -> list[str]:
        """The figures that some lineup shows to be a problem, where it had found them fine."""
        pairs = {key: side_by_side(self.before, self.after, key) for key in self.after.figures}
        return [
            key
            for key, change in pairs.items()
            if change
            and any(
                change.before.passes(old) and change.after.shows_problem(new)
                for old, new in change.pairs
            )
            and not change.before.shows_problem(change.before.lead)
        ]

    @property
    def relief(self) -> float:
        """Its gains less its losses. A topic's figures overlap, so only its largest ones count."""
        by_topic: dict[Topic, list[float]] = {}
        for key, change in (self.gains | self.price).items():
            by_topic.setdefault(self.after.topic_of(key).topic, [0.0]).append(_relief(change))
        return sum(max(shares) + min(shares) for shares in by_topic.values())

    def _topics(self, gains: Iterable[str]) -> list[Judgement]:
        """The topics of those of these figures that were a problem."""
        checks = ((key, self.before.figures[key]) for key in gains)
        names = {
            self.before.topic_of(key).topic.name for key, c in checks if c.shows_problem(c.lead)
        }
        return [each for name, each in self.before.topics.items() if name in names]

    @property
    def helped(self) -> list[Judgement]:
        """The problems that it clearly eases."""
        return self._topics(self.gains)

    @property
    def cured(self) -> list[Judgement]:
        """The problems that it removes, or mostly."""
        return self._topics(key for key, change in self.gains.items() if removes_most(change))

    @property
    def spares_the_base_game(self) -> bool:
        return all(map(is_optional, changed_keys(self.before.case.rules, self.after.case.rules)))

    @property
    def rank(self) -> tuple[float, ...]:
        """The best has the lowest. It cures several problems, or else changes only the options."""
        cured = len(self.cured)
        return (
            -cured if cured > 1 else 0,
            not self.helped,
            not self.spares_the_base_game,
            -cured,
            -len(self.helped),
            -self.relief,
            len(self.price) - len(self.gains),
        )

    def objection(self, say: Words) -> str:
        """Why it cannot be advised, whatever it cures, or nothing if it can."""
        if guts(self.before, self.after):
            return say("The Super Joker would hardly matter any more.")
        if dead := killed(self.before, self.after):
            return killed_said(say, dead)
        if effects.is_misplayed(self.after.case):
            return say("The bots play an effect so badly that they would do better without it.")
        if broken := [say(FIGURES[key].name) for key in self.broken]:
            return say("It makes a problem of {figures}.", figures=say.all_of(broken))
        if self.helped and self.relief <= 0:
            return say("It does as much harm as good.")
        return ""

    def told(self, say: Words, changes: Mapping[str, Change]) -> str:
        """Some of its changes in a few words. A topic's figures overlap, so one of each will do."""
        kept: dict[object, Change] = {}
        for key, change in changes.items():
            # Added luck is a price of its own, beside any loss of skill.
            kept.setdefault(key == skill.LUCK.key or self.after.topic_of(key).topic, change)
        return say.all_of(each.gist(say) for each in kept.values())

    def _unpriced(self) -> Iterator[Topic]:
        """The topics in which a loss could have gone unseen."""
        for judgement in self.before.topics.values():
            keys = (key for key, check in judgement.figures.items() if not check.figure.is_a_taste)
            pairs = (side_by_side(self.before, self.after, key) for key in keys)
            if not all(each and _is_no_worse(self.before, self.after, each) for each in pairs):
                yield judgement.topic

    def price_said(self, say: Words) -> str:
        if self.price:
            return say("The price: {changes}.", changes=self.told(say, self.price))
        topics = [say(topic.title).lower() for topic in self._unpriced()]
        if len(topics) > _MOST_NAMED:
            return say("These games are too few to show any price.")
        if topics:
            return say("These games cannot rule out a price ({topics}).", topics=say.all_of(topics))
        return say("No price was seen.")
