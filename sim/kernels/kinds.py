"""The kinds of action, and how an action is packed into one number.

Results folders store these numbers, so a kind keeps its code for good. `rounds.act` has each
kind's handler. The kinds that play the Super Joker are declared in `effects`.
"""

from typing import NamedTuple

from sim.kernels.jit import inlined
from sim.limits import MAX_HOUSE_ACTIONS, MAX_VALUE
from sim.messages import later


class Kind(NamedTuple):
    name: str
    # The fields of an `Action` that the code's party, origin and target stand for.
    fields: tuple[str | None, str | None, str | None]
    words: str


PASS, MOVE, RECRUIT, CARD, JOKER, CARRY, STOP, PLACE = range(8)
FIRST_EFFECT = 8  # an effect's kind is this plus its place in EFFECTS
SUPER_MOVE, SUPER_RECRUIT, SUPER_BALLOT, ASSASSINATE = range(FIRST_EFFECT, FIRST_EFFECT + 4)
# House rules may add three effects, which have the next kinds. Their other actions share the last.
FIRST_HOUSE_KIND, HOUSE_ACTION = 12, 15
FULL_KINDS = FIRST_HOUSE_KIND + MAX_HOUSE_ACTIONS

ORDINARY_KINDS = {
    PASS: Kind("pass", (None, None, None), later("pass")),
    MOVE: Kind(
        "move", ("party", "origin", "to"), later("move one of the {party} from {origin} to {to}")
    ),
    RECRUIT: Kind("recruit", ("party", None, "to"), later("recruit one of the {party} in {to}")),
    CARD: Kind("card", ("party", "value", None), later("play {card} on the {party}")),
    JOKER: Kind("joker", ("party", None, None), later("play the Joker on the {party}")),
    CARRY: Kind("carry", ("party", None, "to"), later("carry one of the {party} to {to}")),
    STOP: Kind("stop", (None, None, None), later("stop carrying")),
    PLACE: Kind("place", ("party", None, "to"), later("place one of the {party} in {to}")),
}

HIDDEN_VALUE = 31 << 7  # set in a card's code where the viewer cannot see its value


@inlined
def encode(kind: int, party: int, origin: int, target: int) -> int:
    return kind | party << 4 | origin << 7 | target << 12


@inlined
def decode(action: int) -> tuple[int, int, int, int]:
    """The kind, party, origin and target of an action."""
    return action & 15, action >> 4 & 7, action >> 7 & 31, action >> 12 & 31


@inlined
def house_number(action: int) -> int:
    """Which of the house rules' actions it is, if it is one."""
    return action >> 17


@inlined
def full_kind(action: int) -> int:
    """Its kind, but that each of the house rules' actions has its own."""
    return min(action & 15, FIRST_HOUSE_KIND) + house_number(action)


@inlined
def card_action(party: int, value: int) -> int:
    return encode(CARD, party, value + MAX_VALUE, 0)


@inlined
def card_value(action: int) -> int:
    return decode(action)[2] - MAX_VALUE
