"""A designer's sheet of real games: CSV or .xlsx, in English or French."""

import functools
import os
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from sim.errors import InputError, InputWarning
from sim.files import playtest_cells as cells
from sim.files.board_cells import number
from sim.files.board_rows import TOTAL
from sim.files.paths import user_path
from sim.files.sheet import DATE_CELL, Row, Sheet, some
from sim.files.table_file import TableKind, find_table
from sim.names import bare_words
from sim.text import tidy

T = TypeVar("T")

REQUIRED = ("players", "opinion", "super_joker", "minutes")
SEAT = "winning_seat"
_WINNER = "winner"  # may hold seats, but as well people or parties
_ASIDE = "aside"  # what any log of games has, and nobody expects to be read
_HEADINGS = {
    "players": r"((nb|nbre?|nombre|number|no?|num)\W*(de |of )?|# ?)?(players?|joueurs?|joueuses)"
    r"|player count",
    "opinion": r"(avec |with |l |public )*opinions?( publique)?|(avec |with )?vignettes?",
    "super_joker": r"(avec |with |le )*super ?jokers?|sj",
    "minutes": r"min(ute)?s?|(duree|temps|duration|length|time)( de (la )?partie| de jeu)?"
    r"( (en |in )?min(ute)?s?)?|(game|play(ing)?) ?(time|length)",
    SEAT: r"(winning|winner( s)?) seats?"
    r"|(sieges?|places?|positions?) (du )?(gagnante?|vainqueur)s?",
    _WINNER: r"winners?|gagnante?s?|vainqueurs?",
    _ASIDE: r"dates?|jour|day|soiree|evening|notes?|remarques?|comment(aire)?s?|lieu|game|partie"
    r"|no?\W*|#|id",
}
_LONGEST_HEADING, _MOST_GAMES = 60, 2000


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
    sheet, header, remarks = find_table(user_path(path), _KIND)
    table = _Table(sheet, header)
    games = [table.game(row) for row in table.rows]
    if not any(game.minutes for game in games):
        raise sheet.error(header, None, "no timed game under this header. Add a row for each game.")
    for remark in (*remarks, *(f"{sheet.title}: {each}" for each in table.remarks(games))):
        warnings.warn(remark, InputWarning, stacklevel=2)
    return games


@functools.lru_cache(maxsize=1024)
def _meaning(heading: str) -> str | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    words = re.split(r"[(\[]", bare_words(heading))[0].strip(" :*?.")
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, words)), None)


def _missing(row: Row) -> list[str]:
    named = set(map(_meaning, row.values()))
    return [name for name in REQUIRED if name not in named]


_KIND = TableKind(
    "table of games",
    "read",
    REQUIRED,
    _missing,
    re.compile(r"(?=.*(opinion|vignette))(?=.*(joueu|player))", re.IGNORECASE | re.DOTALL),
    "In French they are Joueurs, Opinion, Super Joker and Durée.",
)


class _Table:
    def __init__(self, sheet: Sheet, header: int) -> None:
        self.sheet, self.header, self.columns = sheet, header, dict[str, int]()
        self.doubtful: list[str] = []
        top = sheet.rows[header]
        for column, heading in top.items():
            name = _meaning(heading)
            if (
                name
                and self.columns.setdefault(name, column) != column
                and name in (*REQUIRED, SEAT)
            ):
                first = sheet.quote(header, self.columns[name])
                raise sheet.error(header, column, f"{first} gives {name} too. Rename one.")
        below = [n for n, row in sheet.rows.items() if n > header and row != top]
        self.rows = [row for row in below if self._is_a_game(row)]
        if len(self.rows) > _MOST_GAMES:
            raise InputError(f"{sheet.title}: over the limit of {_MOST_GAMES:,} games.")
        if SEAT not in self.columns and _WINNER in self.columns:
            winners = [self._text(row, _WINNER) for row in self.rows]
            if all(cells.is_blank(text) or text[0].isdigit() for text in winners):
                self.columns[SEAT] = self.columns[_WINNER]
        self.read = {self.columns[name] for name in (*REQUIRED, SEAT) if name in self.columns}
        self.ticked = {name for name in ("opinion", "super_joker") if self._is_ticked(name)}

    def _text(self, row: int, name: str) -> str:
        return tidy(self.sheet.rows[row].get(self.columns.get(name, 0), ""))

    def _is_a_game(self, row: int) -> bool:
        """Rather than a note or a total. Half a game counts, so that its gaps are refused."""
        if TOTAL.fullmatch(bare_words(next(iter(self.sheet.rows[row].values()))).strip(" :")):
            return False
        figures = (self._text(row, name) for name in ("players", "minutes"))
        answers = (cells.yes_or_no(self._text(row, name)) for name in ("opinion", "super_joker"))
        return (
            any(text[:1].isdigit() and len(text.split()) <= 4 for text in figures)
            or any(answer is not None for answer in answers)
            or any((row, self.columns[name]) in self.sheet.faults for name in REQUIRED)
        )

    def _is_ticked(self, name: str) -> bool:
        """Only in a column of ticks does a blank surely mean no."""
        said = [text for row in self.rows if not cells.is_blank(text := self._text(row, name))]
        return bool(said) and all(map(cells.is_tick, said))

    def game(self, row: int) -> Playtest:
        self._check_commas(row)
        players = self._cell(row, "players", cells.players)
        opinion, super_joker = (self._option(row, name) for name in ("opinion", "super_joker"))
        minutes, typed = self._minutes(row)
        winners = self._cell(row, SEAT, lambda text: cells.seats(text, players))
        place = self.sheet.where(row)
        return Playtest(row, place, players, opinion, super_joker, minutes, typed, winners)

    def _cell(self, row: int, name: str, read: Callable[[str], T], text: str | None = None) -> T:
        column = self.columns.get(name, 0)
        if text is None and (fault := self.sheet.faults.get((row, column))):
            raise self.sheet.error(row, column, fault)
        try:
            return read(text or self._text(row, name))
        except InputError as error:
            raise self.sheet.error(row, column, str(error)) from None

    def _option(self, row: int, name: str) -> bool:
        def read(text: str) -> bool:
            if (answer := cells.yes_or_no(text)) is None and name not in self.ticked:
                found = cells.quoted(text)
                raise InputError(f"{name} must be yes or no (oui or non), not {found}.")
            return bool(answer)

        return self._cell(row, name, read)

    def _minutes(self, row: int) -> tuple[float | None, str]:
        place, text, clock = (row, self.columns["minutes"]), self._text(row, "minutes"), None
        if place in self.sheet.merged_from:
            raise self.sheet.error(*place, "one length for several games. Give each its own.")
        if self.sheet.faults.get(place) == DATE_CELL:
            days = number(text)
            if days is not None and 0 <= days * 24 <= cells.LONGEST:
                clock = cells.clock_text(days)
        elif cells.is_blank(text) and place not in self.sheet.faults:
            return None, text
        length = self._cell(row, "minutes", cells.length, clock)
        if length.doubtful:
            self.doubtful.append(f"{clock or text} in row {row} as {length.minutes:.4g} minutes")
        return length.minutes, clock or text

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
        sheet, top, rows = self.sheet, self.sheet.rows[self.header], set(self.rows)
        if unknown := [c for c in top if c not in self.read and _meaning(top[c]) != _ASIDE]:
            headings = some([sheet.quote(self.header, column) for column in unknown])
            hint = "" if SEAT in self.columns else f" Head the winners' seats {SEAT}."
            yield f"left out, as no column of a playtest: {headings}.{hint}"
        if others := [n for n, row in sheet.rows.items() if n not in rows and row != top]:
            starts = [sheet.quote(row, min(sheet.rows[row])) for row in others]
            yield f"left out, as no game: {some(starts)}."
        if beside := [sheet.quote(n, c) for n in self.rows for c in sheet.rows[n] if c not in top]:
            yield f"left out, under no heading: {some(beside)}."
        if untimed := [f"row {game.row}" for game in games if game.minutes is None]:
            yield f"no minutes, so only a winning seat can count: {some(untimed)}."
        if self.doubtful:
            yield f"read {some(self.doubtful)}. If that is wrong, write a length as 1h02."
        if hidden := [f"row {row}" for row in self.rows if row in sheet.hidden_rows]:
            yield f"hidden, but read all the same: {some(hidden)}. Delete what must not count."
