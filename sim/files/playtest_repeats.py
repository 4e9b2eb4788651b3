"""Finding the rows of a log that tell of the same game."""

from collections.abc import Iterator, Mapping, Sequence

from sim.files.playtest_header import FIGURES, Log
from sim.files.sheet import remark, some
from sim.language import lazily, say

Game = list[int]  # the rows that tell of it
Figures = Mapping[int, tuple[object, ...]]  # by row, in the order of FIGURES; None is a blank
_MINUTES = FIGURES.index("minutes")
_SHORTEST_PASTE = 3  # different games; fewer may well come twice in the same order by chance
_NUMBER_THEM = lazily("If they are different games, number them in a column headed id.")


def distinct_games(log: Log, figures: Figures) -> tuple[list[Game], list[str]]:
    """Each game once, and remarks on the rows that are alike."""
    # An id tells games apart. A date does so only together with the figures.
    by_label: dict[object, Game] = {}
    for rows in _by_player(log, figures):
        label, told = log.label(rows[0], "id", "occasion"), figures[rows[0]]
        key = label if log.label(rows[0], "id") else (label, told) if label else rows[0]
        by_label.setdefault(key, []).extend(rows)
    for rows in by_label.values():
        if name := _dispute(figures, rows):
            problem = say(
                "{rows} have the same id, but differ in {name}. Keep one row for each game, and"
                " give each game its own id.",
                rows=_listed(rows),
                name=name,
            )
            raise log.error(rows[-1], "id", problem)
    games = list(by_label.values())
    alike: dict[object, list[int]] = {}
    forms = [(log.label(game[0], "id", "occasion"), figures[game[0]]) for game in games]
    for i, original in enumerate(_originals(forms)):
        if original == i:
            alike.setdefault(forms[i], []).append(games[i][0])
        else:
            games[original] += games[i]
            games[i] = []
    repeated = [_listed(game) for game in games if len(game) > 1]
    twins = [_listed(rows) for rows in alike.values() if len(rows) > 1]
    remarks = remark(say("counted once, as the same game"), repeated, _NUMBER_THEM)
    advice = say("Delete any repeat. {number_them}", number_them=_NUMBER_THEM)
    remarks += remark(say("alike, but all counted"), twins, advice)
    return [game for game in games if game], remarks


def _dispute(figures: Figures, rows: list[int]) -> str | None:
    """A figure on which these rows differ. A blank agrees with anything."""
    for i, name in enumerate(FIGURES):
        if len({figures[row][i] for row in rows} - {None}) > 1:
            return name
    return None


def _by_player(log: Log, figures: Figures) -> Iterator[Game]:
    """The rows in order, with those together that are one for each player of a game."""
    rows, start = list(figures), 0
    while start < len(rows):
        players = figures[rows[start]][0]
        assert isinstance(players, int)
        run = rows[start : start + players]
        occasions, ids, people = (
            {log.label(row, name) for row in run} - {()} for name in ("occasion", "id", "person")
        )
        # Unnamed rows are no coincidence only if they are timed, and just as many as the players.
        around = [figures[row] for row in rows[max(start - 1, 0) : start + players + 1]]
        told = figures[rows[start]]
        is_copied = around.count(told) == len(run) == players > 2 and told[_MINUTES]
        is_named = len(people) == players
        is_one = (is_named or is_copied) if len(ids) < 2 else (is_named and players > 2)
        if _dispute(figures, run) or len(occasions) > 1 or not is_one:
            run = run[:1]
        yield run
        start += len(run)


def _originals(forms: Sequence[object]) -> list[int]:
    """For each game, itself, or the one that it repeats in a run that was pasted again at once."""
    originals: list[int] = []
    first: dict[object, int] = {}
    while (at := len(originals)) < len(forms):
        run = list(dict.fromkeys(originals[first.setdefault(forms[at], at) :]))
        copied = [forms[i] for i in run]
        is_pasted = copied == forms[at : at + len(run)] and len(set(copied)) >= _SHORTEST_PASTE
        originals += run if is_pasted else [at]
    return originals


def _listed(rows: list[int]) -> str:
    return say("rows {rows} and {value}", rows=rows[0], value=some([str(row) for row in rows[1:]]))
