"""Opening a results folder as the kind of study that it holds."""

from experiments.exploiting import study as exploit
from experiments.exploiting.api import Exploit
from experiments.plan.model import Outline
from experiments.results.presentation import Presentation
from experiments.results.results import Results
from experiments.results.study import Study
from experiments.storage.choices import Choices
from experiments.storage.folder import Folder
from experiments.studies import SHIPPED, from_file, single_run
from experiments.tournaments import study as tournament
from experiments.tournaments.study import Tournament

_STUDIES = {s.name: s for s in (*SHIPPED, single_run.STUDY, tournament.STUDY, exploit.STUDY)}
_RESULTS = {tournament.STUDY.name: Tournament, exploit.STUDY.name: Exploit}


def study_of(outline: Outline) -> Study:
    return _STUDIES.get(outline.kind, from_file.STUDY)


def reading_of(folder: Folder, choices: Choices | None = None) -> Presentation:
    return Presentation.of(folder, study_of(folder.design.outline), choices)


def results_of(reading: Presentation) -> Results:
    return _RESULTS.get(reading.study.name, Results)(reading)
