"""Several versions, each judged on every topic and set against its reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import pandas as pd

from experiments.verdict.changes import Change, changes
from experiments.verdict.checks import Check
from experiments.verdict.commands import Commands
from experiments.verdict.judge import Judged
from experiments.verdict.topic import Judgement
from experiments.words.say import Words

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
        return {key: each for key, each in self.moves.items() if each.counts}

    @property
    def entries(self) -> Iterator[Entry]:
        for judgement in self.version.judged.topics.values():
            check = next(iter(judgement.figures.values()), None)
            change = self.changes.get(check.figure.key) if check else None
            yield Entry(judgement, check, change if change and self._shows(change) else None)

    def _shows(self, change: Change) -> bool:
        """Whether the figures in the grid are of its subject, and move its way."""
        key, reference = change.after.figure.key, self.version.reference
        shown = self.version.judged.figures[key]
        if change.after.subject != shown.subject:
            return False
        if not (change.stand_in and reference):
            return True
        return (shown.lead.estimate - reference.figures[key].lead.estimate) * change.difference > 0

    @property
    def size(self) -> float:
        return sum(each.size for each in self.changes.values())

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
        text = say.all_of(each.said(say) for each in told)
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
