"""Positions as vectors and actions as indices, for programs that learn."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.actions import Action, codebook
from sim.house.linking import choices
from sim.kernels import mask
from sim.kernels.kinds import FIRST_HOUSE_KIND, HOUSE_ACTION
from sim.kernels.super_joker import KINDS
from sim.rules import Rules


def all_actions(rules: Rules) -> tuple[Action, ...]:
    """The action that each index of a mask stands for."""
    parties, districts = rules.parties, rules.board.names
    roads = [(d.name, to) for d in rules.board.districts for to in d.neighbours]
    return (
        Action("pass"),
        Action("stop"),
        *(Action(KINDS[kind].name) for kind in mask.PLAIN),
        *(Action("move", party, origin, to) for party, (origin, to) in product(parties, roads)),
        *(
            Action(kind, party, to=to)
            for kind, party, to in product(("recruit", "carry", "place"), parties, districts)
        ),
        *(
            Action("card", party, value=value)
            for party, value in product(parties, rules.card_values)
        ),
        *(Action("joker", party) for party in parties),
        *(_aimed(kind, party) for kind, party in product(mask.ON_PARTIES, parties)),
        *(_aimed(kind, district) for kind, district in product(mask.ON_DISTRICTS, districts)),
        *_of_house_rules(rules),
    )


def _of_house_rules(rules: Rules) -> Iterator[Action]:
    for number, action in enumerate(rules.house.actions):
        for party, middle, target in product(*(choices(rules, each) for each in action.fields)):
            kind = FIRST_HOUSE_KIND + number if action.is_effect else HOUSE_ACTION
            yield codebook(rules)[kind | party << 4 | middle << 7 | target << 12 | number << 17]


def _aimed(kind: int, target: str) -> Action:
    fields: dict[str, Any] = {field: target for field in KINDS[kind].fields if field}
    return Action(KINDS[kind].name, **fields)


class Masks(NamedTuple):
    """A row for each game."""

    legal: NDArray[np.int8]
    codes: NDArray[np.int32]  # of each index's action, and meaningless where it is not legal

    @classmethod
    def blank(cls, games: int, indices: int) -> "Masks":
        return cls(np.zeros((games, indices), np.int8), np.empty((games, indices), np.int32))
