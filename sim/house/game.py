"""What a hook may ask of `game`, and do to it. `game.crowd(d)` becomes `crowd(game, d)`.

Seats, parties and districts count from 1 here, and 0 is none. Each function checks its arguments,
so that no house rule can reach outside a game. The manual's table is made from the docstrings.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from sim.kernels import election, layout, pieces, scoring
from sim.kernels.bits import has
from sim.kernels.chance import below, draw
from sim.kernels.jit import inlined
from sim.kernels.layout import CARDS, CITY, NEGATIVE_COUNT, NO_SUCH_PLACE, OUT_OF_RANGE, Record
from sim.limits import MAX_HOUSE_NUMBER, MAX_VALUE

Game = tuple[Record, Record]  # `s` and `r`
# What a function's answer depends on, or what it changes. Agents go by these.
FIXED, MILITANTS, REPRESENTATIVES, TABLE, SECRETS, CHANCE = "123456"


class Part(NamedTuple):
    kernel: Callable[..., Any]
    function: Callable[..., Any]
    about: str
    changes: bool


PARTS: dict[str, Part] = {}


def _part(about: str, changes: bool = False) -> Callable[[Callable[..., Any]], Any]:
    def note(function: Callable[..., Any]) -> Any:
        PARTS[function.__name__] = Part(inlined(function), function, about, changes)
        return PARTS[function.__name__].kernel

    return note


@inlined
def require(game: Game, holds: bool, fault: int) -> None:
    if not holds:
        game[1].house.fault = fault
        raise ValueError


@inlined
def whole(game: Game, value: float, most: int) -> int:
    require(game, value == int(value) and -most <= value <= most, OUT_OF_RANGE)
    return int(value)


@inlined
def _index(game: Game, number: float, count: int) -> int:
    require(game, number == int(number) and 1 <= number <= count, NO_SUCH_PLACE)
    return int(number) - 1


@inlined
def seat_index(game: Game, seat: int) -> int:
    return _index(game, seat, game[1].players)


@inlined
def party_index(game: Game, party: int) -> int:
    return _index(game, party, game[1].parties)


@inlined
def district_index(game: Game, district: int) -> int:
    return _index(game, district, game[1].districts)


@inlined
def read_cell(game: Game, cell: int) -> int:
    return game[0].house.cell[cell] + 0


@inlined
def write_cell(game: Game, cell: int, value: int, is_signed: bool) -> None:
    require(game, is_signed or value >= 0, NEGATIVE_COUNT)
    game[0].house.cell[cell] = whole(game, value, MAX_HOUSE_NUMBER)


@inlined
def read_vignette(game: Game, cell: int) -> int:
    return game[0].vignette[cell // layout.P, cell % layout.P] + 0


@inlined
def write_vignette(game: Game, cell: int, value: int, is_signed: bool) -> None:
    game[0].vignette[cell // layout.P, cell % layout.P] = whole(game, value, MAX_VALUE)
    game[1].house.touched |= CITY


@_part(FIXED)
def seats(game: Game) -> range:
    """All the seats, to loop over."""
    return range(1, game[1].players + 1)


@_part(FIXED)
def parties(game: Game) -> range:
    """All the parties."""
    return range(1, game[1].parties + 1)


@_part(FIXED)
def districts(game: Game) -> range:
    """All the districts."""
    return range(1, game[1].districts + 1)


@_part(FIXED)
def round(game: Game) -> int:
    """The number of this round, or 0 during the set-up."""
    return game[0].round_number + 0


@_part(FIXED)
def rounds_left(game: Game) -> int:
    """The rounds after this one, if no more elections are postponed."""
    return scoring.rounds_left(game[0], game[1])


@_part(FIXED)
def starter(game: Game) -> int:
    """The seat that starts this round."""
    return game[0].starter + 1


@_part(FIXED)
def voting(game: Game) -> int:
    """The district whose election is under way, or 0."""
    s = game[0]
    return s.district + 1 if s.phase == layout.ELECTION or s.phase == layout.COUNT else 0


@_part(FIXED)
def votes_this_round(game: Game, district: int) -> bool:
    """Whether a district has been announced, and has yet to be counted."""
    return has(game[0].announced, district_index(game, district))


@_part(FIXED)
def are_neighbours(game: Game, district: int, other: int) -> bool:
    """Whether a road joins two districts."""
    return has(game[1].neighbours[district_index(game, district)], district_index(game, other))


@_part(FIXED)
def worth(game: Game, district: int) -> int:
    """A district's points on the board."""
    return game[1].district_points[district_index(game, district)] + 0


@_part(FIXED)
def printed_party(game: Game, district: int) -> int:
    """The party of a district's vignette on the board, or 0. It is 0 without public opinion."""
    return game[1].printed_party[district_index(game, district)] + 0


@_part(FIXED)
def printed_opinion(game: Game, district: int) -> int:
    """The value of that vignette."""
    return game[1].printed_opinion[district_index(game, district)] + 0


@_part(MILITANTS)
def militants(game: Game, district: int, party: int) -> int:
    """How many militants a party has in a district."""
    return game[0].militants[district_index(game, district), party_index(game, party)] + 0


@_part(MILITANTS)
def crowd(game: Game, district: int) -> int:
    """How many militants a district has, of all parties."""
    total, at = 0, district_index(game, district)
    for party in range(layout.P):
        total += game[0].militants[at, party]
    return total


@_part(MILITANTS)
def reserve(game: Game, party: int) -> int:
    """How many militants a party has in its reserve."""
    return game[0].reserve[party_index(game, party)] + 0


@_part(REPRESENTATIVES)
def representative(game: Game, district: int) -> int:
    """The party that holds a district, or 0."""
    return game[0].representative[district_index(game, district)] + 1


@_part(REPRESENTATIVES)
def representatives(game: Game, party: int) -> int:
    """How many districts a party holds."""
    return game[0].representatives[party_index(game, party)] + 0


@_part(TABLE)
def cards_in_hand(game: Game, seat: int) -> int:
    """How many ordinary cards a seat holds."""
    return game[0].hands.count[seat_index(game, seat)] + 0


@_part(TABLE)
def has_super_joker(game: Game, seat: int) -> bool:
    """Whether a seat holds its Super Joker now."""
    return has(game[0].super_jokers, seat_index(game, seat))


@_part(SECRETS)
def cards(game: Game, party: int) -> int:
    """The total of the cards on a party in this election, face-down ones included."""
    return election.card_total(game[0], party_index(game, party))


@_part(SECRETS)
def main_party(game: Game, seat: int) -> int:
    """A seat's main party."""
    return game[0].main[seat_index(game, seat)] + 1


@_part(SECRETS)
def ally(game: Game, seat: int) -> int:
    """A seat's ally."""
    return game[0].ally[seat_index(game, seat)] + 1


@_part(CHANCE, changes=True)
def roll(game: Game, sides: int, _file: int, _stream: int) -> int:
    """Roll a die, for a number from 1 to `sides`. Each file has its own stream of chance."""
    house = game[0].house
    require(game, whole(game, sides, MAX_HOUSE_NUMBER) > 0, OUT_OF_RANGE)
    house.rolls[_file] += 1
    return 1 + below(draw(draw(house.chance, _stream), house.rolls[_file]), int(sides))


@_part(MILITANTS, changes=True)
def recruit(game: Game, district: int, party: int) -> None:
    """Bring a militant from its party's reserve to a district."""
    require(game, reserve(game, party) > 0, NEGATIVE_COUNT)
    pieces.recruit_militant(game[0], party_index(game, party), district_index(game, district))
    game[1].house.touched |= CITY


@_part(MILITANTS, changes=True)
def dismiss(game: Game, district: int, party: int) -> None:
    """Send a militant from a district back to its reserve."""
    require(game, militants(game, district, party) > 0, NEGATIVE_COUNT)
    pieces.dismiss_militants(game[0], party_index(game, party), district_index(game, district), 1)
    game[1].house.touched |= CITY


@_part(MILITANTS, changes=True)
def remove(game: Game, district: int, party: int) -> None:
    """Take a militant in a district out of the game."""
    dismiss(game, district, party)
    s, index = game[0], party_index(game, party)
    s.reserve[index] -= 1
    s.in_reserve &= ~((s.reserve[index] == 0) << index)


@_part(MILITANTS, changes=True)
def move(game: Game, party: int, origin: int, to: int) -> None:
    """Take a militant from one district to any other."""
    require(game, militants(game, origin, party) > 0, NEGATIVE_COUNT)
    start, end = district_index(game, origin), district_index(game, to)
    pieces.move_militant(game[0], party_index(game, party), start, end)
    game[1].house.touched |= CITY


@_part(TABLE, changes=True)
def add_to_cards(game: Game, party: int, value: int) -> None:
    """Lay a value face up on a party. Use it only on a turn in an election."""
    s, index = game[0], party_index(game, party)
    require(game, s.phase == layout.ELECTION, NO_SUCH_PLACE)
    s.face_up_total[index] = whole(game, s.face_up_total[index] + value, MAX_HOUSE_NUMBER)
    game[1].house.touched |= CARDS


@_part(REPRESENTATIVES, changes=True)
def unseat(game: Game, district: int) -> None:
    """Remove a district's Representative. The district stays vacant."""
    require(game, representative(game, district) != 0, NEGATIVE_COUNT)
    pieces.unseat(game[0], district_index(game, district))
    game[1].house.touched |= CITY


@_part(REPRESENTATIVES, changes=True)
def vote_again(game: Game, district: int) -> None:
    """Put a vacant district under the deck, unless it is still to vote."""
    s, at = game[0], district_index(game, district)
    require(game, representative(game, district) == 0, layout.NOT_VACANT)
    if not has(s.announced | s.in_deck, at):
        pieces.put_under_deck(s, at)
    game[1].house.touched |= CITY
