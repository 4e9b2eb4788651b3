"""Telling a log's finished games of ours from its totals, examples and other rows."""

import re
import statistics
from collections.abc import Callable, Iterator

from sim.errors import shown
from sim.files import playtest_cells as cells
from sim.files.board_cells import number
from sim.files.playtest_header import FIGURES, REQUIRED, Log, meaning, missing
from sim.files.sheet import column_letters, some
from sim.names import bare_words

_STATISTIC = (
    r"((grand|sous|sub|duree|temps|overall) ?)?(totale?s?|totaux|sum|somme|cumul|averages?|avg"
    r"|mean|moy|moyen(ne)?s?|mediane?|ecart type|std ?(dev)?|stdev|standard deviation)"
)
_EXTREME = (
    r"(duree |temps )?(min|max)(i|imum|imale?)?|shortest|longest|(la )?plus (courte|longue)|count"
)
_STARTS_A_SUMMARY = re.compile(rf"\W*({_STATISTIC}|{_EXTREME})\b")
# A remark may start as a summary does, as in "Total chaos".
_IS_A_SUMMARY = re.compile(
    rf"\W*(({_STATISTIC}|{_EXTREME})\W*"
    rf"|{_STATISTIC} (\(|\d|(generale?|des?|of|par|per|sur|avec|sans|with|without)\b).*)"
)
_AGGREGATE = re.compile(
    r"\b(AVERAGE|MOYENNE|MEDIAN|SUBTOTAL|SOUS\.TOTAL|AGGREGATE|STDEV)[A-Z.]*\("
    r"|\b(SUM|MIN|MAX|COUNTA?)\(\w*\[(?![@\[])",  # over a whole column of a table
    re.IGNORECASE,
)
_EXAMPLE = re.compile(
    r"\W*(ligne d |partie |for |par )?(ex[ae]mple|ex|e\.g|sample|dummy|fictive|template|modele)"
    r"( ?\d*$| ?[^\w\s].*| (row|line|game|only|de (partie|ligne|saisie)|a \w+er|delete)\b.*)"
)
_UNFINISHED = re.compile(
    r"\b(abandon(ed|nee?)?|aborted|unfinished|incomplete?|inachevee?|interrompue?|interrupted"
    r"|annulee?|cancell?ed|dnf|arretee|ecourtee|stopped|cut short|gave up|in progress|en cours"
    r"|(not|never|non|pas|didn t) (finish(ed)?|completed?|terminee?|finie?))\b"
)
_OUR_TITLE = re.compile(r"\bcaids?\b")
_LONGEST_LABEL = 200


def game_rows(log: Log) -> tuple[list[int], list[str]]:
    """The rows that tell of a finished game of ours, and remarks on all the others."""
    sorter = _Sorter(log)
    return sorter.rows, list(sorter.remarks())


class _Sorter:
    def __init__(self, log: Log) -> None:
        self.log, self.sheet, self.rows = log, log.sheet, log.below
        self.left_out: dict[str, list[str]] = {}
        # Each test gives the column of the cell that shows why a row is left out.
        self._leave_out("a repeated header", self._header)
        self._leave_out("a total or an average", self._summary)
        self._leave_out("no game", self._note)
        self._leave_out("hidden or struck through", self._withdrawn)
        self._leave_out("an example", self._example)
        self._check_titles()
        self._leave_out("another game", self._other_title)
        self.ticks_finished = log.is_ticked(log.column("finished"), self.rows)
        self._leave_out("unfinished or excluded", self._unfinished)
        self._leave_out("a total or an average", self._unlabelled_summary)
        self._check_counts()

    def _leave_out(self, reason: str, test: Callable[[int], int | None]) -> None:
        kept = []
        for row in self.rows:
            if column := test(row):
                self.left_out.setdefault(reason, []).append(self.sheet.quote(row, column))
            else:
                kept.append(row)
        self.rows = kept

    def remarks(self) -> Iterator[str]:
        for reason, places in self.left_out.items():
            yield f"left out, as {reason}: {some(places)}."
        if doubtful := [
            self.sheet.quote(row, column)
            for row in self.rows
            for column, words in self._words(row).items()
            if _UNFINISHED.search(words)
        ]:
            yield f"counted as finished, despite {some(doubtful)}. Delete a game that was not."

    def _words(self, row: int) -> dict[int, str]:
        texts = self.sheet.rows[row]
        return {column: bare_words(text[:_LONGEST_LABEL]) for column, text in texts.items()}

    def _first(self, row: int) -> int:
        return min(self.sheet.rows[row])

    def _is_identified(self, row: int) -> bool:
        return bool(self.log.label(row, "id") or self.log.label(row, "occasion"))

    def _header(self, row: int) -> int | None:
        headings = self.sheet.rows[row]
        if missing(headings):
            return None
        for name in FIGURES:
            heading = headings.get(self.log.column(name))
            if heading and meaning(heading) != name:
                problem = "a second header, with its columns in another order. Make one table."
                raise self.sheet.error(row, self.log.column(name), problem)
        return self._first(row)

    def _summary(self, row: int) -> int | None:
        for column, words in self._words(row).items():
            name = self.log.meanings.get(column)
            if name in ("person", "winner", "title"):  # Max is a name too
                found = _IS_A_SUMMARY.fullmatch(words) and words != "max"
            elif name in (*FIGURES, "id", "occasion"):
                found = _STARTS_A_SUMMARY.match(words)
            elif column == self._first(row) and name != "notes":
                found = _STARTS_A_SUMMARY.match(words) and not self._is_identified(row)
            else:
                found = _IS_A_SUMMARY.fullmatch(words) and not self._is_identified(row)
            if found or (name in REQUIRED and self._sums_up(row, column)):
                return column
        return None

    def _sums_up(self, row: int, column: int) -> bool:
        """Whether a formula draws on other games, unlike an end time less a start time."""
        formula = self.sheet.formulas.get((row, column), self.log.cell(row, column))
        if not formula.startswith("="):
            return False
        own_column = rf"(?<![\w!$:])\$?{column_letters(column)}"
        # One game may copy its players or its options from the row above, but not its length.
        rows = r"(\$?\d|:)" if column == self.log.column("minutes") else r"\$?\d*:"
        return bool(_AGGREGATE.search(formula) or re.search(own_column + rows, formula))

    def _note(self, row: int) -> int | None:
        """Half a game is no note, so that its gaps are refused."""
        figures = (self.log.text(row, name) for name in ("players", "minutes"))
        options = (self.log.text(row, name) for name in ("opinion", "super_joker"))
        is_a_game = (
            any(text[:1].isdigit() and len(text.split()) <= 4 for text in figures)
            or any(cells.yes_or_no(text) is not None for text in options)
            or any((row, self.log.column(name)) in self.sheet.faults for name in REQUIRED)
        )
        return None if is_a_game else self._first(row)

    def _withdrawn(self, row: int) -> int | None:
        struck = (row, self.log.column("minutes")) in self.sheet.struck
        return self._first(row) if struck or row in self.sheet.hidden_rows else None

    def _example(self, row: int) -> int | None:
        for column, words in self._words(row).items():
            flagged = self.log.meanings.get(column) == "example" and cells.yes_or_no(words)
            if flagged or _EXAMPLE.fullmatch(words):
                return column
        return None

    def _check_titles(self) -> None:
        titles = {bare_words(text): text for row in self.rows if (text := self._title(row))}
        self.names_ours = any(map(_OUR_TITLE.search, titles))
        if len(titles) > 1 and not self.names_ours:
            named = some([shown(text, 50) for text in titles.values()])
            raise self.sheet.error(
                self.log.header,
                self.log.column("title"),
                f"this column names several games: {named}. Keep only the rows of ours, or call "
                "it Caïd. If they are all ours, give the column another heading.",
            )

    def _title(self, row: int) -> str:
        return self.log.text(row, "title")

    def _other_title(self, row: int) -> int | None:
        title = bare_words(self._title(row))
        is_other = self.names_ours and title and not _OUR_TITLE.search(title)
        return self.log.column("title") if is_other else None

    def _unfinished(self, row: int) -> int | None:
        for column, words in self._words(row).items():
            name, answer = self.log.meanings.get(column), cells.yes_or_no(words)
            if (name, answer) in (("unfinished", True), ("finished", False)):
                return column
            if _UNFINISHED.match(re.sub(r"^\W*(partie |game )?", "", words)):
                return column
        lacks_its_tick = self.ticks_finished and cells.is_blank(self.log.text(row, "finished"))
        return self._first(row) if lacks_its_tick else None

    def _unlabelled_summary(self, row: int) -> int | None:
        """A last row that sums up the lengths above, and is unlike their rows in another way."""
        if row != self.rows[-1] or len(self.rows) < 3:
            return None
        above, typed = self.rows[:-1], self.log.text(row, "minutes")
        lengths = [
            value for each in above if (value := cells.minutes(self.log.text(each, "minutes")))
        ]
        last = number(typed) or cells.minutes(typed)
        if not (last and lengths):
            return None
        figures = (sum(lengths), statistics.mean(lengths), statistics.median(lengths))
        if all(abs(last - figure) > 0.5 for figure in figures):
            return None
        always_filled = set.intersection(*(set(self.sheet.rows[each]) for each in above))
        has_gaps = any(
            self.log.meanings.get(column) in (*REQUIRED, "id", "occasion")
            for column in always_filled - self.sheet.rows[row].keys()
        )
        alone_in_decimals = last % 1 and not any(length % 1 for length in lengths)
        is_unlike = has_gaps or (alone_in_decimals and not self._is_identified(row))
        return self.log.column("minutes") if is_unlike else None

    def _check_counts(self) -> None:
        for row in self.rows:
            for column in self.log.columns("count"):
                text = self.log.cell(row, column)
                if number(text.lower().strip("x\u00d7 ")) not in (None, 1):
                    raise self.sheet.error(
                        row,
                        column,
                        f"this row stands for {text:.20} games. Give each game its own row. "
                        "If this column counts something else, give it another heading.",
                    )
