"""What one seat can see of a game."""

from dataclasses import replace
from html import escape

from sim.board import vignette_label
from sim.events import Event, Turn
from sim.kernels import entries, layout
from sim.kernels.kinds import HIDDEN_VALUE
from sim.kernels.layout import Array
from sim.packing import pack
from sim.rules import Rules

_PHASES = {
    layout.MOVEMENT: "movement",
    layout.CARRYING: "super_move",
    layout.PLACING: "super_recruit",
    layout.ELECTION: "election",
    layout.GAME_OVER: "over",
}


class View:
    """A snapshot of what `seat` knows. It holds no secret and no link to the game."""

    def __init__(
        self, rules: Rules, seat: int, state: Array, turns: Array, events: list[Event]
    ) -> None:
        self.rules, self.seat = rules, seat
        self._state, self._turns = state.copy(), turns.copy()
        entries.hide(self._state, pack(rules), seat - 1)
        self._s = self._state[0]
        seen = list(events)
        # Turns since the last count are among the last events, so walk back through both.
        at = len(seen)
        for i in range(len(turns) - 1, self._s.face_down_since - 1, -1):
            at -= 1
            while not isinstance(turn := seen[at], Turn):
                at -= 1
            if turn.action.kind == "card" and turn.seat != seat and rules.card_faces == "down":
                seen[at] = Turn(turn.seat, replace(turn.action, value=None))
                self._turns["action"][i] |= HIDDEN_VALUE
        #: All that has happened. Others' face-down cards have no value until they are turned up.
        self.history: tuple[Event, ...] = tuple(seen)

    @property
    def main(self) -> str:
        return self.rules.parties[self._s.main[self.seat - 1]]

    @property
    def ally(self) -> str:
        return self.rules.parties[self._s.ally[self.seat - 1]]

    @property
    def goals(self) -> dict[int, tuple[str, str]]:
        """The main party and the ally of each seat whose goals this one knows."""
        names, s = self.rules.parties, self._s
        known = (i for i in range(self.rules.players) if s.main[i] != layout.NOBODY)
        return {i + 1: (names[s.main[i]], names[s.ally[i]]) for i in known}

    @property
    def hand(self) -> tuple[int, ...]:
        held = int(self._s.hand[self.seat - 1])
        return tuple(card for slot, card in enumerate(self.rules.hand) if held >> slot & 1)

    @property
    def round(self) -> int:
        return int(self._s.round_number)

    @property
    def phase(self) -> str:
        """One of movement, move (its carries), super_move, super_recruit, election and over."""
        if self._s.phase == layout.CARRYING and not self._s.is_super_move:
            return "move"
        return _PHASES[self._s.phase]

    @property
    def starter(self) -> int:
        """The seat that opens this round's movement phase and each of its elections."""
        return int(self._s.starter) + 1

    @property
    def to_act(self) -> int | None:
        return None if self.phase == "over" else int(self._s.seat) + 1

    @property
    def turns_left(self) -> int:
        """Turns left in this movement phase or election, counting the current one."""
        return 0 if self.phase == "over" else int(self._s.turns_left)

    @property
    def district(self) -> str | None:
        """The district that is voting, or that militants are being carried from."""
        has_one = self.phase in ("election", "move", "super_move")
        return self.rules.board.names[self._s.district] if has_one else None

    @property
    def agenda(self) -> tuple[str, ...]:
        """The districts known to be still to vote this round, in order."""
        return self._names(self._s.agenda[self._s.agenda_done : self._s.agenda_size])

    @property
    def unannounced(self) -> tuple[str, ...]:
        """The districts never yet announced, in board order."""
        return self._deck()[: self._s.deck_unseen]

    @property
    def under_deck(self) -> tuple[str, ...]:
        """The districts put under the deck, in the order in which they will come up."""
        return self._deck()[self._s.deck_unseen :]

    @property
    def militants(self) -> dict[str, dict[str, int]]:
        return militants_of(self._s, self.rules)

    @property
    def reserves(self) -> dict[str, int]:
        return dict(zip(self.rules.parties, self._s.reserve.tolist(), strict=False))

    @property
    def representatives(self) -> dict[str, str]:
        """The party that holds each district that has a Representative."""
        held = zip(self.rules.board.names, self._s.representative, strict=False)
        return {name: self.rules.parties[party] for name, party in held if party != layout.NOBODY}

    @property
    def jokers(self) -> tuple[int, ...]:
        """The seats that still hold their basic Joker this round."""
        return self._seats(self._s.jokers)

    @property
    def super_jokers(self) -> tuple[int, ...]:
        """The seats that still hold their Super Joker this round."""
        return self._seats(self._s.super_jokers)

    @property
    def super_jokers_played(self) -> dict[int, int]:
        """How many times each seat has played its Super Joker in this game."""
        return dict(enumerate(self._s.super_jokers_played[: self.rules.players].tolist(), 1))

    @property
    def table(self) -> tuple[Turn, ...]:
        """The cards and Jokers played so far in this election."""
        played = []
        for event in reversed(self.history):
            if not isinstance(event, Turn):
                break
            if event.action.kind in ("card", "joker", "super_ballot"):
                played.append(event)
        return tuple(reversed(played))

    def _deck(self) -> tuple[str, ...]:
        s = self._s
        return self._names([s.deck[(s.deck_top + i) % layout.D] for i in range(s.deck_size)])

    def _names(self, districts: Array) -> tuple[str, ...]:
        return tuple(self.rules.board.districts[district].name for district in districts)

    def _seats(self, mask: int) -> tuple[int, ...]:
        return tuple(seat + 1 for seat in range(self.rules.players) if mask >> seat & 1)

    def __repr__(self) -> str:
        return f"<View of seat {self.seat}: round {self.round}, {self.phase}>"

    def _repr_html_(self) -> str:
        caption = (
            f"Seat {self.seat} ({self.main}, ally {self.ally}): round {self.round}, {self.phase}"
        )
        return self._city_html(caption)

    def _city_html(self, caption: str) -> str:
        rules, militants, held = self.rules, self.militants, self.representatives
        vignettes = rules.board.vignettes if rules.opinion else {}
        rows = [["District", "Vignette", *rules.parties, "Representative"]]
        for name in rules.board.names:
            vignette = vignette_label(*vignettes[name]) if name in vignettes else ""
            counts = [str(militants[name].get(party, "")) for party in rules.parties]
            status = held.get(name, "votes this round" if name in self.agenda else "")
            rows.append([name, vignette, *counts, status])
        body = "".join(
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for tag, row in zip(["th"] + ["td"] * len(rules.board.names), rows, strict=True)
        )
        # The classes keep Jupyter from typesetting a name such as $x$.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<caption>{escape(caption)}</caption>{body}</table>"
        )


def militants_of(s: layout.Record, rules: Rules) -> dict[str, dict[str, int]]:
    """How many militants each party that has any has in each district."""
    return {
        name: {party: n for party, n in zip(rules.parties, row, strict=False) if n}
        for name, row in zip(rules.board.names, s.militants.tolist(), strict=False)
    }
