"""A finished game as the events of `caid replay --json`."""

from collections.abc import Iterator
from typing import Any

from sim import Announcement, Draw, Game, LateAnnouncement, Turn


def opening_militants(game: Game) -> dict[str, dict[str, int]]:
    return next(game._positions()).militants


def json_events(game: Game) -> Iterator[dict[str, Any]]:
    players = [
        {"seat": i, "main": main, "ally": ally}
        for i, (main, ally) in enumerate(game.secret_parties, 1)
    ]
    yield {
        "event": "setup",
        "game": game.number,
        "players": players,
        "militants": opening_militants(game),
    }
    for event in game.events:
        if isinstance(event, Announcement):
            yield {
                "event": "round",
                "round": event.round,
                "districts": list(event.districts),
                "starter": event.starter,
            }
        elif isinstance(event, LateAnnouncement):
            yield {"event": "announce", "districts": list(event.districts)}
        elif isinstance(event, Draw):
            yield {"event": "draw", "seat": event.seat, "cards": list(event.cards)}
        elif isinstance(event, Turn):
            yield {"event": "action", "seat": event.seat, **event.action.as_dict()}
        else:
            scores = {candidate.party: candidate.score for candidate in event.candidates}
            yield {
                "event": "election",
                "district": event.district,
                "scores": scores,
                "winner": event.winner,
                "decided_by": event.decided_by,
            }
    yield {
        "event": "end",
        "points": list(game.points),
        "win": list(game.wins),
        "truncated": game.truncated,
    }
