"""The grid of the study's one folder, and what lies behind a cell."""

from functools import cached_property
from pathlib import Path

from experiments.api.kinds import reading_of
from experiments.api.studying import of_scripts
from experiments.reporting.page import REPORT
from experiments.results.reading import Reading
from experiments.storage import manifest
from experiments.storage.files import MANIFEST
from experiments.storage.folder import Folder
from experiments.storage.stored_cell import EVIDENCE
from experiments.studies.from_file import STUDY
from experiments.studio.versions import Versions
from experiments.training.adapting import weights_file
from experiments.verdict.checks import Doubt
from experiments.verdict.grid import Grid, Version
from experiments.verdict.judge import Judged
from experiments.verdict.wording import Line, Verdict, worded
from experiments.words.say import Words
from sim import InputError
from sim.text import slug


def folder_of(study_file: Path) -> Path:
    return study_file.parent / "results" / (slug(study_file.stem) or "studio")


def edition(study_file: Path) -> str:
    """It changes whenever the folder gains or loses games, by any command."""
    places = (folder_of(study_file) / name for name in (MANIFEST, "games", f"{EVIDENCE}/games"))
    return " ".join(str(each.stat().st_mtime_ns) for each in places if each.exists())


def other_reports(study_file: Path) -> list[str]:
    """The names of the other folders beside it that have a report, such as an older release's."""
    own = folder_of(study_file)
    return sorted(each.parent.name for each in own.parent.glob(f"*/{REPORT}") if each.parent != own)


def _is_whole(judged: Judged) -> bool:
    """Whether its leading bots have played all that a verdict on it needs."""
    doubts = {check.doubt for each in judged.topics.values() for check in each.checks}
    case, folder = judged.case, judged.case.analysis.folder
    cells = folder.design.cells(case.variant, case.lead) if case.listened_to else []
    is_played = bool(cells) and not any(map(folder.missing, cells))
    return is_played and not doubts & {Doubt.NOT_PLAYED, Doubt.UNCHECKED}


class Findings:
    """What the folder says of the versions that the file now has."""

    def __init__(self, say: Words, versions: Versions) -> None:
        self._say, self._versions, self._outline = say, versions, versions.proposal.outline
        self._verdicts: dict[str, Verdict] = {}

    @cached_property
    def folder(self) -> Folder | None:
        """It is None if its games are of other deals or other bots than the file now names."""
        path, proposal = folder_of(self._versions.path), self._versions.proposal
        if not manifest.exists(path):
            return None
        folder = Folder.open(path, verify=manifest.read(path).finished)
        named = {lineup.label for lineup, _ in proposal.lineups}
        practised = {each.agent for each in folder.design.outline.details.practices}
        are_its_bots = folder.design.lineups.keys() <= (
            named if proposal.names_agents else named | practised
        )
        return folder if are_its_bots and folder.design.seed == proposal.seed else None

    @property
    def is_finished(self) -> bool:
        """Whether the folder has all the games of the file as it is now, and its report."""
        if not (self.folder and self.folder.store.manifest.finished):
            return False
        stored = self.folder.design.outline
        is_whole = not self.folder.store.missing() and (self.folder.path / REPORT).is_file()
        return is_whole and (stored.variants, stored.comparisons) == (
            self._outline.variants,
            self._outline.comparisons,
        )

    @cached_property
    def _whole(self) -> Reading:
        assert self.folder
        return reading_of(self.folder)

    @cached_property
    def _early(self) -> Reading:
        """The games of the scripts, which come first."""
        assert self.folder
        return reading_of(self.folder.through(of_scripts(self.folder.design)))

    def _played(self, name: str) -> tuple[Reading, Judged] | None:
        """A version may be stored under another name, until the study is run again."""
        stored = self.folder.design.outline.variants if self.folder else {}
        rules = self._outline.variants[name]
        variant = next((each for each in (name, *stored) if stored.get(each) == rules), None)
        if not (self.folder and variant):
            return None
        scripts = of_scripts(self.folder.design).games
        others = [c for c in self.folder.design.games if c.variant == variant and c not in scripts]
        is_begun = any(map(self.folder.coverage, others))
        is_ready = is_begun and (self.is_finished or _is_whole(self._whole.judge(variant)))
        reading = self._early if scripts and not is_ready else self._whole
        return (reading, judged) if (judged := reading.judge(variant)).case.listened_to else None

    @cached_property
    def played(self) -> dict[str, tuple[Reading, Judged]]:
        names = self._outline.ungrouped()
        return {name: found for name in names if (found := self._played(name))}

    @cached_property
    def grid(self) -> Grid:
        rows = []
        for name, label, against, about in STUDY.listed(self._say, self._outline).values():
            if name in self.played:
                reference = self.played[against][1] if against in self.played else None
                rows.append(Version(name, label, self.played[name][1], reference, about))
        return Grid(rows)

    @property
    def waiting(self) -> list[str]:
        return [name for name in self._outline.ungrouped() if name not in self.played]

    def cell(self, name: str, topic: str) -> tuple[Verdict, Line]:
        if name not in self.played:
            raise InputError("This version has not been played yet.")
        if name not in self._verdicts:
            reading, judged = self.played[name]
            self._verdicts[name] = worded(self._say, judged, reading.commands)
        for line in self._verdicts[name].lines:
            if line.judgement.topic.name == topic:
                return self._verdicts[name], line
        raise InputError("the form has no such field.")

    def has_examples(self, name: str) -> bool:
        """The folder has replays only for the version that its report is on."""
        return self.is_finished and name == self._whole.variant


def practised_weights(versions: Versions, name: str) -> Path | None:
    """Those of the first network that has lately practised a version's rules, if any has."""
    outline = manifest.read(path := folder_of(versions.path)).design.outline
    for practice in reversed(outline.details.practices):
        rules = [outline.variants[each] for each in practice.variants]
        if practice.network == 1 and versions.rules[name] in rules:
            return path / weights_file(practice)
    return None
