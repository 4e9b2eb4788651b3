"""What the studio shows of a version's results folder."""

from pathlib import Path

from small_studies import no_charts  # noqa: F401
from studios import SMALL

import experiments
from experiments.studio import findings
from experiments.studio.requests import Editing, Judging
from experiments.studio.runs import Runs, Stage, folder_of
from experiments.studio.versions import Versions
from experiments.words.say import Words


def test_games_added_from_the_terminal_reach_the_page():
    file, quietly = Path("studio.toml"), {"workers": 1, "progress": False}
    file.write_text(SMALL)
    versions, runs = Versions(file), Runs(file, 1)
    editing = Editing(file, runs)
    judging = Judging(file, runs, editing)
    out = folder_of(versions, "Mine", Stage.FULL)

    def shown():
        _, verdict, _ = findings.cell(Words(), versions, "Mine", "seats")
        games = verdict.judged.case.analysis.folder.stored().values()
        return max(games), judging.grid()["html"], editing.status()["played"]

    experiments.run(rules=versions["Mine"], games=100, record=0, out=out, **quietly)
    experiments.report(out)
    games, grid, played = shown()
    assert games == 100 and shown() == (games, grid, played)
    experiments.extend(out, "greedy", 300, **quietly)
    games, later_grid, later_played = shown()
    assert games == 300 and later_grid != grid and later_played != played
