"""Opening a results folder as the kind of study that it holds."""

from experiments.exploiting import study as exploit
from experiments.exploiting.api import Exploit
from experiments.results.reading import Reading
from experiments.results.results import Results
from experiments.storage.choices import Choices
from experiments.storage.folder import Folder
from experiments.studies import SHIPPED, from_file, single_run
from experiments.tournaments import study as tournament
from experiments.tournaments.study import Tournament

_STUDIES = {s.name: s for s in (*SHIPPED, single_run.STUDY, tournament.STUDY, exploit.STUDY)}
_RESULTS = {tournament.STUDY.name: Tournament, exploit.STUDY.name: Exploit}


def reading_of(folder: Folder, choices: Choices | None = None) -> Reading:
    return Reading.of(folder, _STUDIES.get(folder.design.outline.kind, from_file.STUDY), choices)


def results_of(folder: Folder, choices: Choices | None = None) -> Results:
    return _RESULTS.get(folder.design.outline.kind, Results)(reading_of(folder, choices))
