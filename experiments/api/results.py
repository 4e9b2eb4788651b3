"""A results folder, as DataFrames."""

import json
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from experiments.analysis.analysis import Analysis
from experiments.analysis.claims import Claims
from experiments.analysis.metrics import METRICS
from experiments.analysis.playtests import Playtests
from experiments.analysis.row_table import RowTable
from experiments.analysis.scorecard import completed, scorecard
from experiments.api import game_tables, playtest_tables
from experiments.console import plain
from experiments.reporting import background, playtests, wording
from experiments.reporting.catalogue import Words, report_language
from experiments.reporting.commands import Commands
from experiments.reporting.content import Content
from experiments.reporting.scorecard import scorecard_section
from experiments.reporting.sheets import Parts
from experiments.reporting.studies import describe, title
from experiments.reporting.terminal import answers_html, print_answers
from experiments.reporting.verdict import describing
from experiments.reporting.verdict.model import Verdict
from experiments.reporting.verdict.records import json_bytes, records
from experiments.running.quick import mean_counts
from experiments.storage.choices import Choices, read_choices
from experiments.storage.folder import Folder
from experiments.storage.minutes import minutes
from experiments.watching.stored import parse_games, pick_cell, replayed
from sim import Game, Rules, Seconds
from sim.advice import settings_warnings
from sim.errors import noted_warnings
from sim.files.board_file import board_bytes, default_board

_BOARD = "verdict-board.csv"
_IN_JSON = [*(name for name, each in METRICS.items() if each.brief), "holder_win_rate"]


class Results:
    """What `run`, `study`, `tournament`, `report` and `load` return. Tables load on first use."""

    def __init__(self, folder: Folder, choices: Choices | None = None) -> None:
        self._folder = folder
        self._choices = choices or read_choices(folder.path, folder.design)
        self._language = report_language(self._choices.lang)
        self._out: Path | None = None  # where the report was written
        with noted_warnings() as self._told:  # those of the command that made this
            pass

    @property
    def path(self) -> Path:
        return self._folder.path

    @property
    def rules(self) -> dict[str, Rules]:
        """Each variant's rules."""
        return dict(self._folder.design.outline.variants)

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game."""
        games = self._table("games")
        return games.assign(minutes=minutes(lambda name: games.get(name, 0), self._seconds))

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player of each game."""
        return self._table("players")

    @cached_property
    def elections(self) -> pd.DataFrame:
        """A row for each election."""
        return self._table("elections")

    @cached_property
    def super_jokers(self) -> pd.DataFrame:
        """A row for each Super Joker played."""
        return self._table("super_jokers")

    @property
    def verdict(self) -> pd.DataFrame:
        """A row for each `topic`, with its `status`, `text` and figures, as in verdict.json."""
        return pd.DataFrame(records(self._verdict))

    @cached_property
    def scorecard(self) -> pd.DataFrame:
        """Each lineup and variant's own figures, as in scorecard.csv."""
        return scorecard(self._completed)

    @property
    def summary(self) -> pd.DataFrame:
        """Each variant's own means and rates, with 95% intervals."""
        return self._analysis.levels.frame()

    @property
    def effects(self) -> pd.DataFrame:
        """The differences between variants, as in effects.csv."""
        return self._analysis.effects.frame()

    @property
    def findings(self) -> pd.DataFrame:
        """The report's answers: a `question` and a `sentence` in each row."""
        rows = [(str(a.question), str(text)) for a in self._content.answers for text in a.sentences]
        return pd.DataFrame(rows, columns=["question", "sentence"])

    @property
    def playtests(self) -> pd.DataFrame | None:
        """Each real game's `minutes` and those `predicted`, if the folder has playtests."""
        return playtest_tables.games_table(self._real) if self._real else None

    @property
    def warnings(self) -> list[str]:
        """All that the pages or the terminal warn of."""
        found = [
            *self._told,
            *settings_warnings(self.rules.values()),
            *self._verdict.cautions,
            *self._warnings(),
            *(text for answer in self._content.answers for text in answer.cautions),
        ]
        return list(dict.fromkeys(map(str, found)))

    def game(self, number: int, *, variant: str | None = None, lineup: str | None = None) -> Game:
        """A recorded game, played to its end."""
        cell, (first, _) = pick_cell(self._folder, variant, lineup), parse_games(number)
        return next(replayed(self._folder, cell, first, first))

    def setups(
        self,
        games: int | str | None = None,
        *,
        variant: str | None = None,
        lineup: str | None = None,
    ) -> pd.DataFrame:
        """The starting `militants` of each `party` in each `district`, for 7, "1-300" or all."""
        return game_tables.setups(self._folder, pick_cell(self._folder, variant, lineup), games)

    def round_standings(
        self,
        games: int | str | None = None,
        *,
        variant: str | None = None,
        lineup: str | None = None,
    ) -> pd.DataFrame:
        """The `points` and `rank` of each `seat` after each `round`."""
        cell = pick_cell(self._folder, variant, lineup)
        return game_tables.round_standings(self._folder, cell, games)

    def actions(
        self,
        games: int | str | None = None,
        *,
        variant: str | None = None,
        lineup: str | None = None,
    ) -> pd.DataFrame:
        """A row for each decision of the recorded games, which are replayed to make it."""
        return game_tables.actions(self._folder, pick_cell(self._folder, variant, lineup), games)

    def _table(self, name: str) -> pd.DataFrame:
        return self._folder.table(name).to_pandas()

    @cached_property
    def _real(self) -> Playtests | None:
        log, seconds = self._choices.playtests, self._choices.seconds
        if log is None or not any(self._folder.stored().values()):
            return None
        return Playtests.fitted(self._folder, seconds, log.games, mean_counts)

    @property
    def _seconds(self) -> Seconds:
        return self._real.fit.seconds if self._real else self._choices.seconds

    @cached_property
    def _analysis(self) -> Analysis:
        analysis = Analysis.of(self._folder, self._seconds, self._real.fit if self._real else None)
        return replace(analysis, choices=self._choices)

    @cached_property
    def _completed(self) -> Analysis:
        return completed(self._analysis)

    @cached_property
    def _verdict(self) -> Verdict:
        return describing.describe(self._completed, self._choices)

    @property
    def _verdict_leads(self) -> bool:
        """Any other kind of study opens with its own answer."""
        return self._folder.design.outline.kind in ("options", "run")

    @cached_property
    def _content(self) -> Content:
        content = describe(self._analysis, self._language)
        if self._real:
            told = Words(self._choices.lang), self._analysis, self._real
            place = 0 if self._verdict_leads else 1
            content.answers.insert(place, playtests.answer(*told))
            content.sections.insert(place, playtests.section(*told))
        return content

    @property
    def _title(self) -> str:
        return title(Words(self._language), self._folder.design.outline)

    def _warnings(self) -> list[str]:
        say, commands = Words(self._language), Commands(self._folder, self._choices)
        found = wording.warnings(say, self._analysis.warnings(), commands)
        if self._choices.seconds != self._folder.design.seconds:
            found.append(say("warning.other_paces"))
        return [*found, *(self._choices.playtests.warnings if self._choices.playtests else ())]

    def _warnings_beside_verdict(self) -> list[str]:
        said = self._verdict.cautions if self._verdict_leads else ()
        return [each for each in self._warnings() if each not in said]

    def _sheets(self) -> dict[str, Parts]:
        """The tables that are written beside the report."""
        return {"effects": self._analysis.effects.parts, "summary": self._analysis.levels.parts}

    def _watched(self) -> Analysis | None:
        """The games from which the report picks some to watch."""
        return self._analysis if self._analysis.lineups else None

    def _write_report(self, out: Path | None = None) -> Path:
        # These bring in jinja2 and the like, which a plain `caid run` can do without.
        from experiments.reporting.page import write_report
        from experiments.reporting.verdict import showing
        from experiments.watching.telling_games import games_to_watch

        self._out = out or self.path
        analysis, verdict = self._analysis, self._verdict
        say = wording.Wording(Claims(analysis), self._language)
        watched, tables = self._watched(), self._sheets() | {"scorecard": lambda: [self.scorecard]}
        watch, files = games_to_watch(watched, self._language) if watched else ([], {})
        sections = [*self._content.sections, *watch, background.assumptions_section(say)]
        if analysis.lineups and len(analysis.outline.variants) > 1:
            card = scorecard_section(say, self._completed, early=self._verdict_leads)
            sections.insert(0 if self._verdict_leads else len(self._content.sections), card)
        content = Content(self._content.answers, sections, background.who_plays(say))
        files |= {showing.PAGE: showing.page(verdict), "verdict.json": json_bytes(verdict)}
        if (board := analysis.outline.rules(verdict.judged.variant).board) != default_board():
            files[_BOARD] = board_bytes(board, Path(_BOARD))
        leads, warnings = self._verdict_leads, self._warnings_beside_verdict()
        return write_report(
            *(self._out, self._title, content, warnings, files, self._language, tables),
            opening=showing.opening(verdict, self._language) if leads else "",
            aside="" if leads else showing.folded(verdict),
        )

    def _print(self) -> None:
        """The verdict comes only with a report, so that `caid run` stays quick."""
        answers = self._content.answers
        if not self._out:
            print_answers(answers, self._warnings(), self._language)
            return
        from experiments.reporting.verdict.showing import print_verdict

        if self._verdict_leads:
            print_verdict(self._verdict)
        print_answers(answers, self._warnings_beside_verdict(), self._language, caveat=False)
        if not self._verdict_leads:
            print_verdict(self._verdict)
            print()

    def _print_paths(self) -> None:
        out, say = self._out or self.path, Words(self._choices.lang)
        print(plain(say("verdict.file", path=str(out / "verdict.html"))))
        print(plain(f"Report: {out / 'report.html'}"))

    def _json(self) -> str:
        """What `--json` prints. The bulkier metrics are left to the CSV files."""

        def rows(table: pd.DataFrame) -> Any:
            return json.loads(table.to_json(orient="records", double_precision=15))

        def brief(table: RowTable[Any]) -> Any:
            return rows(pd.concat(part[part["metric"].isin(_IN_JSON)] for part in table.parts()))

        document = {
            "path": str(self.path),
            "report": self._out and str(self._out / "report.html"),
            "kind": self._folder.design.outline.kind,
            "games": sum(self._folder.stored().values()),
            "warnings": self.warnings,
            "verdict": records(self._verdict),
            "scorecard": rows(self.scorecard),
            "findings": rows(self.findings),
            "summary": brief(self._analysis.levels),
            "effects": brief(self._analysis.effects),
            "playtests": self._real and playtest_tables.record(self._analysis, self._real),
        }
        return json.dumps(document, allow_nan=False)

    def __getstate__(self) -> dict[str, object]:
        # Charts hold local functions, which cannot be pickled. They are described again on use.
        described = ("_content", "_verdict")
        return {name: value for name, value in vars(self).items() if name not in described}

    def __repr__(self) -> str:
        return f"<Results in {self.path}: {sum(self._folder.stored().values()):,} games>"

    def _repr_html_(self) -> str:
        from experiments.reporting.verdict.showing import article

        answers = self._title, self._content.answers, self._warnings(), self._language
        parts = [str(article(self._verdict)), answers_html(*answers, caveat=False)]
        return "".join(parts if self._verdict_leads else parts[::-1])
