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
    changes: dict[str, Change]

    @property
    def entries(self) -> Iterator[Entry]:
        for judgement in self.version.judged.topics.values():
            check = next(iter(judgement.figures.values()), None)
            yield Entry(judgement, check, self.changes.get(check.figure.key) if check else None)

    @property
    def size(self) -> float:
        return sum(each.size for each in self.changes.values())

    def said(self, say: Words) -> str:
        """The largest change in each of the topics that moved most."""
        topics = self.version.judged.topics.values()
        topic_of = {figure.key: each.topic.name for each in topics for figure in each.topic.figures}
        largest = {topic_of[key]: change for key, change in reversed(self.changes.items())}
        told = sorted(largest.values(), key=lambda each: -each.size)[:_MOST_CHANGES_SAID]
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
    def changed(self) -> list[Row]:
        """The most changed first."""
        return sorted((row for row in self.rows if row.changes), key=lambda row: -row.size)

    def most_changed(self, count: int) -> list[Row]:
        """With the first, and in the grid's own order."""
        order = dict.fromkeys(id(row) for row in (self.rows[0], *self.changed, *self.rows))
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
        "threshold": check and check.threshold,
        "change": change,
        "lineup": lead and lead.lineup,
        "games": lead and lead.games,
    }
