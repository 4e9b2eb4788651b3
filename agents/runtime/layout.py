"""The records that agent kernels read and scribble on."""

import math
from typing import NamedTuple

import numpy as np

from agents.options import Weights
from sim.kernels.layout import STATE, Array, D, P, Record, records
from sim.limits import MAX_LEGAL, MAX_SUPPLY, MAX_VALUE
from sim.rules import Rules
from sim.settings import Settings

MAX_WIDTH = 32  # actions that a search considers at one node
MAX_DEPTH = 64
CLUES = 10  # kinds of evidence about a secret party
NO_EDGE = -1
# Policies that the game loop handles itself.
RECORDED, RANDOM = 0, 1

# A sole holder's measured lead over the other seats at a table of `greedy`, in main Representatives
# a round. Searchers gang up on whoever seems ahead, so overrating a card would hide its worth.
CARD_WORTH = {"move": 0.21, "recruit": 0.04, "ballot": 0.07, "assassination": 0.04}

PAD = np.dtype(
    [
        # The actions that the scripted policy offers, and their scores.
        ("offers", "i8"),
        ("best", "f8"),
        ("action", "i4", MAX_LEGAL),
        ("score", "f8", MAX_LEGAL),
        # Its appraisal of the position.
        ("utility", "f8", P),  # of a party's win, to the seat that acts
        ("backed", "f8", P),  # from 0 to 1: how plainly someone is behind it
        ("pull", "f8", P),
        ("total", "f8", P),  # expected cards on a candidate
        ("odds", "f8", P),
        ("weight", "f8", D),
        ("strength", "f8", D),  # summed over the parties there
        ("useful_strength", "f8", D),  # the same, each times its utility
        ("value", "f8", D),
        # Search.
        ("clues", "f8", (P, P, CLUES)),  # [seat, party, kind]
        ("main_odds", "f8", (P, P)),  # [seat, party]
        ("ally_odds", "f8", (P, P)),
        ("lottery", "f8", 16),
        ("result", "f8", P),  # of a rollout, for each seat
        ("listed", "i8"),
        ("shortlist", "i4", MAX_WIDTH),
        ("regret", "f8", MAX_WIDTH),  # the best scripted score less this action's
        ("returns", "f8", MAX_WIDTH),
        ("path", "i4", MAX_DEPTH),
    ],
    align=True,
)

# An action in the search tree, which also stands for the node that it leads to.
EDGE = np.dtype(
    [
        ("reward", "f8"),  # summed, for the seat that takes the action
        ("action", "i4"),
        ("seat", "i4"),
        ("visits", "i4"),
        ("available", "i4"),  # iterations in which it could have been chosen
        ("sibling", "i4"),
        ("node", "i4"),  # the edge that holds its children: itself, or one that looks the same
        ("child", "i4"),
        ("node_visits", "i4"),
    ],
    align=True,
)


def agent_dtype(*options: type[Settings]) -> np.dtype:
    """A record with a field for each option of any agent, and tables derived from them."""
    groups: list[type[Settings]] = [Weights, *options]
    fields = {
        name: "f8" if field.annotation is float else "i8"
        for group in groups
        for name, field in group.model_fields.items()
    }
    derived = [
        ("policy", "i8"),  # the address of its compiled `choose`, or RECORDED or RANDOM
        ("script", "i8"),  # the address of the scripted policy's scoring
        ("typical_card", "f8"),
        ("points_unit", "f8"),
        ("card_worth", "f8"),  # of a Super Joker, in main Representatives a round
        ("vignette_pull", "f8", 2 * MAX_VALUE + 1),  # indexed by the vignette + MAX_VALUE
        ("power", "f8", 2 * MAX_SUPPLY + 1),  # indexed by militants
    ]
    return np.dtype([*fields.items(), *derived], align=True)


def fill_agent(a: Record, options: Settings, rules: Rules) -> None:
    """Searching agents keep greedy's weights, as their model of every player."""
    for name, value in (*Weights(), *options):
        a[name] = value
    positive = [card for card in rules.hand if card > 0] or [1]
    a.typical_card = sum(positive) / len(positive)
    a.points_unit = max(rules.main_points, rules.ally_points, 1)
    a.card_worth = max((CARD_WORTH[effect] for effect in rules.super_joker_effects), default=0.0)
    # Single precision hides last-digit differences between platforms' maths libraries.
    pulls = [math.exp(a.vignette * value) for value in range(-MAX_VALUE, MAX_VALUE + 1)]
    a.vignette_pull[:] = np.array(pulls, np.float32)
    a.power[:] = (np.arange(len(a.power)) ** a.numbers).astype(np.float32)


class Workspace(NamedTuple):
    """All the memory that a decision needs, allocated once."""

    pad: Array
    worlds: Array  # the searcher's view, then a sample of the full state
    tree: Array

    @classmethod
    def for_agents(cls, agents: Array) -> "Workspace":
        edges = int(agents["rollouts"].max()) + 1
        return cls(records(PAD), records(STATE, 2), records(EDGE, edges))
