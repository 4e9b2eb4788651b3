"""A finished game as JSON events, or as text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sim import Announcement, Draw, Election, Game, LateAnnouncement, Turn
from sim.events import Event

_HOW: dict[str | None, str] = {
    "militants": ", who have more militants on a tied score",
    "lot": ", drawn by lot after a tie",
}
_TIE_BREAKS = {
    "militants": "The main parties' militants broke the tie.",
    "latest": "The most recently elected Representative broke the tie.",
}


def cards(values: Iterable[int | None]) -> str:
    return ", ".join(f"{value:+}" for value in values)


def opening_militants(game: Game) -> dict[str, dict[str, int]]:
    return Game(game.rules, seed=game.seed, number=game.number).militants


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


def headline(event: Event) -> str:
    if isinstance(event, Announcement):
        if not event.districts:
            return f"Round {event.round}: the districts will be announced after the movement phase"
        return f"Round {event.round}: elections in {', '.join(event.districts)}"
    if isinstance(event, LateAnnouncement):
        return f"Announced: elections in {', '.join(event.districts)}"
    if isinstance(event, Turn):
        return f"Seat {event.seat}: {event.action}"
    if isinstance(event, Draw):
        if None in event.cards:
            return f"Seat {event.seat} draws {len(event.cards)} card{'s' * (len(event.cards) > 1)}"
        return f"Seat {event.seat} draws {cards(event.cards)}"
    if event.winner is not None:
        return f"{event.district} elects the {event.winner}{_HOW.get(event.decided_by, '')}"
    reason = "is tied" if event.candidates else "has no candidate"
    if event.too_low:
        reason = "has no score above 0"
    return f"{event.district} {reason}, and {'is postponed' if event.postponed else 'stays vacant'}"


def event_lines(event: Event) -> list[str]:
    if isinstance(event, Election):
        return [f"  * {headline(event)}", *(f"      {candidate}" for candidate in event.candidates)]
    return ["", headline(event)] if isinstance(event, Announcement) else [f"  {headline(event)}"]


def ending(game: Game) -> str:
    winners = [str(seat) for seat, share in enumerate(game.wins, 1) if share]
    who = (
        f"Seat {winners[0]} wins"
        if len(winners) == 1
        else f"Seats {', '.join(winners)} share the win"
    )
    sentences = [f"{who}. Points: {', '.join(map(str, game.points))}."]
    if game.points.count(max(game.points)) > len(winners):
        sentences.append(_TIE_BREAKS[game.rules.win_tie_break])
    view = game.view(1)
    if any(view.paid.values()):
        sentences.append(f"Effects had cost: {', '.join(map(str, view.paid.values()))}.")
    if game.rules.majority_bonus:
        bonus = game.rules.majority_bonus
        sentences.append(f"A main party with most Representatives, alone, scores {bonus} on top.")
    if game.truncated:
        sentences.append("The game was truncated.")
    elif game.rules.majority and (view.unannounced or view.under_deck):
        sentences.append("A party's majority ended the game.")
    return " ".join(sentences)


def seat_lines(game: Game, agents: Sequence[str]) -> list[str]:
    seats = enumerate(zip(agents, game.secret_parties, strict=True), 1)
    return [f"Seat {i} ({agent}): {main}, ally {ally}" for i, (agent, (main, ally)) in seats]


def crowd(militants: dict[str, int]) -> str:
    return ", ".join(f"{party} {n}" for party, n in militants.items()) or "nobody"


def transcript(game: Game, title: str, agents: Sequence[str]) -> Iterator[str]:
    yield title
    yield from seat_lines(game, agents)
    yield from (
        f"  {district}: {crowd(militants)}"
        for district, militants in opening_militants(game).items()
    )
    for event in game.events:
        yield from event_lines(event)
    yield from ("", ending(game), "")
