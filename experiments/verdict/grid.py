"""Several versions, each judged on every topic and set against its reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from experiments.verdict.changes import Change, changes
from experiments.verdict.checks import Check, Status
from experiments.verdict.commands import Commands
from experiments.verdict.cures import Weighing, killed, killed_said
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement, topics_named
from experiments.verdict.topics import length
from experiments.words.say import Words, paragraph

_MOST_CHANGES_SAID = 3


class Version(NamedTuple):
    name: str  # in versions.csv
    label: str  # on the page
    judged: Judged
    reference: Judged | None = None
    about: str = ""  # how its rules differ
    commands: Commands | None = None  # of its folder, if more games can be asked of that


class Entry(NamedTuple):
    """A cell of the grid."""

    judgement: Judgement
    check: Check | None  # whose figure is shown
    change: Change | None


@dataclass(frozen=True)
class Row:
    version: Version
    moves: dict[str, Change]  # every figure that clearly differs from its reference's

    @property
    def changes(self) -> dict[str, Change]:
        """Those moves that make it better or worse, which a gain on paper does not."""
        return {key: each for key, each in self.moves.items() if each.is_a_gain or each.is_a_price}

    @property
    def entries(self) -> Iterator[Entry]:
        for judgement in self.version.judged.topics.values():
            check = next(iter(judgement.figures.values()), None)
            change = self.changes.get(check.figure.key) if check else None
            yield Entry(judgement, check, change if change and self._shows(change) else None)

    def _shows(self, change: Change) -> bool:
        """Whether the figures in the grid are of its subject, and visibly move its way."""
        figure, reference = change.after.figure, self.version.reference
        shown = self.version.judged.figures[figure.key]
        if change.after.subject != shown.subject or not reference:
            return False
        above = next(iter(reference.topic_of(figure.key).figures.values()))
        if (above.figure.unit, above.figure.at_least) != (figure.unit, figure.at_least):
            return True  # the reference's cell has another kind of figure
        if above.subject != shown.subject or (above.threshold is None) != (shown.threshold is None):
            return True
        if shown.amount(Words(), short=True) == above.amount(Words(), short=True):
            return False
        return (shown.lead.estimate - above.lead.estimate) * change.difference > 0

    @property
    def size(self) -> float:
        return sum(each.size for each in self.changes.values())

    def weighing(self, say: Words) -> Weighing | None:
        """Its gains and its price, if it is shown to be a better version than its reference."""
        before, after = self.version.reference, self.version.judged
        if before is None or not self.changes or before.case.distrust or after.case.distrust:
            return None
        weighing = Weighing(before, after, self.moves)
        known = (each.topic for each in before.topics.values() if each.status != Status.OK)
        has_new_problem = bool({each.topic for each in after.having(Status.PROBLEM)} - set(known))
        # Minutes that stay within their limit are the fair price of any option.
        is_free = all(each.after.figure in length.TOPIC.figures for each in weighing.price.values())
        is_hollow = any(c.is_a_gain and key not in weighing.gains for key, c in self.moves.items())
        is_worth_it = weighing.helped or (weighing.gains and is_free and not is_hollow)
        return (
            weighing if is_worth_it and not (has_new_problem or weighing.objection(say)) else None
        )

    def said(self, say: Words) -> str:
        """The largest change in each of the topics that moved most, and always the worst loss."""
        largest: dict[tuple[str, bool], Change] = {}
        for key, change in self.changes.items():
            topic = self.version.judged.topic_of(key).topic
            largest.setdefault((topic.name, change.is_better), change)
        told = list(largest.values())[:_MOST_CHANGES_SAID]
        losses = [each for each in largest.values() if not each.is_better]
        if losses and all(each.is_better for each in told):
            told[-1] = losses[0]
        text = say.all_of(each.gist(say) for each in told)
        return say("{version}: {changes}.", version=self.version.label, changes=text)


class Grid:
    def __init__(self, versions: Sequence[Version]) -> None:
        looks = sum(len(each.judged.figures) for each in versions if each.reference)
        self.rows = [
            Row(each, changes(each.reference, each.judged, looks) if each.reference else {})
            for each in versions
        ]

    @property
    def reference(self) -> Row:
        """The first row that is set against no other."""
        return next((row for row in self.rows if not row.version.reference), self.rows[0])

    @property
    def changed(self) -> list[Row]:
        """The most changed first."""
        return sorted((row for row in self.rows if row.changes), key=lambda row: -row.size)

    def most_changed(self, count: int) -> list[Row]:
        """With the reference, and in the grid's own order."""
        order = dict.fromkeys(id(row) for row in (self.reference, *self.changed, *self.rows))
        kept = set(list(order)[:count])
        return [row for row in self.rows if id(row) in kept]

    def lines(self, say: Words) -> list[str]:
        if not self.changed:
            return [say("These games show no version to be clearly better or worse on any topic.")]
        return [row.said(say) for row in self.changed]

    def advice(self, say: Words) -> str:
        """Which version to playtest."""
        better = [(row, each) for row in self.rows if (each := row.weighing(say))]
        if not better:
            name = self.reference.version.label
            return say(
                "No version is shown to be better than “{name}”, so playtest that.", name=name
            )
        row, best = min(better, key=lambda each: each[1].rank)
        reason = say("It brings {gains}.", gains=best.told(say, best.gains))
        if best.helped:
            reason = say("It helps with {topics}.", topics=topics_named(say, best.helped))
        first = say("Playtest “{name}” first.", name=row.version.label)
        return paragraph(first, reason, best.price_said(say))

    def kills(self, say: Words) -> Iterator[str]:
        """A warning for each version under which an effect stops being played."""
        for version in (row.version for row in self.rows):
            if version.reference and (dead := killed(version.reference, version.judged)):
                name = say("“{name}” kills an effect.", name=version.label)
                yield paragraph(name, killed_said(say, dead))

    def frame(self) -> pd.DataFrame:
        """The rows of versions.csv."""
        return pd.DataFrame(_record(row, entry) for row in self.rows for entry in row.entries)


def _record(row: Row, entry: Entry) -> dict[str, object]:
    check, lead = entry.check, entry.check.lead if entry.check else None
    if lead and lead.exact:
        lead = replace(lead, value=0.0, high=0.0)
    change = entry.change and ("better" if entry.change.is_better else "worse")
    return {
        "variant": row.version.name,
        "topic": entry.judgement.topic.name,
        "status": entry.judgement.status.value,
        **{name: getattr(lead, name, None) for name in ("value", "low", "high")},
        "measure": check and check.figure.key,
        "subject": check and check.subject,
        "threshold": check and check.threshold,
        "change": change,
        "lineup": lead and lead.lineup,
        "games": lead and lead.games,
    }
