"""Telling a log's finished games of ours from its totals, examples and other rows."""

import re
from collections.abc import Iterator

from sim.errors import shown
from sim.files import playtest_cells as cells
from sim.files.board_cells import number
from sim.files.playtest_header import FIGURES, LOG, REQUIRED, Log, meaning
from sim.files.sheet import column_letters, some
from sim.language import say
from sim.names import bare_words

_SUMMARY = re.compile(
    r"\W*((grand|sous|sub|duree|temps|overall) ?)?(totale?s?|totaux|sum|somme|averages?|avg|mean"
    r"|moy|moyen(ne)?s?|mediane?|ecart type|std ?dev|(min|max)(imum)?|shortest|longest)\b"
)
_EXAMPLE = re.compile(r"\W*(ex[ae]mple|e\.g|sample|dummy|template)( row| ?\d*$| ?[^\w\s])")
_UNFINISHED = re.compile(
    r"\b(abandon(ed|nee?)?|aborted|unfinished|incomplete?|inachevee?|interrompue?|interrupted"
    r"|annulee?|cancell?ed|dnf|arretee|ecourtee|stopped (early|after|at)|cut short|in progress"
    r"|en cours|(not|never|non|pas|didn t) (finish(ed)?|completed?|terminee?|finie?))\b"
)
_OUR_TITLE = re.compile(r"\bcaids?\b")
_LONGEST_LABEL = 200


def game_rows(log: Log) -> tuple[list[int], list[str]]:
    """The rows that tell of a finished game of ours, and remarks on all the others."""
    names_ours = any(_OUR_TITLE.search(bare_words(log.text(row, "title"))) for row in log.below)
    ticks_finished = cells.are_ticks(log.text(row, "finished") for row in log.below)
    rows, left_out = [], dict[str, list[str]]()
    for row in log.below:
        if found := next(_reasons(log, row, names_ours, ticks_finished), None):
            reason, column = found
            left_out.setdefault(reason, []).append(log.sheet.quote(row, column))
        else:
            rows.append(row)
    for row in rows:
        if number(count := log.text(row, "count")) not in (None, 1):
            problem = say(
                "this row stands for {count:.20} games. Give each game its own row.", count=count
            )
            raise log.error(row, "count", problem)
    titles = {bare_words(text): shown(text, 50) for row in rows if (text := log.text(row, "title"))}
    if len(titles) > 1 and not names_ours:
        problem = say(
            "this column names several games: {values}. Keep only the rows of ours, or call"
            " it Caïd. If they are all ours, give the column another heading.",
            values=some(list(titles.values())),
        )
        raise log.error(log.header, "title", problem)
    return rows, [
        say("left out, as {why}: {places}.", why=why, places=some(places))
        for why, places in left_out.items()
    ]


def _reasons(
    log: Log, row: int, names_ours: bool, ticks_finished: bool
) -> Iterator[tuple[str, int]]:
    """Why a row is left out, with the column that shows it."""
    texts = log.sheet.rows[row]
    first = min(texts)
    if not LOG.missing(texts):
        for column, text in texts.items():
            if log.meanings.get(column) in FIGURES and meaning(text) != log.meanings[column]:
                problem = say("a second header, with its columns in another order. Make one table.")
                raise log.sheet.error(row, column, problem)
        yield say("a repeated header"), first
    if not _has_figures(log, row):
        yield say("no game"), first
    if _sums_up(log, row):
        yield say("a total or an average"), log.columns["minutes"]
    if log.place(row, "minutes") in log.sheet.struck:
        yield say("struck through"), first
    for column, text in texts.items():
        name, words = log.meanings.get(column), bare_words(text[:_LONGEST_LABEL])
        if _is_a_summary(log, row, column, words):
            yield say("a total or an average"), column
        if _EXAMPLE.match(words):
            yield say("an example"), column
        if name == "title" and names_ours and not _OUR_TITLE.search(words):
            yield say("another game"), column
        flagged = (name, cells.yes_or_no(words)) in (("unfinished", True), ("finished", False))
        if flagged or _UNFINISHED.search(words):
            yield say("unfinished"), column
    if ticks_finished and not log.text(row, "finished"):
        yield say("unfinished"), first


def _has_figures(log: Log, row: int) -> bool:
    """Half a game is no note, so that its gaps are refused."""
    figures = (log.text(row, name) for name in ("players", "minutes"))
    options = (log.text(row, name) for name in ("opinion", "super_joker"))
    return (
        any(text[:1].isdigit() and len(text.split()) <= 4 for text in figures)
        or any(cells.yes_or_no(text) is not None for text in options)
        or any(log.place(row, name) in log.sheet.faults for name in REQUIRED)
    )


def _is_a_summary(log: Log, row: int, column: int, words: str) -> bool:
    """Max may be a player, and "Total chaos" a remark on a game."""
    if not (found := _SUMMARY.match(words)):
        return False
    name = log.meanings.get(column)
    if name in (*FIGURES, "id", "occasion", "title"):
        return True
    if words.startswith("max") and name in ("person", "winner", None):
        return False
    starts_the_row = column == min(log.sheet.rows[row]) and name != "notes"
    is_a_label = starts_the_row or not words[found.end() :].strip(" :.")
    return is_a_label and not log.label(row, "id", "occasion")


def _sums_up(log: Log, row: int) -> bool:
    """Whether the length's formula draws on other games, unlike an end less a start."""
    place = log.place(row, "minutes")
    formula = log.sheet.formulas.get(place, "")
    own_column = rf"(?<![\w!$:])\$?{column_letters(place[1])}(\$?\d|:)"
    return bool(re.search(rf"AVERAGE|MEDIAN|SUBTOTAL|{own_column}", formula))
