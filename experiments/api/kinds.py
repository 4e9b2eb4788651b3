"""The kinds of results folder that have tables of their own, and opening any folder."""

from functools import cached_property

import pandas as pd

from experiments.analysis.analysis import Analysis
from experiments.analysis.challenges import Kind
from experiments.analysis.standings import duel, standings
from experiments.api.results import Results
from experiments.reporting.sheets import Parts
from experiments.reporting.terminal import print_answers
from experiments.storage.choices import Choices
from experiments.storage.folder import Folder
from experiments.studies import exploit


class Tournament(Results):
    """Results, with the tables of `caid tournament`."""

    @property
    def standings(self) -> pd.DataFrame:
        """Each agent's `win_share` at mixed tables, its interval and its time per decision."""
        return pd.DataFrame(standings(self._analysis))

    @property
    def head_to_head(self) -> pd.DataFrame:
        """The `win_share` of one `agent` at a table of `opponent`s."""
        agents = self._analysis.outline.notes["agents"]
        rows = [
            (agent, opponent, row.value, row.low, row.high, row.games)
            for agent in agents
            for opponent in agents
            if (row := duel(self._analysis, agent, opponent))
        ]
        return pd.DataFrame(
            rows, columns=["agent", "opponent", "win_share", "low", "high", "games"]
        )


class Exploit(Results):
    """Results, with the tables of `caid exploit`."""

    @cached_property
    def challengers(self) -> pd.DataFrame:
        """Each `challenger`'s share of the wins, alone at the table, as in challengers.csv."""
        return self._trials[self._trials["kind"] != Kind.HABIT].reset_index(drop=True)

    @cached_property
    def habits(self) -> pd.DataFrame:
        """The same for a player of the table that keeps to each `habit`, as in habits.csv."""
        rows = self._trials[self._trials["kind"] == Kind.HABIT].reset_index(drop=True)
        rows.insert(0, "habit", rows["challenger"].map(self._analysis.outline.notes["habits"]))
        return rows.drop(columns=["challenger", "kind"])

    @property
    def outcome(self) -> str | None:
        """One of broken, may_be_broken, edge, none and too_few; None for an unfinished run."""
        return self._confirmation.verdict.value if self._confirmation else None

    @cached_property
    def _trials(self) -> pd.DataFrame:
        rows = [
            (challenger, win.value, win.low, win.high, win.games, kind.value)
            for challenger, kind, win in exploit.trials(self._analysis)
        ]
        return pd.DataFrame(rows, columns=["challenger", "win", "low", "high", "games", "kind"])

    @cached_property
    def _confirmation(self) -> exploit.Confirmation | None:
        return exploit.find(self._analysis).confirmation if self._analysis.lineups else None

    def _sheets(self) -> dict[str, Parts]:
        return {"challengers": lambda: [self.challengers], "habits": lambda: [self.habits]}

    def _watched(self) -> Analysis | None:
        return self._confirmation.analysis if self._confirmation else None

    def _print(self) -> None:
        """Without the verdict, since tables with a challenger say little of the game's fairness."""
        print_answers(self._content.answers, self._warnings(), self._language)


def results_of(folder: Folder, choices: Choices | None = None) -> Results:
    kinds: dict[str, type[Results]] = {"tournament": Tournament, exploit.KIND: Exploit}
    return kinds.get(folder.design.outline.kind, Results)(folder, choices)
