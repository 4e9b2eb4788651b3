"""A results folder, as DataFrames."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.playtests import records as playtest_records
from experiments.reporting.document import document
from experiments.reporting.sheets import Parts
from experiments.reporting.terminal import print_place, print_report
from experiments.results.figures import FigureTables
from experiments.results.kind import BRIEF
from experiments.results.plots import Plots
from experiments.running.runner import Runner
from experiments.stats.use_values import USE_VALUE
from experiments.verdict import judge, scorecard
from experiments.verdict.records import records
from experiments.watching.stored import parse_games, pick_cell
from sim import Game, Rules
from sim.files.board_file import board_bytes, default_board

_BOARD = "verdict-board.csv"
_IN_JSON = [*BRIEF, *judge.METRICS, *scorecard.METRICS, USE_VALUE]


class Results(FigureTables):
    """A results folder, as DataFrames and charts. A table is read when it is first used.

    You get one from `run`, `study`, `extend`, `report` or `load`.

    Example:
        results.players.groupby(["variant", "seat"], observed=True).win.mean()
    """

    _out: Path | None = None  # where the report was written

    @property
    def path(self) -> Path:
        """The results folder."""
        return self._folder.path

    @property
    def rules(self) -> dict[str, Rules]:
        """Each variant's rules."""
        return dict(self._folder.design.outline.variants)

    @property
    def plot(self) -> Plots:
        """Call it to draw a chart, or use its methods. They are described under `Plots`."""
        return Plots(self._reading)

    @property
    def warnings(self) -> list[str]:
        """All that the pages or the terminal warn of."""
        return list(map(str, self._reading.warnings))

    def game(self, number: int, *, variant: str | None = None, lineup: str | None = None) -> Game:
        """Return the recorded game of that `number`, at its end. A notebook shows its replay.

        By default the `variant` is the baseline, and the `lineup` is the main one.

        Example:
            results.game(7, variant="both").points
        """
        from experiments.watching.viewer import WatchedGame, stored_side

        cell, (first, _) = pick_cell(self._folder, variant, lineup), parse_games(number)
        say = self._reading.say
        return WatchedGame.of(say, stored_side(say, self._folder, cell, first))

    def _sheets(self) -> dict[str, Parts]:
        """The tables that are written beside the report."""
        return {
            "effects": self._effects_parts,
            "summary": self._summary_parts,
            "versions": lambda: [self.versions],
            "checks": lambda: [self.checks],
        }

    def _write_report(self, out: Path | None = None) -> None:
        # These bring in jinja2 and the like, which a plain `caid run` can do without.
        from experiments.reporting.page import write_report
        from experiments.watching.linked_games import example_pages, games_to_watch

        self._out, reading = out or self.path, self._reading
        watched = reading.study.watched(reading) if reading.study.watched else reading.analysis
        variant = reading.variant if watched is reading.analysis else watched.outline.baseline
        links, files = games_to_watch(reading.say, watched, variant)
        files |= example_pages(reading.say, reading.verdict)
        for cure in filter(None, (line.cure for line in reading.verdict.lines)):
            if name := cure.settings.get("board"):
                files[name] = board_bytes(cure.rules.board, Path(name))
        # In ASCII, so that it reads the same whatever encoding a script opens it with.
        verdict = json.dumps(records(reading.verdict), indent=1, allow_nan=False)
        files["verdict.json"] = f"{verdict}\n".encode()
        if (board := self.rules[reading.variant].board) != default_board():
            files[_BOARD] = board_bytes(board, Path(_BOARD))
        tables = self._sheets() | {"scorecard": lambda: [self.scorecard]}
        write_report(self._out, reading.report(*links), files, tables)

    def _publish(self, runner: Runner) -> None:
        """Write the report, as the last step of a command that has played."""
        with runner.analysing():
            self._write_report()
        runner.finish()

    def _print(self) -> None:
        print_report(self._reading.report(), self._reading.told)
        print_place(self._reading.say, (self._out or self.path) / "report.html")

    def _statuses(self, judged_only: bool) -> pd.DataFrame:
        """The rows that `--fail-on` looks at."""
        return self.versions if self._reading.study.compares and not judged_only else self.verdict

    def _own_parts(self) -> dict[str, Any]:
        """What this kind of results adds to `--json`."""
        return {}

    def _json(self) -> str:
        """What `--json` prints. The bulkier metrics are left to the CSV files."""

        def brief(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
            return pd.concat(part[part["metric"].isin(_IN_JSON)] for part in parts)

        reading, real = self._reading, self._reading.playtests
        return document(
            self._folder.design.outline.kind,
            path=self.path,
            report=self._out and self._out / "report.html",
            rules=self.rules[reading.variant].replace(seconds=reading.seconds),
            seed=self._folder.design.seed,
            warnings=self.warnings,
            games=sum(self._folder.stored().values()),
            variants=self.variants,
            verdict=records(reading.verdict),
            scorecard=self.scorecard,
            versions=self.versions,
            checks=self.checks,
            findings=self.findings,
            summary=brief(self._summary_parts()),
            effects=brief(self._effects_parts()),
            playtests=real and playtest_records.record(reading.evidence, real),
            **self._own_parts(),
        )

    def __repr__(self) -> str:
        return f"<Results in {self.path}: {sum(self._folder.stored().values()):,} games>"

    def _repr_html_(self) -> str:
        from experiments.reporting.page import html

        return html(self._reading.report(), "opening.html", images={})
