"""What one seat can see of a game."""

from functools import cached_property
from typing import Any

from sim.board import vignette_label
from sim.events import Event, Turn
from sim.kernels import layout
from sim.kernels.layout import Array
from sim.records import field, restored, row
from sim.rules import Rules
from sim.text import html_table

_PHASES = {
    layout.MOVEMENT: "movement",
    layout.CARRYING: "super_move",
    layout.PLACING: "super_recruit",
    layout.ELECTION: "election",
    layout.GAME_OVER: "over",
}
IN_A_DISTRICT = ("election", "move", "super_move")  # the phases that have one


class View:
    """What one `seat` knows at one moment. It holds no secret, and does not follow the game.

    `rules` are the game's. `history` has the events so far, in which a rival's face-down card has
    no value until it is turned up. Get a view from `Game.view`, or as the argument of your bot.

    Example:
        view = Game().view()
        view.main, view.hand, view.agenda
    """

    def __init__(
        self, rules: Rules, seat: int, state: bytes, turns: bytes, history: tuple[Event, ...]
    ) -> None:
        self.rules, self.seat = rules, seat
        self._state_bytes, self._turns_bytes = state, turns  # unpacked only if they are read
        #: All that has happened. Others' face-down cards have no value until they are turned up.
        self.history = history

    @cached_property
    def _state(self) -> Array:
        return restored(self._state_bytes, layout.STATE)

    @cached_property
    def _turns(self) -> Array:
        return restored(self._turns_bytes, layout.TURN)

    @property
    def main(self) -> str:
        """This seat's main party."""
        return self.rules.parties[row(self._state, "main")[self.seat - 1]]

    @property
    def ally(self) -> str:
        """This seat's ally."""
        return self.rules.parties[row(self._state, "ally")[self.seat - 1]]

    @property
    def goals(self) -> dict[int, tuple[str, str]]:
        """The main party and the ally of each seat whose goals this one knows."""
        names = self.rules.parties
        mains, allies = row(self._state, "main"), row(self._state, "ally")
        known = (i for i in range(self.rules.players) if mains[i] != layout.NOBODY)
        return {i + 1: (names[mains[i]], names[allies[i]]) for i in known}

    @property
    def hand(self) -> tuple[int, ...]:
        """The values of the ordinary cards that this seat holds, lowest first."""
        return self._cards(row(self._state["hands"], "copies")[self.seat - 1])

    @property
    def hand_sizes(self) -> dict[int, int]:
        """How many ordinary cards each seat holds."""
        return self._by_seat(row(self._state["hands"], "count"))

    @property
    def pile_size(self) -> int:
        """The cards left in the shared pile."""
        return field(self._state["pile"], "count")

    @property
    def discards(self) -> tuple[int, ...]:
        """The values of the shared pile's discards."""
        return self._cards(row(self._state["pile"], "discards"))

    @property
    def passed(self) -> tuple[int, ...]:
        """The seats that are out of an election that goes on until all pass."""
        return self._seats(field(self._state, "passed")) if self.phase == "election" else ()

    @property
    def round(self) -> int:
        """The number of this round."""
        return field(self._state, "round_number")

    @property
    def phase(self) -> str:
        """One of movement, move (its carries), super_move, super_recruit, election and over."""
        return phase_name(field(self._state, "phase"), field(self._state, "is_super_move"))

    @property
    def starter(self) -> int:
        """The seat that opens this round's movement phase and each of its elections."""
        return field(self._state, "starter") + 1

    @property
    def to_act(self) -> int | None:
        """The seat whose decision it is, or None once the game is over."""
        return None if self.phase == "over" else field(self._state, "seat") + 1

    @property
    def turns_left(self) -> int:
        """The fewest turns left in this movement phase or election, counting the current one."""
        return 0 if self.phase == "over" else field(self._state, "turns_left")

    @property
    def district(self) -> str | None:
        """The district that is voting, or that militants are being carried from."""
        has_one = self.phase in IN_A_DISTRICT
        return self.rules.board.districts[field(self._state, "district")].name if has_one else None

    @property
    def agenda(self) -> tuple[str, ...]:
        """The districts known to be still to vote this round, in order."""
        done, size = field(self._state, "agenda_done"), field(self._state, "agenda_size")
        return self._names(row(self._state, "agenda")[done:size])

    @property
    def unannounced(self) -> tuple[str, ...]:
        """The districts never yet announced, in board order."""
        return self._deck()[: field(self._state, "deck_unseen")]

    @property
    def under_deck(self) -> tuple[str, ...]:
        """The districts put under the deck, in the order in which they will come up."""
        return self._deck()[field(self._state, "deck_unseen") :]

    @property
    def militants(self) -> dict[str, dict[str, int]]:
        """For each district, how many militants each party has there."""
        return militants_of(self._state, self.rules)

    @property
    def reserves(self) -> dict[str, int]:
        """How many militants each party has in its reserve."""
        return dict(zip(self.rules.parties, row(self._state, "reserve"), strict=False))

    @property
    def representatives(self) -> dict[str, str]:
        """The party that holds each district that has a Representative."""
        held = zip(self.rules.board.names, row(self._state, "representative"), strict=False)
        return {name: self.rules.parties[party] for name, party in held if party != layout.NOBODY}

    @property
    def jokers(self) -> tuple[int, ...]:
        """The seats that still hold their basic Joker this round."""
        return self._seats(field(self._state, "jokers"))

    @property
    def super_jokers(self) -> tuple[int, ...]:
        """The seats that still hold their Super Joker this round."""
        return self._seats(field(self._state, "super_jokers"))

    @property
    def super_jokers_played(self) -> dict[int, int]:
        """How many times each seat has played its Super Joker in this game."""
        return self._by_seat(row(self._state, "super_jokers_played"))

    @property
    def effects_played(self) -> dict[int, dict[str, int]]:
        """How many times each seat has played each effect in this game."""
        counts = row(self._state, "effects_played")
        return self._by_seat([dict(zip(self.rules.effect, each, strict=False)) for each in counts])

    @property
    def paid(self) -> dict[int, int]:
        """The points that each seat's effects have cost it."""
        return self._by_seat(row(self._state, "paid"))

    @property
    def super_jokers_back_in(self) -> dict[int, int]:
        """For each seat whose Super Joker is away but not lost, the round that brings it back."""
        lost = self._seats(field(self._state, "super_jokers_lost"))
        rounds = self._by_seat(row(self._state, "back_in"))
        return {seat: n for seat, n in rounds.items() if n > self.round and seat not in lost}

    @property
    def vignettes(self) -> dict[str, tuple[str, int]]:
        """The party and the value of each one that is in play."""
        opinions = row(self._state, "vignette")
        return {
            name: (party, value)
            for name, values in zip(self.rules.board.names, opinions, strict=False)
            for party, value in zip(self.rules.parties, values, strict=False)
            if value
        }

    @property
    def house(self) -> dict[str, Any]:
        """The state of the house rules that this seat can see, as in `view.house["gold"][2]`.

        Each is a number, or a dict by seat, party or district. One that names a party or a district
        is given as that name, or as None.
        """
        return house_state(self._state, self.rules, self.seat)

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

    def _cards(self, copies: list[int]) -> tuple[int, ...]:
        counted = zip(self.rules.card_values, copies, strict=False)
        return tuple(value for value, count in counted for _ in range(count))

    def _by_seat(self, values: list[Any]) -> dict[int, Any]:
        return dict(enumerate(values[: self.rules.players], 1))

    def _deck(self) -> tuple[str, ...]:
        deck, top = row(self._state, "deck"), field(self._state, "deck_top")
        return self._names(
            [deck[(top + i) % layout.D] for i in range(field(self._state, "deck_size"))]
        )

    def _names(self, districts: list[int]) -> tuple[str, ...]:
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
        vignettes = self.vignettes
        rows = [["District", "Vignette", *rules.parties, "Representative"]]
        for name in rules.board.names:
            vignette = vignette_label(*vignettes[name]) if name in vignettes else ""
            counts = [str(militants[name].get(party, "")) for party in rules.parties]
            status = held.get(name, "votes this round" if name in self.agenda else "")
            rows.append([name, vignette, *counts, status])
        return html_table(caption, rows)


def phase_name(phase: int, is_super_move: int) -> str:
    return "move" if phase == layout.CARRYING and not is_super_move else _PHASES[phase]


def house_state(state: Array, rules: Rules, viewer: int | None = None) -> dict[str, Any]:
    """All of it, or what a seat can see."""
    names = {"seat": range(1, rules.players + 1), "party": rules.parties}
    names["district"] = rules.board.names
    cells, found = row(state["house"], "cell"), dict[str, Any]()
    for declared in rules.house.states.values():
        for cell, place in rules.house.cells_of(declared, rules.counts):
            keys: list[Any] = [
                names[thing][i] for thing, i in zip(declared.per, place, strict=True)
            ]
            owner = keys[declared.per.index("seat")] if "seat" in declared.per else None
            if viewer and declared.secret and owner != viewer:
                continue
            value, inner = cells[cell], found
            if declared.names:
                value = dict(enumerate(names[declared.names], 1)).get(value)
            *outer, last = declared.name, *keys
            for key in outer:
                inner = inner.setdefault(key, {})
            inner[last] = value
    return found


def militants_of(state: Array, rules: Rules) -> dict[str, dict[str, int]]:
    """How many militants each party that has any has in each district."""
    return {
        name: {party: n for party, n in zip(rules.parties, crowd, strict=False) if n}
        for name, crowd in zip(rules.board.names, row(state, "militants"), strict=False)
    }
