"""A playtest log's header row, and what each of its columns holds."""

import functools
import re

from sim.files.playtest_cells import is_blank, is_tick
from sim.files.sheet import Row, Sheet
from sim.files.table_file import TableKind
from sim.names import bare_words
from sim.text import tidy

REQUIRED = ("players", "opinion", "super_joker", "minutes")
SEAT = "winning_seat"
FIGURES = (*REQUIRED, SEAT)
_NUMBER = r"(nb|nbre?|nombre|number|no?|num|numero|id|#)\W*"
_HEADINGS = {
    "players": rf"({_NUMBER}(de |of )?)?(players?|joueurs?|joueuses)|player count",
    "opinion": r"(avec |with |l |public )*opinions?( publique)?|(avec |with )?vignettes?",
    "super_joker": r"(avec |with |le )*super ?jokers?|sj",
    "minutes": r"min(ute)?s?|(duree|temps|duration|length|time)( de (la )?partie| de jeu)?"
    r"( (en |in )?min(ute)?s?)?|(game|play(ing)?) ?(time|length)",
    SEAT: r"(winning|winner( s)?) seats?"
    r"|(sieges?|places?|positions?) (du )?(gagnante?|vainqueur)s?",
    # This may hold seats, but as well people or parties.
    "winner": r"winners?|gagnante?s?|vainqueurs?",
    # The others only help to tell which rows are games, and which are the same game.
    "count": rf"count|quantity|quantite|qty|qte|nb|nombre|times|fois|occurrences?|effectif"
    rf"|({_NUMBER}(de |of )?)?(games|plays)( played)?|{_NUMBER}(de )?(parties|fois)"
    r"|parties jouees|(game|play) count",
    "id": rf"(no?|num|numero|number|#|id|uuid|ref)\W*|partie|play|match|(play)?test"
    rf"|(game|partie|play|match|(play)?test) ?{_NUMBER}|{_NUMBER}(de |of )?(la )?(partie|game)",
    "occasion": r"(play |game )?dates?( .*)?|jour|day|soiree|evening|seance|session( id)?|quand"
    r"|when|played( on| at)?|timestamp|horodateur|heure( de debut)?|debut|start( time)?|table"
    r"|groupe?|lieu|location",
    "title": r"(board ?)?game|jeux?|(game ?)?title|titre( du jeu)?|(game|object) ?name|nom du jeu",
    "person": r"name|nom|prenom|pseudo|participant|player ?name|nom du joueur|seat|siege",
    "unfinished": r"(partie |game )?(abandon(ed|nee?)?|aborted|incomplete?|unfinished|inachevee?"
    r"|interrompue?|interrupted|annulee?|cancell?ed|dnf|ignored?|ignorer|excluded?|exclue?"
    r"|exclure|non terminee?|not finished)",
    "finished": r"(partie |game )?(finished|completed?|terminee?|finie?|achevee?|valide?)",
    "example": r"ex[ae]mple",
    "notes": r"notes?|remarques?|remarks?|comment(aire)?s?|observations?",
}
_GAME_NUMBER = r"(game|partie|jeu|(play)?test|no?|[a-z])?\W*\d+[a-z]?|[a-z]"
_LONGEST_HEADING = 60


@functools.lru_cache(maxsize=1024)
def meaning(heading: str) -> str | None:
    if len(heading) > _LONGEST_HEADING:
        return None
    words = re.split(r"[(\[]", bare_words(heading))[0].strip(" :*?.")
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, words)), None)


def missing(row: Row) -> list[str]:
    """The required columns that this row does not name."""
    named = set(map(meaning, row.values()))
    return [name for name in REQUIRED if name not in named]


LOG = TableKind(
    "table of games",
    "read",
    REQUIRED,
    missing,
    re.compile(r"(?=.*(opinion|vignette))(?=.*(joueu|player))", re.IGNORECASE | re.DOTALL),
    "In French they are Joueurs, Opinion, Super Joker and Durée.",
)


class Log:
    """A sheet of games, whose cells are found by what their column means."""

    def __init__(self, sheet: Sheet, header: int) -> None:
        self.sheet, self.header = sheet, header
        self.below = [row for row in sheet.rows if row > header]
        self.meanings = {column: meaning(text) for column, text in sheet.rows[header].items()}
        self._settle_doubtful_headings()
        self._columns: dict[str | None, list[int]] = {}
        for column, name in self.meanings.items():
            self._columns.setdefault(name, []).append(column)
        for name in FIGURES:
            if len(columns := self.columns(name)) > 1:
                first = sheet.quote(header, columns[0])
                raise sheet.error(header, columns[1], f"{first} gives {name} too. Rename one.")

    def _settle_doubtful_headings(self) -> None:
        """Some headings mean one thing or another, according to the rest of the sheet."""
        words = {column: bare_words(text) for column, text in self.sheet.rows[self.header].items()}
        named = list(self.meanings.values())
        has_players_twice, has_titles = named.count("players") > 1, "title" in named
        is_french = any("joueu" in heading for heading in words.values())
        for column, heading in words.items():
            if heading in ("player", "joueur") and has_players_twice:
                self.meanings[column] = "person"
            elif heading == "parties" and is_french:
                self.meanings[column] = "count"
            elif heading in ("game id", "gameid") and has_titles:
                self.meanings[column] = None  # an export's number for the title
            elif heading in ("game", "jeu") and self._is_numbered(column):
                self.meanings[column] = "id"

    def _is_numbered(self, column: int) -> bool:
        """Whether the games are labelled as in 1, 2 or "Game 1", "Game 2" or A, B."""
        timed = [row for row in self.below if len(self.sheet.rows[row]) >= len(REQUIRED)]
        labels = [bare_words(self.cell(row, column)) for row in timed]
        numbered = [label for label in labels if re.fullmatch(_GAME_NUMBER, label)]
        return 2 * len(numbered) > len(labels)

    def columns(self, name: str) -> list[int]:
        return self._columns.get(name, [])

    def column(self, name: str) -> int:
        """The first column with this meaning, or 0."""
        return next(iter(self.columns(name)), 0)

    def cell(self, row: int, column: int) -> str:
        return tidy(self.sheet.rows[row].get(column, ""))

    def text(self, row: int, name: str) -> str:
        return self.cell(row, self.column(name))

    def label(self, row: int, name: str) -> tuple[str, ...]:
        """What a row has under all the headings with this meaning, in a form to compare."""
        cells = self.sheet.rows[row].items()
        texts = [text for column, text in cells if self.meanings.get(column) == name]
        return tuple(bare_words(text) for text in texts if not is_blank(text))

    def is_ticked(self, column: int, rows: list[int]) -> bool:
        """Only in a column of ticks does a blank surely mean no."""
        said = [text for row in rows if not is_blank(text := self.cell(row, column))]
        return bool(said) and all(map(is_tick, said))
