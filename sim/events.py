"""What happens in a game, in the order of play."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from sim.actions import Action
from sim.language import ENGLISH, translations


@dataclass(frozen=True)
class Announcement:
    """A round opens with these districts to vote; with none, if they are announced late."""

    round: int
    districts: tuple[str, ...]
    starter: int | None = field(default=None, compare=False)


@dataclass(frozen=True)
class LateAnnouncement:
    """Under `announce = "after_movement"`, the round's districts are turned up."""

    districts: tuple[str, ...]


@dataclass(frozen=True)
class Draw:
    """A seat draws these cards from the shared pile, in order. Another seat sees None for each."""

    seat: int
    cards: tuple[int | None, ...]


@dataclass(frozen=True)
class Turn:
    """A seat takes an action."""

    seat: int
    action: Action


@dataclass(frozen=True)
class Candidate:
    """One party's sum in an election: (cards + vignette) x militants."""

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
    """An election is counted. `winner` is None if it was undecided."""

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
