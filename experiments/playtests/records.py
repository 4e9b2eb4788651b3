"""Real games and their fit, for scripts."""

from typing import Any

import pandas as pd

from experiments.playtests.fitting import GAMES_AN_EVENING, MARGINS, Playtests
from experiments.playtests.lengths import Setup
from experiments.playtests.seats import FavouredSeat, favoured_seat, seat_wins
from experiments.stats.analysis import Analysis

_FIGURE = ("value", "low", "high")


def _games(found: Playtests) -> list[dict[str, Any]]:
    return [
        {
            "row": game.row,
            "players": game.players,
            "opinion": game.opinion,
            "super_joker": game.super_joker,
            "minutes": game.minutes,
            **dict(zip(("predicted", "low", "high"), found.predicted(Setup.of(game)), strict=True)),
            "winning_seats": list(game.winners),
        }
        for game in found.games
    ]


def games_table(found: Playtests) -> pd.DataFrame:
    return pd.DataFrame(_games(found))


def _seat(seat: FavouredSeat) -> dict[str, Any]:
    return {
        "seat": seat.seat,
        "simulated": seat.rate,
        "wins": seat.wins,
        "games": seat.real.games,
        "low": seat.low,
        "high": seat.high,
        "status": seat.support.value,
        "more_evenings": seat.evenings,
    }


def record(analysis: Analysis, found: Playtests) -> dict[str, Any]:
    """The `playtests` object of `--json`."""
    fit, seat = found.fit, favoured_seat(analysis, found)
    added = dict(zip(_FIGURE, found.added(analysis), strict=True))
    return {
        "lineup": fit.lineup,
        "seconds": dict(fit.seconds),
        "scales": dict(zip(("ordinary", "options"), fit.scales.tolist(), strict=True)),
        "scatter": fit.scatter,
        "base_minutes": dict(zip(_FIGURE, found.predicted(found.base), strict=True)),
        "added_minutes": added | {"measured": fit.separate},
        "games_an_evening": GAMES_AN_EVENING,
        "more_evenings": [{"within_minutes": m, "evenings": fit.evenings(m)} for m in MARGINS],
        "favoured_seat": seat and _seat(seat),
        "seats": [each._asdict() for each in seat_wins(analysis, found)],
        "stray_rows": [game.row for game in found.strays()],
        "games": _games(found),
    }
