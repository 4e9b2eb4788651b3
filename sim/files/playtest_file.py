"""A designer's sheet of real games: CSV or .xlsx, in English or French."""

import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from sim.errors import InputError, InputWarning
from sim.files import playtest_cells as cells
from sim.files.board_cells import says_no_place
from sim.files.paths import user_path
from sim.files.playtest_header import LOG, SEAT, Log
from sim.files.playtest_repeats import distinct_games
from sim.files.playtest_rows import game_rows
from sim.files.sheet import Sheet, remark, some
from sim.files.table_file import find_table
from sim.language import say

T = TypeVar("T")

_MOST_GAMES, _MOST_ROWS, _MOST_COLUMNS = 2000, 4000, 200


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
    if len(sheet.rows) > _MOST_ROWS or len(sheet.rows[header]) > _MOST_COLUMNS:
        limit = say(
            "{most_rows:,} rows and {most_columns} columns",
            most_rows=_MOST_ROWS,
            most_columns=_MOST_COLUMNS,
        )
        raise InputError("{title}: over the limit of {limit}.", title=sheet.title, limit=limit)
    log = _Games(sheet, header)
    told = {row: log.playtest(row) for row in log.rows}
    groups, repeats = distinct_games(log, {row: _figures(game) for row, game in told.items()})
    games = [_as_one([told[row] for row in group]) for group in groups]
    if len(games) > _MOST_GAMES:
        raise InputError(
            "{title}: over the limit of {most_games:,} games.",
            title=sheet.title,
            most_games=_MOST_GAMES,
        )
    for game in games:
        if (place := log.place(game.row, "minutes")) in sheet.merged_from:
            raise sheet.error(*place, say("one length for several games. Give each its own."))
    if not any(game.minutes for game in games):
        problem = say("no timed game under this header. Add a row for each game.")
        rows_were = (say("Rows were {remark}", remark=each) for each in log.left_out[:3])
        raise sheet.error(header, None, " ".join([problem, *rows_were]))
    remarks += [f"{sheet.title}: {each}" for each in (*log.left_out, *repeats, *log.remarks(games))]
    for each in remarks:
        warnings.warn(each, InputWarning, stacklevel=2)
    return games


def _figures(game: Playtest) -> tuple[object, ...]:
    return game.players, game.opinion, game.super_joker, game.minutes, game.winners or None


def _as_one(rows: list[Playtest]) -> Playtest:
    """The length and the winner may each be on only one of a game's rows."""
    timed = max(rows, key=lambda row: row.minutes or 0)
    return replace(timed, winners=max(row.winners for row in rows))


class _Games(Log):
    def __init__(self, sheet: Sheet, header: int) -> None:
        super().__init__(sheet, header)
        self.rows, self.left_out = game_rows(self)
        self.seat = "winner" if SEAT not in self.columns and self._winners_are_seats() else SEAT
        self.ticked = {
            name: cells.are_ticks(self.text(row, name) for row in self.rows)
            for name in ("opinion", "super_joker")
        }
        self.doubtful: list[str] = []

    def _winners_are_seats(self) -> bool:
        """Rather than names, or a 1 to mark the row of the player who won."""
        texts = {self.text(row, "winner") for row in self.rows}
        are_marks = len(texts) > 1 and texts <= {"1", "0", ""}
        return not are_marks and all(says_no_place(text) or text[0].isdigit() for text in texts)

    def playtest(self, row: int) -> Playtest:
        self._check_commas(row)
        players = self._cell(row, "players", cells.players)
        opinion, super_joker = (self._option(row, name) for name in ("opinion", "super_joker"))
        minutes, typed = self._minutes(row)
        winners = self._cell(row, self.seat, lambda text: cells.seats(text, players))
        place = self.sheet.where(row)
        return Playtest(row, place, players, opinion, super_joker, minutes, typed, winners)

    def _cell(self, row: int, name: str, read: Callable[[str], T], text: str | None = None) -> T:
        if text is None and (fault := self.sheet.faults.get(self.place(row, name))):
            raise self.error(row, name, fault)
        try:
            return read(text or self.text(row, name))
        except InputError as error:
            raise self.error(row, name, str(error)) from None

    def _option(self, row: int, name: str) -> bool:
        return self._cell(row, name, lambda text: cells.option(text, name, self.ticked[name]))

    def _minutes(self, row: int) -> tuple[float | None, str]:
        place = self.place(row, "minutes")
        with_unit = self.sheet.with_unit.get(place)
        text = with_unit or self.text(row, "minutes")
        if says_no_place(text) and place not in self.sheet.faults:
            return None, text
        minutes, is_doubtful = self._cell(row, "minutes", cells.length, with_unit)
        if is_doubtful:
            reading = say(
                "{text} in row {row} as {minutes:.4g} minutes", text=text, row=row, minutes=minutes
            )
            self.doubtful.append(reading)
        return minutes, text

    def _check_commas(self, row: int) -> None:
        """Between commas, 74,3 would pass for 74 minutes and a win by seat 3."""
        sheet = self.sheet
        if sheet.separator == "," and sheet.widths[row] > sheet.widths[self.header]:
            for name in ("minutes", self.seat):
                column = self.columns.get(name, 0)
                if all(sheet.rows[row].get(each, "").isdigit() for each in (column, column + 1)):
                    fix = say("Write a decimal as 74.5, and a shared win as 1+3.")
                    problem = say("the row has more cells than the header. {fix}", fix=fix)
                    raise sheet.error(row, None, problem)

    def remarks(self, games: list[Playtest]) -> Iterator[str]:
        sheet, has_seats = self.sheet, self.seat in self.columns
        unread = {None, "winner", "person"} - {self.seat}  # which a user may expect to count
        unknown = [sheet.quote(self.header, c) for c in self.headings if self.meanings[c] in unread]
        advice = "" if has_seats else say("Head the winners' seats {seat}.", seat=SEAT)
        yield from remark(say("left out, as no column of a playtest"), unknown, advice)
        yield from self.around(dict.fromkeys(self.rows, ()))
        untimed = [say("row {row}", row=game.row) for game in games if game.minutes is None]
        yield from remark(say("no minutes, so only a winning seat can count"), untimed)
        hidden = [say("row {row}", row=game.row) for game in games if game.row in sheet.hidden_rows]
        advice = say("Delete what must not count.")
        yield from remark(say("hidden, but read all the same"), hidden, advice)
        if self.doubtful:
            listed = some(self.doubtful)
            yield say("read {doubtful}. If that is wrong, write a length as 1h02.", doubtful=listed)
