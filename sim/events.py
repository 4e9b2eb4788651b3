"""What happens in a game, in the order of play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from sim.actions import Action
from sim.language import ENGLISH, translations


@dataclass(frozen=True)
class Announcement:
    """The event that opens a `round`, in which the seat `starter` plays first.

    `districts` are those that will vote. It is empty if the rules announce them late.

    Example:
        Game().events[0].districts
    """

    round: int
    districts: tuple[str, ...]
    starter: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class LateAnnouncement:
    """The event that turns up a round's `districts`, under `announce = "after_movement"`.

    Example:
        [each for each in game.events if isinstance(each, LateAnnouncement)]
    """

    districts: tuple[str, ...]


@dataclass(frozen=True)
class Draw:
    """The event of a `seat` drawing `cards` from the shared pile, in order.

    Another seat sees None in place of each card.

    Example:
        [each for each in game.events if isinstance(each, Draw)]
    """

    seat: int
    cards: tuple[int | None, ...]


@dataclass(frozen=True)
class Turn:
    """The event of a `seat` taking an `action`.

    Example:
        [each for each in game.events if isinstance(each, Turn)]
    """

    seat: int
    action: Action


@dataclass(frozen=True)
class Candidate:
    """How a `party` did in an election.

    Its `score` is the total of its `cards` and its `vignette`, times its `militants` there.

    Example:
        print(Candidate("Elves", cards=3, vignette=1, militants=2, score=8))
    """

    party: str
    cards: int
    vignette: int
    militants: int
    score: int

    def __str__(self) -> str:
        return self._said(ENGLISH)

    def _said(self, language: str) -> str:
        say = translations(language).gettext
        vignette = f" {'+' if self.vignette >= 0 else '-'} {abs(self.vignette)}"
        total = self.cards + self.vignette
        floor = "" if total * self.militants == self.score else say(" (by a house rule)")
        if floor and total < 0 == self.score:
            floor = say(" (a negative total counts as 0)")
        product = f"({self.cards}{vignette}) x {self.militants}"
        return f"{self.party}{say(':')} {product} = {self.score}{floor}"


@dataclass(frozen=True)
class Election:
    """The event of counting the election in a `district`, among its `candidates`.

    `winner` is None if it was undecided. It is then `postponed`, unless the district stays vacant.
    `too_low` says that no candidate scored enough to win. `decided_by` is "score", "militants",
    "lot" or "house_rule".

    Example:
        [each for each in game.events if isinstance(each, Election)]
    """

    district: str
    candidates: tuple[Candidate, ...]
    winner: str | None
    postponed: bool
    too_low: bool = field(default=False, compare=False)  # no candidate scored enough to win
    decided_by: str | None = field(default=None, compare=False)  # score, militants, lot, house_rule


Event = Announcement | LateAnnouncement | Draw | Turn | Election


def with_origins(events: Iterable[Event]) -> Iterator[Event]:
    """Each carry is given the district that its move began in."""
    origin = None
    for event in events:
        if isinstance(event, Turn) and event.action.kind == "carry":
            event = Turn(event.seat, replace(event.action, origin=origin))
        elif isinstance(event, Turn):
            origin = event.action.origin
        yield event
