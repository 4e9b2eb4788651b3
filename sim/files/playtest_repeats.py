"""Finding the rows of a log that tell of the same game."""

from collections.abc import Iterator

from sim.files import playtest_cells as cells
from sim.files.board_cells import number
from sim.files.playtest_header import FIGURES, Log
from sim.files.sheet import some
from sim.limits import MAX_PARTIES
from sim.names import bare_words

Game = list[int]  # the rows that tell of it
_SHORTEST_PASTE = 3  # different games; fewer may well come twice in the same order by chance


class Repeats:
    """A log's games, each once, in the order of their first rows."""

    def __init__(self, log: Log, rows: list[int]) -> None:
        self.log = log
        self.figures = {row: self._figures(row) for row in rows}
        self.games = self._by_paste(self._by_label(self._by_player(rows)))

    def remarks(self) -> Iterator[str]:
        if repeated := [_rows(game) for game in self.games if len(game) > 1]:
            yield (
                f"counted once, as the same game: {some(repeated)}. "
                "If they are different games, number them in a column headed id."
            )
        alike: dict[object, list[int]] = {}
        for game in self.games:
            if not self._labels(game[0]):
                alike.setdefault(self._told(game), []).append(game[0])
        if twins := [_rows(rows) for rows in alike.values() if len(rows) > 1]:
            yield (
                f"counted as different games, though their figures are the same: {some(twins)}. "
                "Delete any repeat, or number the games in a column headed id."
            )

    def _figures(self, row: int) -> dict[str, object]:
        """The figures that a row gives, so that 62 equals 1h02 and yes equals oui."""
        figures: dict[str, object] = {}
        for name in FIGURES:
            text = self.log.text(row, name)
            if cells.is_blank(text):
                continue
            value: object = number(text)
            if name == "minutes":
                place = row, self.log.column(name)
                value = cells.minutes(self.log.sheet.with_unit.get(place, text))
            elif name in ("opinion", "super_joker"):
                value = cells.yes_or_no(text)
            figures[name] = bare_words(text) if value is None else value
        return figures

    def _told(self, game: Game) -> tuple[object, ...]:
        """Each figure, from the first of the game's rows that gives it."""
        told: dict[str, object] = {}
        for row in game:
            told = self.figures[row] | told
        return tuple(map(told.get, FIGURES))

    def _dispute(self, rows: list[int]) -> str | None:
        """A figure on which these rows differ. A blank agrees with anything."""
        for name in FIGURES:
            if len({self.figures[row].get(name) for row in rows} - {None}) > 1:
                return name
        return None

    def _labels(self, row: int) -> tuple[str, ...]:
        return self.log.label(row, "id") + self.log.label(row, "occasion")

    def _by_player(self, rows: list[int]) -> list[Game]:
        games, start = [], 0
        while start < len(rows):
            players = self.figures[rows[start]].get("players")
            size = int(players) if isinstance(players, float) and 2 <= players <= MAX_PARTIES else 1
            game = rows[start : start + size]
            if len(game) < size or not self._has_a_row_for_each_player(game):
                game = game[:1]
            games.append(game)
            start += len(game)
        return games

    def _has_a_row_for_each_player(self, rows: list[int]) -> bool:
        """Such rows agree on the game, and all differ in some other column."""
        log = self.log
        if self._dispute(rows) or len({log.label(row, "occasion") for row in rows} - {()}) > 1:
            return False
        varying = {
            log.meanings.get(column)
            for column in log.sheet.rows[rows[0]]
            if len({log.cell(row, column) for row in rows} - {""}) == len(rows)
        }
        ids = {log.label(row, "id") for row in rows} - {()}
        # Ids may number the rows instead of the games, but two rows are too few to show it.
        if len(ids) > 1:
            return "person" in varying and len(rows) > 2
        return "person" in varying or (None in varying and len(rows) > 2)

    def _by_label(self, games: list[Game]) -> list[Game]:
        """An id tells games apart. A date does so only together with the figures."""
        found: dict[object, Game] = {}
        for game in games:
            row = game[0]
            if self.log.label(row, "id"):
                key: object = self._labels(row)
            elif self._labels(row):
                key = self._labels(row), self._told(game)
            else:
                key = row
            found.setdefault(key, []).extend(game)
        for game in found.values():
            if name := self._dispute(game):
                raise self.log.sheet.error(
                    game[-1],
                    self.log.column("id"),
                    f"{_rows(game)} have the same id, but differ in {name}. "
                    "Keep the right row, or give each game its own id.",
                )
        return list(found.values())

    def _by_paste(self, games: list[Game]) -> list[Game]:
        """With no labels, only a run of games that comes again at once is surely a repeat."""
        forms = [(self._labels(game[0]), self._told(game)) for game in games]
        kept: list[int] = []
        earliest, latest, at = dict[object, int](), dict[object, int](), 0
        while at < len(games):
            for start in (earliest.get(forms[at]), latest.get(forms[at])):
                run = [] if start is None else kept[start:]
                copied = [forms[i] for i in run]
                if copied == forms[at : at + len(run)] and len(set(copied)) >= _SHORTEST_PASTE:
                    for offset, original in enumerate(run):
                        games[original] += games[at + offset]
                    at += len(run)
                    break
            else:
                earliest.setdefault(forms[at], len(kept))
                latest[forms[at]] = len(kept)
                kept.append(at)
                at += 1
        return [games[i] for i in kept]


def _rows(rows: list[int]) -> str:
    if len(rows) > 2 and rows == list(range(rows[0], rows[-1] + 1)):
        return f"rows {rows[0]} to {rows[-1]}"
    if len(rows) == 2:
        return f"rows {rows[0]} and {rows[1]}"
    return f"rows {some([str(row) for row in rows])}"
