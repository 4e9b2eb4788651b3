"""A designer's sheet of real games: CSV or .xlsx, in English or French."""

import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from sim.errors import InputError, InputWarning
from sim.files import playtest_cells as cells
from sim.files.paths import user_path
from sim.files.playtest_header import FIGURES, LOG, SEAT, Log
from sim.files.playtest_repeats import Game, Repeats
from sim.files.playtest_rows import game_rows
from sim.files.sheet import some
from sim.files.table_file import find_table

T = TypeVar("T")

_MOST_GAMES, _MOST_ROWS = 2000, 12_000
_UNREAD = (None, "winner", "person")  # columns that a user may expect to count


@dataclass(frozen=True)
class Playtest:
    """One real game."""

    row: int
    place: str  # the file and the row, for messages
    players: int
    opinion: bool
    super_joker: bool
    minutes: float | None  # None if it was not timed
    typed: str = ""  # its length, as the sheet has it
    winners: tuple[int, ...] = ()  # seats; none if they were not noted


def load_playtests(path: str | os.PathLike[str]) -> list[Playtest]:
    """What is left out or in doubt is named in an `InputWarning`."""
    sheet, header, remarks = find_table(user_path(path), LOG)
    log = Log(sheet, header)
    if len(log.below) > _MOST_ROWS:
        raise InputError(f"{sheet.title}: over the limit of {_MOST_ROWS:,} rows.")
    rows, left_out = game_rows(log)
    repeats = Repeats(log, rows)
    if len(repeats.games) > _MOST_GAMES:
        raise InputError(f"{sheet.title}: over the limit of {_MOST_GAMES:,} games.")
    table = _Table(log, repeats.games)
    games = [table.playtest(game) for game in repeats.games]
    if not any(game.minutes for game in games):
        problem = "no timed game under this header. Add a row for each game."
        why = "".join(f" Note what was {remark}" for remark in left_out[:3])
        raise sheet.error(header, None, problem + why)
    for remark in (*left_out, *repeats.remarks(), *table.remarks(games)):
        remarks.append(f"{sheet.title}: {remark}")
    for remark in remarks:
        warnings.warn(remark, InputWarning, stacklevel=2)
    return games


class _Table:
    def __init__(self, log: Log, games: list[Game]) -> None:
        self.log, self.sheet, self.header = log, log.sheet, log.header
        self.rows = [row for game in games for row in game]
        self.columns = {name: log.column(name) for name in FIGURES if log.column(name)}
        if SEAT not in self.columns and self._winners_are_seats(games):
            self.columns[SEAT] = log.column("winner")
        options = ("opinion", "super_joker")
        self.ticked = {name for name in options if log.is_ticked(log.column(name), self.rows)}
        self.doubtful: list[str] = []

    def _winners_are_seats(self, games: list[Game]) -> bool:
        """With a row for each player, a 1 there may only mark the one who won."""
        for game in games:
            first, *others = {self.log.text(row, "winner") for row in game}
            if others or not (cells.is_blank(first) or first[0].isdigit()):
                return False
        return bool(self.log.column("winner"))

    def playtest(self, game: Game) -> Playtest:
        for row in game:
            self._check_commas(row)
        players = self._cell(game, "players", cells.players)
        opinion, super_joker = (self._option(game, name) for name in ("opinion", "super_joker"))
        minutes, typed = self._minutes(game)
        winners = self._cell(game, SEAT, lambda text: cells.seats(text, players))
        place = self.sheet.where(game[0])
        return Playtest(game[0], place, players, opinion, super_joker, minutes, typed, winners)

    def _place(self, game: Game, name: str) -> tuple[int, int]:
        """A figure's cell, in the first of the game's rows that gives it."""
        column = self.columns.get(name, 0)
        given = (row for row in game if not cells.is_blank(self.log.cell(row, column)))
        return next(given, game[0]), column

    def _cell(self, game: Game, name: str, read: Callable[[str], T], text: str | None = None) -> T:
        place = self._place(game, name)
        if text is None and (fault := self.sheet.faults.get(place)):
            raise self.sheet.error(*place, fault)
        try:
            return read(text or self.log.cell(*place))
        except InputError as error:
            raise self.sheet.error(*place, str(error)) from None

    def _option(self, game: Game, name: str) -> bool:
        def read(text: str) -> bool:
            if (answer := cells.yes_or_no(text)) is None and name not in self.ticked:
                found = cells.quoted(text)
                raise InputError(f"{name} must be yes or no (oui or non), not {found}.")
            return bool(answer)

        return self._cell(game, name, read)

    def _minutes(self, game: Game) -> tuple[float | None, str]:
        place = self._place(game, "minutes")
        if place in self.sheet.merged_from:
            raise self.sheet.error(*place, "one length for several games. Give each its own.")
        with_unit = self.sheet.with_unit.get(place)
        text = with_unit or self.log.cell(*place)
        if cells.is_blank(text) and place not in self.sheet.faults:
            return None, text
        length = self._cell(game, "minutes", cells.length, with_unit)
        if length.doubtful:
            self.doubtful.append(f"{text} in row {place[0]} as {length.minutes:.4g} minutes")
        return length.minutes, text

    def _check_commas(self, row: int) -> None:
        """Between commas, 74,3 would pass for 74 minutes and a win by seat 3."""
        sheet, column = self.sheet, self.columns["minutes"]
        if sheet.separator == "," and sheet.widths[row] > sheet.widths[self.header]:
            whole, part = (sheet.rows[row].get(each, "") for each in (column, column + 1))
            if whole.isdigit() and part.isdigit():
                raise sheet.error(
                    row,
                    column,
                    f"the row has more cells than the header. If {whole},{part} is one number, "
                    f"write {whole}.{part}. Write a shared win as 1+3.",
                )
            if SEAT in self.columns and sheet.rows[row].get(self.columns[SEAT] + 1, "").isdigit():
                raise sheet.error(
                    row, None, "the row has more cells than the header. Write a shared win as 1+3."
                )

    def remarks(self, games: list[Playtest]) -> Iterator[str]:
        sheet, top = self.sheet, self.sheet.rows[self.header]
        unread = [column for column, name in self.log.meanings.items() if name in _UNREAD]
        if unknown := [column for column in unread if column not in self.columns.values()]:
            headings = some([sheet.quote(self.header, column) for column in unknown])
            hint = "" if SEAT in self.columns else f" Head the winners' seats {SEAT}."
            yield f"left out, as no column of a playtest: {headings}.{hint}"
        if above := [sheet.quote(n, min(row)) for n, row in sheet.rows.items() if n < self.header]:
            yield f"left out, above the header: {some(above)}."
        if beside := [sheet.quote(n, c) for n in self.rows for c in sheet.rows[n] if c not in top]:
            yield f"left out, under no heading: {some(beside)}."
        if untimed := [f"row {game.row}" for game in games if game.minutes is None]:
            yield f"no minutes, so only a winning seat can count: {some(untimed)}."
        if self.doubtful:
            yield f"read {some(self.doubtful)}. If that is wrong, write a length as 1h02."
