"""A results folder, as DataFrames."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.plan.model import Cell
from experiments.playtests import records as playtest_records
from experiments.reporting.document import document
from experiments.reporting.sheets import Parts
from experiments.reporting.terminal import print_place, print_report
from experiments.results import game_tables
from experiments.results.game_tables import CellTables, Games, worked_out
from experiments.results.kind import BRIEF
from experiments.results.plots import Plots
from experiments.results.presentation import Presentation
from experiments.running.runner import Runner
from experiments.stats.own_figure import OwnFigure
from experiments.stats.use_values import USE_VALUE
from experiments.verdict.challenges import Challenge
from experiments.verdict.records import records
from experiments.verdict.scorecard import scorecard
from experiments.watching.stored import Names, parse_games, pick_cell, pick_cells
from experiments.words.say import capital
from sim import Game, Rules
from sim.files.board_file import board_bytes, default_board

_BOARD = "verdict-board.csv"
_IN_JSON = [*BRIEF, "holder_win_rate", USE_VALUE]


class Results:
    """What `run`, `study`, `tournament`, `report` and `load` return. Tables load on first use."""

    def __init__(self, reading: Presentation) -> None:
        self._reading, self._folder = reading, reading.folder
        self._out: Path | None = None  # where the report was written

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def rules(self) -> dict[str, Rules]:
        """Each variant's rules."""
        return dict(self._folder.design.outline.variants)

    @property
    def variants(self) -> pd.DataFrame:
        """A row for each `variant`, and a column for each setting that differs between them."""
        rows = self._folder.design.outline.differences()
        return pd.DataFrame({"variant": name} | row for name, row in rows.items())

    @property
    def plot(self) -> Plots:
        """`plot(name)` draws one of the report's charts. See `plot.curve` and `plot.heatmap`."""
        return Plots(self._reading)

    def table(self, name: str, *, variant: Names = None, lineup: Names = None) -> pd.DataFrame:
        """Reads only those games. `variant` and `lineup` each take a name or a list.

        The tables are games, players, elections, super_jokers, setups and round_standings, and
        for recorded games, actions and positions.
        """
        cells = pick_cells(self._folder, variant, lineup)
        return game_tables.table(self._folder, name, cells, self._reading.seconds)

    def estimate(
        self,
        figure: Callable[[CellTables], Any],
        *,
        variant: Names = None,
        lineup: Names = None,
        differences: bool = True,
    ) -> pd.DataFrame:
        """Rows like `effects` for a figure of your own; without `differences`, like `summary`.

        `figure` is called for each variant and lineup, with its tables as attributes. It returns a
        number for each game, or a DataFrame of several. NaN leaves a game out. A chosen variant is
        set against its reference, chosen or not. If none has one, the rows are like `summary`.
        """
        folder, seconds, rules = self._folder, self._reading.seconds, self.rules

        def measure(cell: Cell) -> Any:
            return figure(CellTables(folder, seconds, *cell, rules[cell.variant]))

        own = OwnFigure(folder, pick_cells(folder, variant, lineup), measure)
        return own.effects() if differences and own.comparisons else own.levels()

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game."""
        return self.table("games")

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player of each game."""
        return self.table("players")

    @cached_property
    def elections(self) -> pd.DataFrame:
        """A row for each election."""
        return self.table("elections")

    @cached_property
    def super_jokers(self) -> pd.DataFrame:
        """A row for each Super Joker played."""
        return self.table("super_jokers")

    @property
    def verdict(self) -> pd.DataFrame:
        """A row for each `topic`, with its `status`, `text` and figures, as in verdict.json."""
        return pd.DataFrame(records(self._reading.verdict))

    @cached_property
    def scorecard(self) -> pd.DataFrame:
        """Each lineup and variant's own figures, as in scorecard.csv."""
        return scorecard(self._reading.evidence, self._folder)

    @property
    def versions(self) -> pd.DataFrame:
        """A row for each `variant` and `topic`, with its `status`, as in versions.csv."""
        return self._reading.grid.frame()

    @property
    def checks(self) -> pd.DataFrame:
        """Each `challenger`'s `win`, alone at a judged table, as in checks.csv."""
        return pd.DataFrame(self._reading.judge.trust.challenges(), columns=Challenge._fields)

    @property
    def summary(self) -> pd.DataFrame:
        """Each variant's own means and rates, with 95% intervals."""
        return pd.concat(self._summary_parts(), ignore_index=True)

    def _summary_parts(self) -> Iterator[pd.DataFrame]:
        yield from self._reading.analysis.levels.parts()
        if use_values := self._reading.use_values:
            yield pd.DataFrame(use_values)

    @property
    def effects(self) -> pd.DataFrame:
        """The differences between variants, as in effects.csv."""
        return self._reading.analysis.effects.frame()

    @property
    def findings(self) -> pd.DataFrame:
        """The report's answers: a `question` and a `sentence` in each row."""
        reading, say = self._reading, self._reading.say
        rows = [
            (str(section.title or say("Side by side")), str(text))
            for section in (*reading.answers, *reading.sections)
            for text in (*section.paragraphs, *section.notes, *section.more)
        ]
        if reading.study.judges and not reading.study.compares:
            for line in reading.verdict.lines:
                rows.append((str(capital(say(line.judgement.topic.question))), str(line.text)))
        return pd.DataFrame(rows, columns=["question", "sentence"])

    @property
    def playtests(self) -> pd.DataFrame | None:
        """Each real game's `minutes` and those `predicted`, if the folder has playtests."""
        real = self._reading.playtests
        return playtest_records.games_table(real) if real else None

    @property
    def warnings(self) -> list[str]:
        """All that the pages or the terminal warn of."""
        return list(map(str, self._reading.warnings))

    def game(self, number: int, *, variant: str | None = None, lineup: str | None = None) -> Game:
        """A recorded game, played to its end. A notebook shows it as a replay."""
        from experiments.watching.viewer import WatchedGame, stored_side

        cell, (first, _) = pick_cell(self._folder, variant, lineup), parse_games(number)
        say = self._reading.say
        return WatchedGame.of(say, stored_side(say, self._folder, cell, first))

    def setups(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """The starting `militants` of each `party` in each `district`, for 7, "1-300" or all."""
        return worked_out(self._folder, "setups", pick_cell(self._folder, variant, lineup), games)

    def round_standings(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """The `points` and `rank` of each `seat` after each `round`."""
        cell = pick_cell(self._folder, variant, lineup)
        return worked_out(self._folder, "round_standings", cell, games)

    def actions(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """A row for each decision of the recorded games, which are replayed to make it."""
        return worked_out(self._folder, "actions", pick_cell(self._folder, variant, lineup), games)

    def positions(
        self, games: Games = None, *, variant: str | None = None, lineup: str | None = None
    ) -> pd.DataFrame:
        """As `setups`, at the end of the recorded games, with the party that `holds` a district."""
        cell = pick_cell(self._folder, variant, lineup)
        return worked_out(self._folder, "positions", cell, games)

    def _sheets(self) -> dict[str, Parts]:
        """The tables that are written beside the report."""
        analysis = self._reading.analysis
        return {
            "effects": analysis.effects.parts,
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

    def _statuses(self) -> set[str]:
        """Those that `--fail-on` looks at."""
        return set((self.versions if self._reading.study.compares else self.verdict)["status"])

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
            effects=brief(reading.analysis.effects.parts()),
            playtests=real and playtest_records.record(reading.evidence, real),
            **self._own_parts(),
        )

    def __repr__(self) -> str:
        return f"<Results in {self.path}: {sum(self._folder.stored().values()):,} games>"

    def _repr_html_(self) -> str:
        from experiments.reporting.page import html

        return html(self._reading.report(), "opening.html", images={})
