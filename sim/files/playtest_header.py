"""A playtest log's header row, and what each of its columns holds."""

import functools
import re

from sim.files.sheet import Sheet
from sim.files.table_file import Table, TableKind
from sim.language import lazily, say
from sim.names import bare_words

REQUIRED = ("players", "opinion", "super_joker", "minutes")
SEAT = "winning_seat"
FIGURES = (*REQUIRED, SEAT)
_NUMBER = r"(nb|nbre?|nombre|number|no?|num|numero|id|#)\W*(de |of )?"
_HEADINGS = {
    "players": rf"({_NUMBER})?(players?|joueurs?|joueuses)|player count",
    "opinion": r"(avec |with |l |public )*opinions?( publique)?|(avec |with )?vignettes?",
    "super_joker": r"(avec |with |le )*super ?jokers?|sj",
    "minutes": r"min(ute)?s?|(duree|temps|duration|length|time)( de (la )?partie| de jeu)?"
    r"( (en |in )?min(ute)?s?)?|(game|play(ing)?) ?(time|length)",
    SEAT: r"(winning|winner( s)?) seats?"
    r"|(sieges?|places?|positions?) (du )?(gagnante?|vainqueur)s?",
    "winner": r"winners?|gagnante?s?|vainqueurs?",  # seats, but as well people or parties
    # The others only help to tell which rows are games, and which are the same game.
    "count": rf"count|quantity|quantite|qty|({_NUMBER})?(games|plays|times|fois)( played)?"
    rf"|{_NUMBER}parties|parties jouees",
    "id": rf"{_NUMBER}|({_NUMBER})?(game|partie|play|match|(play)?test) ?({_NUMBER})?",
    "occasion": r"dates?( .*)?|jour|day|soiree|evening|seance|session( id)?|timestamp|horodateur"
    r"|heure|debut|start( time)?|table|groupe?|lieu|location",
    "title": r"jeux?|title|board ?game|game ?(name|title)|titre|nom du jeu",
    "person": r"(player ?)?name|nom( du joueur)?|prenom|seat|siege|party|parti",
    "unfinished": r"(partie |game )?(abandon\w*|aborted|incomplete?|unfinished|inachevee?"
    r"|interrompue?|annulee?|cancell?ed|dnf|ignore\w?|exclu\w*)",
    "finished": r"(partie |game )?(finished|completed?|terminee?|finie?|valide?)",
    "notes": r"notes?|remarques?|remarks?|comment(aire)?s?",
}
_GAME_NUMBER = re.compile(r"(game|partie|(play)?test|no?|[a-z])?\W*\d+[a-z]?|[a-z]")


@functools.lru_cache(maxsize=1024)
def meaning(heading: str) -> str | None:
    words = re.split(r"[(\[]", bare_words(heading))[0].strip(" :*?.")
    return next((name for name, form in _HEADINGS.items() if re.fullmatch(form, words)), None)


_IN_FRENCH = lazily("In French they are Joueurs, Opinion, Super Joker and Durée.")
LOG = TableKind(lazily("table of games"), REQUIRED, meaning, _IN_FRENCH)


class Log(Table):
    """A sheet of games. `columns` has the first with each meaning."""

    def __init__(self, sheet: Sheet, header: int) -> None:
        super().__init__(sheet, header)
        self.meanings = {column: self._meaning(column) for column in self.headings}
        for column, name in self.meanings.items():
            if name and self.columns.setdefault(name, column) != column and name in FIGURES:
                first = sheet.quote(header, self.columns[name])
                problem = say("{first} gives {name} too. Rename one.", first=first, name=name)
                raise sheet.error(header, column, problem)

    def _meaning(self, column: int) -> str | None:
        """Under "Game" or "Player" there may be numbers or names."""
        heading = self.headings[column]
        if (words := bare_words(heading)) not in ("game", "jeu", "partie", "player", "joueur"):
            return meaning(heading)
        if words in ("player", "joueur"):
            namesakes = [text for text in self.headings.values() if meaning(text) == "players"]
            return "person" if len(namesakes) > 1 else "players"
        full = [row for row in self.below if len(self.sheet.rows[row]) >= len(REQUIRED)]
        labels = [bare_words(self.sheet.rows[row].get(column, "0")) for row in full]
        numbered = [label for label in labels if _GAME_NUMBER.fullmatch(label)]
        return "id" if 2 * len(numbered) > len(labels) else "title"

    def label(self, row: int, *names: str) -> tuple[str, ...]:
        """What a row has under all the headings with these meanings, in a form to compare."""
        cells = self.sheet.rows[row].items()
        texts = [bare_words(text) for column, text in cells if self.meanings.get(column) in names]
        return tuple(text for text in texts if text.strip("?"))
